"""What a fitted combiner says: its meta-rules in words, and the reasons for a prediction."""

"""The three algorithms in plain Python, for reading. Start with `examples`, which is short."""

from learnkit.plain import combiner, examples, rules, trees

__all__ = ["combiner", "examples", "rules", "trees"]

"""Homework for a class: a roster in, a sheet for each student out, and their answers marked.

One sheet
    worksheets   `lk.worksheet`: which traces suit paper
    sheets/      what a sheet asks of each learner, and how it is drawn
`learnkit homework`
    roster       the students in a table, and which of them have a sheet already
    dealing      a table for each student, with like work
`learnkit mark`
    uploads      the answer files among what was handed in
    scoring      the marks of one sheet
    marking      what a run adds to the folder
    gradebook    gradebook.csv, where the lecturer types too
Both
    record       what the folder keeps, in homework.json and marks.json
    pages        the sheet to fill in (with form.js), the marked sheet and the report
"""

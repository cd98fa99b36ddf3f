"""One answer in many writings. Python and JavaScript are both tested against this table."""

import random

from learnkit.course import Question

# The kind, the key, what is right, what is wrong, and what cannot be read at all.
FORMS = [
    (
        "number",
        "0.375",
        ["3/8", "0,375", " .375 ", "0.38", "37,5 %", "1,5 / 4", "3/8 = 0.375", "⅜", '"3/8"']
        + [
            "(5+1)/(14+2)",
            "3 × 1/8",
            "3(1/8)",
            "1/8-(-1/4)",
            "1 − 5/8",
            "03/08",
            "3 ÷ 8 ≈ 0.38.",
            "375e-3",
            "0·375",
            "--0.375",
        ],
        ["0.385", "375", "-0.375", "5+1/14+2"],
        ["0.37.5", "3/0", "1/(3/0)", "nan", "1e99999999", "__import__('os')", "3/", "(3/8", "3 8"]
        + ["9**9**9", "(" * 150 + "1", "3//8", "()", "e", "1+" * 5000 + "1"],
    ),
    ("number", "2.25", ["2 1/4", "2¼", "9/4", "1+1+1/4", "4-1-3/4"], ["21/4", "2"], []),
    ("number", "-0.811", ["−0,81", "-(1-0.189)"], ["0.811"], []),
    (
        "word",
        "no",
        ["No.", "'no'", "sprouts = no", "sprouts=NO", "THEN sprouts = no  [no: 3, yes: 0]"]
        + ["[sprouts = no]", "sprouts: no"],
        ["yes", "sprouts = yes", "sprouts != no", "no = yes", "not no", "no, yes"],
        [],
    ),
    ("word", "none", ["None.", "lenses = none"], ["-"], []),
    ("word", "<=50K", ["≤50k", "income = <=50K"], [">50K", "50K"], []),
    ("word", "10-19", ["10–19", "age = 10-19"], ["20-29", "-9"], []),
    ("word", "[20, 30]", ["[20, 30]"], ["[30, 40]"], []),
    (
        "shares",
        "3, 6, 7, 8, 9",
        ["3, 6-9", "6–9, 3", "[3, 6 - 9]", "{9,8,7,6,3}", "3 6 7 8 9", "rows 3 and 6 to 9"]
        + ["(3; 6..9)", "3 & 6-9", "Rows: 3, 6-9", "row 3, rows 6-9"],
        ["3, 6, 9", "3-9", "3, 9-6", "3, 6-999999999"],
        [],
    ),
    (
        "shares",
        "1, 4, 7 (0.25)",
        ["7(1/4) 4 1", "1,4,7 (0,25)", "1; 4 (1) and 7 (.25), 9 (0)", "(1, 4, 7 (1/(1+3)))"],
        ["1, 4, 7", "1, 4", "1, 1, 4, 7 (0.25)", "14, 7 (0.25)"],
        ["1, 4, 7 (a quarter)"],
    ),
    (
        "shares",
        "10-19 (0.25), 20-29 (0.75)",
        ["20-29 (3/4), 10-19 (1/4)"],
        ["10-19 (0.75), 20-29 (0.25)"],
        [],
    ),
    (
        "complex",
        "x > 2.5",
        ["2.5 < x", "[x > 2,5]", "(X>5/2)", "IF x > 2.50"],
        ["x < 2.5", "2.5 > x", "x >= 2.5", "y > 2.5", "x > 25", "x > -2.5"],
        ["x", "x >", "2.5"],
    ),
    (
        "complex",
        "a = x and 1 < b <= 2.5",
        ["b≤2,5, B>1.0 & a==x", "IF a = x AND b > 1 and b <= 2.50", "[a = x][2.5 >= b > 1]"]
        + ["(a = 'x') ∧ (1 < b) ∧ (b <= 2.5)", "a=x ^ b>1 ^ b =< 2.5"],
        ["a = x", "a != x and 1 < b <= 2.5", "a = x and 1 < b <= 2.6", "a = x; 1 < b <= 2.5"],
        [],
    ),
    (
        "complex",
        "a = salt and pepper and b is unknown",
        ["b is unknown and a = salt and pepper", "b = ? & a = salt and pepper"]
        + ["b = unknown, a = salt and pepper"],
        ["a = salt and b is unknown"],
        [],
    ),
    ("complex", "a = >65 and b = <3", ["b = <3, a = >65"], ["a = <3 and b = >65"], []),
    ("complex", "age <= 20-29", ["20-29 >= age"], ["age <= 10-19"], []),
    ("complex", "w (cm) > 1 and z = TRUE", ["(z = true) & (1 < w (cm))"], ["w (cm) > 1"], []),
    ("complex", "code = 01", ["[code = 01]"], ["code = 1"], []),
    (
        "star",
        "a = x; b = y and c = z",
        ["c = z and b = y\na = x;", "[a = x]; [b = y] & [c = z]"],
        ["a = x and b = y; c = z"],
        ["a = x; b"],
    ),
    (
        "rules",
        "IF a = x THEN p\nOTHERWISE q",
        ["otherwise: q; a = x -> p", "a = x: p\nelse q", "IF true THEN q; a says x => p"]
        + ["1) IF a = x THEN p\n2. OTHERWISE q", "- a=x --> p\n- else q"]
        + ["1. IF a = x THEN k = p  [p: 3, q: 0]\n   OTHERWISE k = q  [p: 0, q: 1.5]"],
        ["IF a = x THEN q\nOTHERWISE p", "IF a = x THEN p"],
        ["a = x\nq", "IF a = x THEN"],
    ),
]


def as_exercise(kind, key):
    """The key as a `Question` would hold it. A question has no rows with shares."""
    if kind == "shares":
        return None if "(" in key else set(map(int, key.split(",")))
    return float(key) if kind == "number" else key


LISTS = [
    ((5, 0), ["5, 0", "(5, 0)", "5 0", "5 and 0", "[6-1; 0,0]"]),
    (["cool", "very hot"], ["cool, Very  hot", "[“cool”, 'very hot']"]),
    (["salt and pepper", -1 / 3], ["salt and pepper, −1/3"]),
    ([0.5, 0.25], ["(7+1)/(14+2), (1)/(4)", "0,5; 0,25", "50%, 25%"]),
    (["hot", "mild"], ["hot and mild", "hot mild"]),
    ([2 / 3, 4 / 7], ["2/3 4/7", "2 / 3 and 4 / 7"]),
    ([3, 6, 7, 8, 9], ["3, 6-9"]),
    ([2], ["2"]),
    (set(), ["[]", "{}"]),
    ([[1, 2], [3, -4]], ["[[1, 2], [3, -4]]", "(1, 2), (3, -4)"]),
    ({"A b": 1, 2: "x"}, ["2: X, a b: 2/2", "{'A b': 1, 2: 'x'}"]),
    (True, ["true", "True"]),
    ("2", ["2"]),
]


def question(right, *mistakes):
    return Question(name="", right=right, form="it", working="", hints=["."], mistakes=mistakes)


def scribbles(signs, count=1500):
    draw = random.Random(0)
    return ["".join(draw.choices(signs, k=draw.randint(1, 9))) for _ in range(count)]


SUMS = scribbles([*"0123789" * 2, *"+-*/()., e%=", "1/4"])
SCRIBBLES = scribbles([*"ab12<>=&;,:()[]{}-. \n'é½", " and ", " then ", "if ", "true", "2.50"])

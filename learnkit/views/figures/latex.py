"""Rules as a LaTeX list, which may run over several pages."""

import re
import unicodedata
from collections.abc import Iterator

from learnkit.core.arithmetic import Floats
from learnkit.core.table import counts_text
from learnkit.rules import RuleModel
from learnkit.rules.rule import complex_text
from learnkit.trees import DecisionTree
from learnkit.trees.model.nodes import path_text, walk

SIGNS = {" <= ": r" $\leq$ ", " != ": r" $\neq$ ", " < ": " $<$ ", " > ": " $>$ "}
LETTERS = {letter: "\\" + letter for letter in "_%&#${}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"\`{}",
}
PREAMBLE = r"% The preamble needs \usepackage[T1]{fontenc}. Beyond Latin letters, use LuaLaTeX."
# pdfTeX has these as mathematics only.
MATHS = {"≥": "geq", "≤": "leq", "≠": "neq", "≈": "approx", "α": "alpha", "β": "beta", "μ": "mu"}
# Pushes the counts to the right margin, on a new line if this one is full.
TO_THE_RIGHT = r"\hspace*{\fill}\penalty0\hspace*{\fill}"


def escaped(text: str) -> str:
    r"""Text that LaTeX prints as it is.

    >>> print(escaped("R&D_share <= 5%"))
    R\&D\_share $\leq$ 5\%
    """
    special = SIGNS | LETTERS
    text = re.sub(r"[\s\x00-\x1f\x7f]+", " ", unicodedata.normalize("NFC", text))
    text = re.sub("|".join(map(re.escape, special)), lambda found: special[found[0]], text)
    return re.sub(r"([-',])(?=\1)", r"\1{}", text)  # two of these would join into one sign


def as_latex(model: object) -> str:
    """The rules of a model with its default rule, or a rule for each leaf of a tree."""
    if not isinstance(model, RuleModel | DecisionTree):
        raise ValueError(
            "Only a fitted CN4, RuleList or DecisionTree is saved as LaTeX. "
            "For a drawing, end the name in .svg."
        )

    def item(conditions: str | None, r: int, counts: Floats) -> str:
        start = r"\item[] \textbf{otherwise}"
        if conditions is not None:
            start = rf"\item \textbf{{if}} {escaped(conditions or 'true')} \textbf{{then}}"
        conclusion = escaped(f"{model.target_} = {model.classes_[r]}")
        cover = escaped(counts_text(counts, model.classes_))
        cover = re.sub("(?<!,) ", "~", cover)  # a line may end only between two classes
        return f"{start} {conclusion}\n  {TO_THE_RIGHT}{{\\small[{cover}]}}"

    if isinstance(model, DecisionTree):
        nodes = ((model.nodes_[number], path) for number, path in walk(model.nodes_))
        items = [item(path_text(way), n.majority, n.counts) for n, way in nodes if not n.test]
    else:
        items = [
            item(complex_text(rule.selectors), rule.target, rule.tally) for rule in model.rules_
        ]
        items.append(item(None, model.default_rule_.target, model.default_rule_.tally))
    lines = [r"\begin{enumerate}\raggedright", *items, r"\end{enumerate}", ""]
    return "\n".join([*_set_up("".join(items)), *lines])


def _set_up(text: str) -> Iterator[str]:
    """What letters beyond ASCII need. One that pdfTeX lacks prints as its number."""
    if letters := sorted(letter for letter in set(text) if not letter.isascii()):
        yield PREAMBLE
    for letter in letters:
        instead = rf"$\{MATHS[letter]}$" if letter in MATHS else f"[U+{ord(letter):04X}]"
        command = rf"\csname u8:\detokenize{{{letter}}}\endcsname"
        yield rf"\expandafter\providecommand{command}{{{instead}}}"

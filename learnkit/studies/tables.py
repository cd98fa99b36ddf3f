"""A study's tables, written once for both the terminal and the notebook."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from learnkit.studies.papers import COMPARISONS, FOLDNESS, FoldnessStudy, PackageStudy
from learnkit.studies.study import Study, extent
from learnkit.studies.words import (
    decimals_of,
    figure,
    group_name,
    p_value,
    signed,
    unit_of,
    verdict,
)

MOST_COLUMNS = 8  # with more learners than this, they become the rows


class Cell(NamedTuple):
    """A table's entry: text, with a quieter ending, marked as the best or worn as a badge."""

    text: str
    aside: str = ""
    best: bool = False
    tone: str = ""

    def __str__(self) -> str:
        return ("*" if self.best else "") + self.text + self.aside


@dataclass(frozen=True)
class StudyTable:
    """A titled table. Its columns hold numbers, except the first and those named in `words`."""

    title: str
    header: list[str]
    rows: list[list[str | Cell]]
    note: str = ""
    words: tuple[int, ...] = ()

    def __str__(self) -> str:
        lines = [self.header] + [[str(cell) for cell in row] for row in self.rows]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        forms = [f"{'>' if j in self.numeric else '<'}{w}" for j, w in enumerate(widths)]
        table = ["  ".join(map(format, line, forms)).rstrip() for line in lines]
        return "\n".join([self.title, *table, self.note]).rstrip()

    @property
    def numeric(self) -> list[int]:
        return [j for j in range(1, len(self.header)) if j not in self.words]


def means_table(
    title: str,
    means: pd.DataFrame,
    lowest: bool = False,
    se: pd.Series | None = None,
    decimals: int = 1,
) -> StudyTable:
    """A table of means, with the best learner of each set or rate marked."""
    by, shown = str(means.index.name), means.round(9)
    best = shown.eq(shown.min(axis=1) if lowest else shown.max(axis=1), axis="index")

    def cell(at: str | float, learner: str) -> Cell:
        error = math.nan if se is None else se[at, learner]
        aside = "" if math.isnan(error) else f" ±{figure(error, decimals)}"
        is_best = bool(best.loc[at, learner]) and means.shape[1] > 1
        return Cell(figure(means.loc[at, learner], decimals), aside, is_best)

    groups = {group_name(by, at): at for at in means.index}
    if means.shape[1] > MOST_COLUMNS:
        rows = [[learner, *(cell(at, learner) for at in means.index)] for learner in means]
        return StudyTable(title, ["", *groups], rows)
    rows = [[name, *(cell(at, learner) for learner in means)] for name, at in groups.items()]
    return StudyTable(title, ["blanked" if by == "rate" else by, *means], rows)


def results_table(study: Study, by: str | None = None) -> StudyTable:
    """Means with their standard errors, as in Quinlan's first table."""
    title = f"Mean {unit_of(study)} ± its standard error"
    lowest, se = study.measure == "error", study.summary(by)["se"]
    return means_table(title, study.table(by), lowest, se, decimals=decimals_of(study))


def tests_table(title: str, study: Study, tests: pd.DataFrame) -> StudyTable:
    """Two-tailed paired t-tests, a row for each pair."""
    claimed = ["he found"] if "claim" in tests else []
    rows = []
    for (learner, rival), test in tests.iterrows():
        word, tone = verdict(test)
        gain = signed(test["difference"], decimals_of(study) + 1)
        figures = gain, p_value(test["p"]), p_value(test["corrected_p"])
        claim = [test["claim"]] if claimed else []
        rows.append([f"{learner} against {rival}", *figures, *claim, Cell(word, tone=tone)])
    header = [
        "",
        f"{study.criterion} gained",
        "plain p",
        "corrected p",
        *claimed,
        "here" if claimed else "verdict",
    ]
    remark = "Two-tailed, at 0.05. The corrected test allows for the rows that splits share."
    return StudyTable(title, header, rows, remark, words=(4, 5))


def ranking_table(study: Study) -> StudyTable:
    """Quinlan's second table, and beside it the merit under the corrected test."""
    by = "set" if len(study.sets) > 1 else "rate"
    parts, corrected = study.ranking(by), study.ranking(corrected=True)["merit"]
    groups = list(parts.index.unique(by))
    groups = groups if len(groups) > 1 else []

    def counts(row: pd.Series) -> Cell:
        text = f"{row['worse']} : {row['better']}"
        return Cell(text) if row["worse"] or row["better"] else Cell("", text)

    rows = [
        [
            learner,
            *(counts(parts.loc[at, learner]) for at in groups),
            counts(total),
            *(signed(merit, 0) for merit in (total["merit"], corrected[learner])),
        ]
        for learner, total in study.ranking().iterrows()
    ]
    header = ["", *(group_name(by, at) for at in groups), "all", "merit", "corrected"]
    remark = "One-tailed paired t-tests at 0.05. Merit is the first count minus the second."
    return StudyTable("Ranking: rivals significantly worse : better", header, rows, remark)


def leader(study: Study) -> str:
    """The learner with the highest accuracy, or score, overall."""
    return str(study.table([], study.criterion).iloc[0].round(9).fillna(-math.inf).idxmax())


def general_tables(study: Study) -> list[StudyTable]:
    """The results, the tests against the leader, and the ranking."""
    results = [results_table(study)]
    if len(study.rates) > 1 and len(study.sets) > 1:
        results.append(results_table(study, "set"))
    if len(study.learners) < 2:
        return results
    tests = study.tests(against=leader(study)).sort_values(
        "difference", key=_highest, kind="stable"
    )
    return [
        *results,
        tests_table("Paired t-tests against the leader", study, tests),
        ranking_table(study),
    ]


def foldness_tables(study: FoldnessStudy) -> dict[str, StudyTable]:
    """Our table and Bruha's, the tests of his claim, and the learners that he did not try."""
    combiners = study.combiners
    tables = {
        "ours": means_table("Mean accuracy (%), here", combiners.table("rate")),
        "published": means_table("As published, on Bruha's own sets", study.published),
    }
    if len(claims := study.claims()):
        tables["claims"] = tests_table(
            "Bruha's claim, tested over these sets and rates", study, claims
        )
    if others := [name for name in study.learners if name not in FOLDNESS]:
        beyond = study.select(learners=[usual(study), *others])
        tables["beyond"] = means_table("Beyond the paper: accuracy (%)", beyond.table("rate"))
    return tables


def usual(study: FoldnessStudy) -> str:
    """The combiner that others are measured against: S = 4, if the study has it."""
    return "S=4" if "S=4" in study.learners else study.combiners.learners[0]


def is_foldness(study: Study) -> bool:
    """Whether enough of Bruha's study is there for his tables."""
    return isinstance(study, FoldnessStudy) and len(set(FOLDNESS) & set(study.learners)) > 1


def comparisons(study: Study) -> dict[str, Study]:
    """Quinlan's comparisons by title, if the study's packages make up some of them exactly."""
    whole = {name: part for name, part in COMPARISONS.items() if set(part) <= set(study.learners)}
    if not isinstance(study, PackageStudy) or set().union(*whole.values()) != set(study.learners):
        return {}
    return {f"Unknown values when {k}": study.select(learners=part) for k, part in whole.items()}


def unfinished(study: Study) -> str:
    """A word of warning, if runs are lacking."""
    planned = len(study.learners) * len(study.sets) * len(study.rates) * len(study.splits)
    if len(study.runs) == planned:
        return ""
    lacking = f"These splits lack {planned - len(study.runs):,} of their {planned:,} runs."
    return f"{lacking} Each figure uses the splits that are complete for it."


def as_text(study: Study) -> str:
    """The tables of a study, for a terminal. A star marks the best."""
    parts: list[str | StudyTable] = [f"{study.title}: {extent(study)}", unfinished(study)]
    if isinstance(study, FoldnessStudy) and is_foldness(study):
        parts += foldness_tables(study).values()
    elif found := comparisons(study):
        for title, part in found.items():
            parts += [f"{title}\n{'=' * len(title)}", results_table(part), ranking_table(part)]
    else:
        parts += general_tables(study)
    return "\n\n".join(str(part) for part in parts if part)


def _highest(values: pd.Series) -> pd.Series:
    return -values.round(9)

"""A meta-database, the meta-rules learned from it, and what they promise and deliver."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from markupsafe import Markup

from learnkit import views
from learnkit.combiner.model.wording import in_words, title
from learnkit.core.arithmetic import Floats, plural
from learnkit.labs.pattern_lab.strips import strips
from learnkit.views import el, join, panel, percent
from learnkit.views.rules.rule_tables import rule_table

if TYPE_CHECKING:
    from learnkit.labs.leakage_lab.lab import Leakage


def leakage_view(lab: Leakage, source: str) -> Markup:
    """The mistakes in a meta-database, above its rules and their scores."""
    objects, truth = lab.objects(source), lab.trial.y_train
    meta, scores = lab.outcome(source)
    heard = dict.fromkeys(s.attribute for rule in meta.rules_ for s in rule.selectors)
    sentence = views.narration(
        f"Learned from {source} decisions, the meta-rules listen to ",
        el("b", ", ".join(map(title, heard)) or "nobody"),
        f". They score {percent(scores[0, 0])} on the meta-database and "
        f"{percent(scores[0, 1])} on the test set.",
    )
    wrong = objects.astype(object).ne(truth.to_numpy(), axis=0)
    database = panel(
        f"Wrong decisions in the meta-database, {source}",
        strips(wrong.rename(columns=title), truth, 860, "wrong"),
        aside=f"{plural(len(truth), 'meta-object')} from left to right, by true class",
        main=True,
    )
    rules = panel(
        "Meta-rules",
        rule_table(in_words(meta), scores=False),
        aside="the first that fires decides",
        height=24 * len(scores),
    )
    names = ["meta-classifier", "plain vote", *map(title, objects)]
    about = f"Split {lab.split + 1}: {plural(len(lab.trial.y_test), 'test row')}"
    accuracy = panel("Accuracy", score_table(names, scores), aside=about)
    lower = views.columns(rules, accuracy, least=340)
    return el("div", views.stack(sentence, database, lower, lab.sample), data_source=source)


def score_table(names: list[str], scores: Floats) -> Markup:
    """The two judges, and then the base classifiers, of which each column marks the best."""
    best = np.isclose(scores, scores[2:].max(axis=0))
    best[:2] = False
    tags = views.badge("looks best"), views.badge("best base", "good")

    def row(at: int, name: str) -> Markup:
        cells = (
            join(views.meter(share, width=36), f" {percent(share, 1)} ", top and tag)
            for share, top, tag in zip(scores[at], best[at], tags, strict=True)
        )
        return views.table_row([name, *cells], cls=at == 0 and "lk-lit")

    header = ["", "on the meta-database", "on the test set"]
    rows = (row(at, name) for at, name in enumerate(names))
    return el("div.lk-ruled.lk-dense", views.data_table(header, rows))

"""A fitted combiner: its base classifiers, its meta-database and its second level."""

import re
from collections.abc import Callable

from markupsafe import Markup
from sklearn.utils.validation import check_is_fitted

from learnkit import views
from learnkit.combiner import MetaCombiner
from learnkit.combiner.classifiers import Classifier
from learnkit.combiner.database import codes
from learnkit.combiner.model.wording import in_words, title
from learnkit.core.arithmetic import Ints, plural
from learnkit.core.learner import Learner
from learnkit.views import data_table, el, panel
from learnkit.views.kit.examples import sample, sample_note
from learnkit.views.rules.rule_tables import rule_table

MOST_OBJECTS = 200


def summary(classifier: Classifier) -> str:
    """Its number of rules or nodes, or else its kind."""
    if hasattr(classifier, "steps"):  # a pipeline
        return summary(classifier[-1])
    if hasattr(classifier, "rules_"):
        return plural(len(classifier.rules_), "rule")
    if hasattr(classifier, "n_nodes_"):
        return plural(classifier.n_nodes_, "node")
    return type(classifier).__name__


def picture(classifier: Classifier) -> Markup:
    """Its rules or its tree. A tree's clicks belong to a viewer of its own."""
    if hasattr(classifier, "rules_"):
        return rule_table(classifier, scores=False)
    if isinstance(classifier, Learner):
        return Markup(re.sub(' data-(click|main)="[^"]*"', "", views.view(classifier)))
    return views.note(f"{summary(classifier)} has no rules to show.")


def second_level(model: MetaCombiner) -> Markup:
    """What combines the base decisions."""
    if model.weights_ is None:
        return picture(model.judge_ if model.meta_ is None else in_words(model.meta_))
    rows = ([title(name), views.meter(w), views.fixed(w, 2)] for name, w in model.weights_.items())
    return el("div.lk-dense", data_table(["", "weight", ""], rows))


def objects_table(model: MetaCombiner, rows: Ints, label: Callable[[int], str] = str) -> Markup:
    """Some rows of the meta-database. By default, they are named by position."""
    objects, classes = codes(model.meta_table_), model.classes_

    def row(i: int) -> Markup:
        cells = [[views.chip(r, classes), r != objects[i, -1] and "\xa0✗"] for r in objects[i]]
        return views.table_row([label(i), *cells], data_click=f"example:{i}")

    header = ["example", *map(title, model.base_), "true class"]
    shown = map(row, rows[sample(len(rows), MOST_OBJECTS)])
    return el("div.lk-dense", data_table(header, shown), sample_note(len(rows), MOST_OBJECTS))


@views.view.register
def combiner_view(model: MetaCombiner, pick: str = "") -> Markup:
    """Both levels of a fitted combiner."""
    check_is_fitted(model)
    rows = (
        [el("b", title(name)), views.muted(summary(model.base_[name])), views.percent(a, 1)]
        for name, a in model.accuracy_.items()
    )
    first = panel(
        "Level 1", el("div.lk-dense", data_table(None, rows, [2])), aside="right out of fold"
    )
    second = panel(
        "Level 2", el("div.lk-scroll.lk-long", second_level(model)), aside=model.judge_.name
    )
    about = f"{model.folds_} folds · {len(model.meta_table_)} meta-objects"
    heading = views.heading(f"MetaCombiner for {model.target_}", about)
    return views.stack(heading, views.columns(first, second, widths=(38, 62)))

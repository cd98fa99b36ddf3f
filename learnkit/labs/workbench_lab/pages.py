"""Which picture each page of the workbench shows, and with what from the desk."""

from collections.abc import Iterable
from typing import Any

from markupsafe import Markup

from learnkit import views
from learnkit.assessing.validation import Verdict
from learnkit.core.messages import options_of, worded
from learnkit.labs.pattern_lab.picture import pattern_view
from learnkit.labs.workbench_lab import pictures as workbench
from learnkit.labs.workbench_lab.columns import columns_table, summary
from learnkit.labs.workbench_lab.controls import spell
from learnkit.labs.workbench_lab.desk import Desk
from learnkit.labs.workbench_lab.pictures import Rival, invitation
from learnkit.views.kit import actions

OF_MODEL = ("Model", "Inspect", "Steps", "Explain", "Predict")  # the pages that need a fit
PAGES = ("Columns", "Unknowns", "Compare", *OF_MODEL, "Python")


def draw(desk: Desk, stepping: bool) -> Markup:
    """The whole picture. While `stepping`, a stepper stands below it on the page Steps."""
    data, page = desk.data, desk.page
    body: Any = None
    if data.obstacle and page not in ("Columns", "Unknowns"):
        body = views.narration(data.obstacle)
    elif page in OF_MODEL and not (stepping if page == "Steps" else desk.trial.model):
        body = invitation("On a table this large, a fit takes a while.", "Fit", "do:fit")
    elif page != "Steps":
        body = BODIES[page](desk)
    refused = [choices.source.name for choices in desk.offers.values()]
    offers = workbench.offers(refused[0], desk.offers) if refused else None
    return workbench.paged(offers, PAGES, page, len(data.doubts), body)


def _doubts(messages: Iterable[str | None]) -> Markup | None:
    return actions.doubts(worded(message, spell) for message in messages if message)


def _columns(desk: Desk) -> Any:
    data = desk.data
    *earlier, name = (choices.source.name for choices in desk.opened.values())
    doubtful = {o.value for doubt in data.doubts for o in options_of(doubt) if o.name == "literal"}
    return [
        summary(name, data.X, data.y, earlier[-1] if earlier else None),
        _doubts([data.obstacle, *data.doubts]),
        columns_table(data.sheet, data.X, data.y, data.options.get("literal", ()), doubtful),
    ]


def _unknowns(desk: Desk) -> Any:
    return pattern_view(desk.data.X, None if desk.data.obstacle else desk.data.y)


def _compare(desk: Desk) -> Any:
    trials, recipe = desk.rivals, desk.recipe
    unmeasured = _doubts(dict.fromkeys(desk.trial_of(r).unmeasured for r in desk.compared))
    if not trials:
        text = "Score every routine, pruned rules, trees and your learner on rows they never saw."
        return unmeasured, invitation(text, "Compare", "do:compare")
    rivals = [Rival(str(trial.recipe), trial.model, trial.predicted) for trial in trials]
    folds, absent = trials[0].folds.n_splits, desk.trial not in trials
    return [
        unmeasured,
        workbench.comparison(rivals, str(recipe), desk.data.y, folds, recipe.balanced),
        absent and invitation(f"{recipe} is not here yet.", "Add it", "do:compare"),
    ]


def _model(desk: Desk) -> Any:
    trial, doubts, errors = desk.trial, [], None
    if trial.predicted is not None:
        verdict = Verdict.of(trial.y, trial.predicted)
        aside = f"{trial.folds.n_splits}-fold cross-validation" + ", with no edit" * trial.edited
        doubts = verdict.doubts(trial.recipe.balanced)
        errors = workbench.errors("On unseen rows", verdict, trial.model.classes_, aside)
    elif not trial.unmeasured:
        errors = invitation("Its errors are not measured yet.", "Measure", "do:fit")
    picture = workbench.beside(views.view(trial.in_force, desk.pick), errors)
    return _doubts([*doubts, trial.unmeasured, *trial.doubts]), picture


def _inspect(desk: Desk) -> Any:
    if not (editor := desk.editor):
        return invitation("The inspector opens a list of rules.", "Learn pruned rules", "do:rules")
    if (cases := desk.usable_cases()) and cases.y is not None:
        return editor.draw(cases.source.name)
    caution = "The rules learned from these rows. Give new ones on the page “Predict”."
    return editor.draw("the training file", caution)


def _explain(desk: Desk) -> Any:
    data, row, model = desk.data, desk.row, desk.trial.in_force
    case = data.X.iloc[row]
    names = {a.name: case[a.name] for a in model.attributes_ if not a.testable}
    names = data.left_out(row) | {name: v for name, v in names.items() if isinstance(v, str)}
    why = model.explain(case)
    return workbench.explained(why, data.lines[row], names, data.y.iloc[row], desk.pick)


def _predict(desk: Desk) -> Any:
    try:
        cases = desk.cases()
    except ValueError as error:
        return _doubts([str(error)])
    if not cases:
        return views.narration(
            f"Give a file of new cases, and the model ({desk.recipe}) classifies its rows. "
            "It needs the same columns. If it has the class too, you see how many are right."
        )
    table, doubts = desk.trial.classify(cases)
    classes, errors = desk.trial.model.classes_, None
    if cases.y is not None:
        known = cases.y.notna().to_numpy()
        verdict = Verdict.of(cases.y[known], table["prediction"][known])
        errors = workbench.errors(
            "On these rows", verdict, classes, f"{known.sum():,} with a class"
        )
    by = f"{desk.recipe}{', edited' * desk.trial.edited}"
    listing = workbench.predictions(cases.source.name, by, table, classes)
    return _doubts(doubts), workbench.beside(listing, errors)


def _python(desk: Desk) -> Any:
    code = desk.python()
    return workbench.python(code, "learnkit-uploads/" in code)


BODIES = {
    "Columns": _columns,
    "Unknowns": _unknowns,
    "Compare": _compare,
    "Model": _model,
    "Inspect": _inspect,
    "Explain": _explain,
    "Predict": _predict,
    "Python": _python,
}

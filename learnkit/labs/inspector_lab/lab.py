"""The rule inspector: open a rule on any rows, edit it, and see the counts of a refit."""

from collections.abc import Sequence

from ipywidgets import SelectionSlider, Widget
from markupsafe import Markup
from numpy.typing import ArrayLike

from learnkit.assessing import Assessment
from learnkit.labs.inspector_lab.editing import Editor
from learnkit.labs.inspector_lab.picture import inspector_view
from learnkit.labs.parts import look
from learnkit.rules import RuleModel
from learnkit.widgets import Lab, Stepper


def inspector(
    rules: RuleModel | Assessment,
    X: ArrayLike,
    y: ArrayLike,
    *,
    training: Sequence[ArrayLike] | None = None,
    rule: int | str | None = None,
) -> "Inspector":
    """Inspect rules on some rows, which should be new to them, and try edits.

    Open a rule one selector at a time. Switch off a selector or a rule, or move a bound: a
    `RuleList` counts the edited rules again, and every figure follows.

    Parameters
    ----------
    rules : fitted CN4 or RuleList, or the Assessment of one
        It is left as it is. An assessment brings its training rows, and marks the rules that
        seldom return.
    X, y
        The rows to show, with their classes.
    training : (X, y), optional
        The rows that the rules were fitted to, since a model holds none. Edited rules are counted
        on them, and the steps of learning are recorded from them. Without them, X and y serve,
        and are then no longer new to the edited rules.
    rule : int or "default", optional
        The rule to show fully opened.

    Returns
    -------
    widget
        Its `model` is the rules as edited, and its `text` is what `RuleList` reads.

    Examples
    --------
    >>> import learnkit as lk
    >>> X, y = lk.load("weather-nominal")
    >>> lab = inspector(lk.CN4(prune=True).fit(X, y), X, y)
    >>> lab.text == str(lab.model)
    True
    """
    editor = Editor(rules, X, y, training)
    if rule is not None:
        editor.choose(rule)
        editor.stage = editor.rule.last_stage
    return Inspector(editor)


class Inspector(Lab):
    """An editor's picture, or in its place the step that learned the chosen rule."""

    title = "Rule inspector"
    children: tuple[Widget, ...]

    def __init__(self, editor: Editor) -> None:
        self.editor = editor
        back = self.button("Back", lambda: self.turn(-1))
        forward = self.button("Next", lambda: self.turn(1))
        forward.button_style = "primary"
        self.undo = self.button("Undo all edits", lambda: self.click("undo"))
        self.bound = SelectionSlider(options=[""], **look("", "300px"))
        self._mirror()
        self.editing = [back, forward, self.undo, self.bound]
        self.leave = self.button("Back to the inspector", lambda: self.click(""))
        super().__init__(self.editing)

    @property
    def model(self) -> RuleModel:
        """The rules as edited: a fitted RuleList or, with no edit, the model that was given."""
        return self.editor.audit.model

    @property
    def text(self) -> str:
        """The rules as edited, in the form that `RuleList` reads."""
        return str(self.model)

    def draw(self) -> Markup:
        return Markup() if self.children[2:] else inspector_view(self.editor)

    def changed(self, control: Widget) -> None:
        if not self._mirroring:
            self.editor.move_bound(self.bound.value)
            self.undo.disabled = not self.editor.edited

    def turn(self, by: int) -> None:
        self.click(f"turn:{by}")

    def click(self, value: str) -> None:
        row, frame, *steppers = self.children
        shown = [Stepper(*self.editor.learned_at())] if value == "learned" else []
        self.children = row, frame, *shown
        row.children = [self.leave] if shown else self.editing
        for stepper in steppers:
            stepper.close()  # an open widget would keep its frames in memory
        self.editor.click(value)
        self._mirror()

    def _mirror(self) -> None:
        """Set the stock controls from the state."""
        editor, at, self._mirroring = self.editor, self.editor.bound_at, True
        self.undo.disabled = not editor.edited
        self.bound.layout.display = "none" if at is None else None
        if at is not None:
            selector = editor.rule.selectors[at]
            self.bound.description = f"{str(selector.attribute)[:20]} {selector.operator}"
            self.bound.options = editor.bounds()
            self.bound.value = selector.value
        self._mirroring = False

"""The rule inspector: open a rule on any rows, edit it, and see the counts of a refit."""

from collections.abc import Callable
from typing import Any

from ipywidgets import Button, Layout, SelectionSlider, Widget
from markupsafe import Markup

from learnkit.core.messages import quietly
from learnkit.core.tracing import Trace, trace
from learnkit.labs.inspector_lab.editing import Editor
from learnkit.rules import RuleModel
from learnkit.views.kit.actions import action
from learnkit.widgets import Lab, Stepper


def inspector(
    rules: RuleModel, X: Any, y: Any, *, training: Any = None, rule: int | str | None = None
) -> "Inspector":
    """Inspect rules on some rows, which should be new to them, and try edits.

    Open a rule one selector at a time. Switch off a selector or a rule, or move a bound: a
    `RuleList` counts the edited rules again, and every figure follows.

    Parameters
    ----------
    rules : fitted CN4 or RuleList
        It is left as it is.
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
        editor.stage = editor.draft.last_stage
    return Inspector(editor)


class Handles:
    """The inspector's stock controls, which always show an editor's state."""

    def __init__(self, click: Callable[[str], None]) -> None:
        def button(text: str, value: str) -> Button:
            made = Button(description=text, layout=Layout(width="auto"))
            made.on_click(lambda _: click(value))
            return made

        self.back, self.next = button("Back", "turn:-1"), button("Next", "turn:1")
        self.next.button_style = "primary"
        self.undo = button("Undo all edits", "do:undo")
        self.bound = SelectionSlider(
            options=[""], layout=Layout(width="520px", margin="2px 2px 2px 16px")
        )
        self.bound.style.description_width = "initial"
        self.row: list[Widget] = [self.back, self.next, self.undo, self.bound]
        self._showing = False

    def follow(self, editor: Editor) -> None:
        """Move the bound to where the user has put the slider."""
        if not self._showing and editor.bound_at is not None:
            editor.move_bound(self.bound.value)

    def show(self, editor: Editor) -> None:
        """Set the controls from the state."""
        self._showing = True
        try:
            self.undo.disabled = not editor.edited
            self.bound.layout.display = "none" if editor.bound_at is None else None
            if editor.bound_at is not None:
                selector, options = editor.draft.selectors[editor.bound_at], editor.bounds()
                self.bound.description = f"{str(selector.attribute)[:32]} {selector.operator}"
                if self.bound.options != options:
                    self.bound.options = options
                self.bound.value = selector.value
        finally:
            self._showing = False


class Inspector(Lab):
    """An editor's picture, or in its place the step that learned the chosen rule."""

    title = "Rule inspector"
    children: tuple[Widget, ...]

    def __init__(self, editor: Editor) -> None:
        self.editor = editor
        self.handles = Handles(lambda value: self.run(lambda: self.click(value)))
        self.handles.show(editor)
        self._steps: Trace | None = None
        super().__init__(self.handles.row)

    @property
    def model(self) -> RuleModel:
        """The rules as edited: a fitted RuleList or, with no edit, the model that was given."""
        return self.editor.model

    @property
    def text(self) -> str:
        """The rules as edited, in the form that `RuleList` reads."""
        return str(self.model)

    def draw(self) -> Markup:
        if self.children[2:]:
            return action("Back to the inspector", "do:return")
        return self.editor.draw()

    def changed(self, control: Widget) -> None:
        self.handles.follow(self.editor)
        self.handles.undo.disabled = not self.editor.edited

    def turn(self, by: int) -> None:
        self.click(f"turn:{by}")

    def click(self, value: str) -> None:
        row, frame, *steppers = self.children
        shown = [self._stepper()] if value == "do:learned" else []
        self.children, row.layout.display = (row, frame, *shown), "none" if shown else None
        for stepper in steppers:
            stepper.close()  # an open widget would keep its trace in memory
        self.editor.click(value)
        self.handles.show(self.editor)

    def _stepper(self) -> Stepper:
        if self._steps is None:
            self.frame.busy = "Recording the steps…"
            with quietly():
                self._steps = trace(self.editor.given, *self.editor.counted_on)
        return Stepper(self._steps, self.editor.learned_at(self._steps))

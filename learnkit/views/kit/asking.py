"""A question on a recorded decision. asking.js marks the answer, live and offline alike."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any

from markupsafe import Markup

from learnkit.views.kit.markup import el, join
from learnkit.views.kit.pieces import badge, columns, data_table, narration, panel, stack, table_row


@dataclass(frozen=True, kw_only=True)
class StepQuestion:
    """What a stepper asks before it shows a step.

    Parameters
    ----------
    prompt : text or Markup
        The question. It stands in place of the narration.
    picture : Markup or list of Markup
        The evidence, as it stood before the decision. It stands left of the choices.
    choices : list
        Each is a label, or a list of table cells under `header`.
    right : int or collection of int
        The learner's own decision. A collection asks the student to mark every right choice.
    reply : text or Markup
        The arithmetic or the reason, shown after the answer.
    workings : list, optional
        The arithmetic of each choice, shown after the answer.
    tied, tie_rule : optional
        Other single choices that are as good, and the rule by which the learner passes them over.
    none : text, optional
        With a collection: the label of one more choice, which is right if no other is.
    width : int
        The percentage of the width that the choices take. With 100, they stand under the picture.

    Examples
    --------
    >>> ask = StepQuestion(
    ...     prompt="Which is more?", picture="", choices=["1/2", "2/3"], right=1, reply="4/6 > 3/6"
    ... )
    >>> "Which is more?" in ask.draw()
    True
    """

    prompt: Any
    picture: Any
    choices: Sequence[Any]
    right: int | Collection[int]
    reply: Any
    header: Sequence[Any] | None = None
    workings: Sequence[Any] = ()
    tied: Collection[int] = ()
    tie_rule: Any = ""
    none: str = ""
    width: int = 55

    def draw(self) -> Markup:
        """The question, with every reply in it and hidden."""
        many = not isinstance(self.right, Integral)
        header = self.header and ["", *self.header, ""]
        rows = map(self._row, range(len(self.choices)))
        table = data_table(header, [*rows, self._none_row()] if self.none else rows)
        aside = "mark all that are right, then check" if many else "choose one"
        body = el("div.lk-choices.lk-dense", table, data_many=many and "")
        under, title = (
            self.width == 100,
            f"Your turn: {len(self.choices) + bool(self.none)} choices",
        )
        height = None if under else 340
        asked = panel(title, body, aside=aside, height=height, foot=self._foot(many), focus=True)
        beside = columns(self.picture, asked, widths=(100 - self.width, self.width))
        return stack(narration(self.prompt), (self.picture, asked) if under else beside)

    def _row(self, n: int) -> Markup:
        choice = self.choices[n]
        cells = list(choice) if isinstance(choice, list | tuple) else [choice]
        name = join(cells, between=" ").striptags()
        box = el("button.lk-choice", type="button", data_click=f"choice:{n}", aria_label=name)
        right = self.right if isinstance(self.right, Collection) else [self.right]
        truth = "right" if n in right else n in self.tied and "tied"
        tag = badge("right" if truth == "right" else "tied", "good") if truth else None
        after = _when("answered", self.workings[n] if self.workings else None, " ", tag)
        return table_row([box, *cells, after], [len(cells) + 1], data_choice=n, data_truth=truth)

    def _none_row(self) -> Markup:
        n, truth = len(self.choices), None if self.right else "right"
        box = el("button.lk-choice", type="button", data_click=f"alone:{n}", aria_label=self.none)
        label = el("td", self.none, colspan=len(self.header or [""]))
        after = el("td.lk-num", _when("answered", truth and badge(truth, "good")))
        return el("tr", el("td", box), label, after, data_choice=n, data_truth=truth)

    def _foot(self, many: bool) -> Markup:
        def button(text: str, act: str, primary: bool = True) -> Markup:
            return el(
                "button.lk-button",
                text,
                type="button",
                data_click=act,
                cls=primary and "lk-primary",
            )

        tie = "It ties with the learner's own choice. "
        verdicts = [
            _when("right", badge("✓ Right", "good"), " "),
            _when("tied", badge("✓ Right", "good"), " ", tie),
            _when("wrong", badge("✗ Not right", "bad"), " "),
        ]
        reply = el("div", verdicts, self.reply, len(self.tied) > 0 and [" ", self.tie_rule])
        before = many and button("Check", "ask:check"), button("Show the answer", "ask:show", False)
        return join(
            el("div.lk-reply.lk-live", before, data_when="open"),
            el(
                "div.lk-reply.lk-live",
                reply,
                button("Go on", "ask:on"),
                data_when="answered",
                hidden="",
            ),
        )


def _when(state: str, *content: Any) -> Markup:
    return el("span.lk-live", content, data_when=state, hidden="")

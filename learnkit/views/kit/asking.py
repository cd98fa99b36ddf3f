"""A question on a recorded decision. asking.js marks the answer, live and offline alike."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from markupsafe import Markup

from learnkit.views.kit.markup import el, join
from learnkit.views.kit.pieces import badge, columns, data_table, narration, panel, stack, table_row

VERDICTS = {
    "right": badge("✓ Right", "good"),
    "tied": badge("✓ Right: a tie", "good"),
    "wrong": badge("✗ Not right", "bad"),
}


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
    picture: Any = ""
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
        """The question, with every reply in it. asking.js shows those that are due."""
        many, under = isinstance(self.right, Collection), self.width == 100
        right = list(self.right) if isinstance(self.right, Collection) else [self.right]
        choices, workings = list(self.choices), list(self.workings)
        if self.none:
            right = right or [len(choices)]
            choices.append([self.none, *("" for _ in (self.header or ())[1:])])

        def row(n: int, choice: Any, working: Any) -> Markup:
            cells = list(choice) if isinstance(choice, list | tuple) else [choice]
            kind = "choice" if many and n < len(self.choices) else "alone"  # which answers at once
            name = join(cells, between=" ").striptags()
            box = el("button.lk-choice", data_click=f"{kind}:{n}", aria_label=name)
            truth = "right" if n in right else n in self.tied and "tied"
            cells = [box, *cells, _when("answered", working)]
            return table_row(cells, [len(cells) - 1], data_choice=n, data_truth=truth)

        rows = (row(n, *pair) for n, pair in enumerate(zip_longest(choices, workings)))
        table = data_table(self.header and ["", *self.header, ""], rows)
        asked = panel(
            "Your turn",
            el("div.lk-choices.lk-dense", table, data_many=many and ""),
            aside=f"{'mark all that are right among' if many else 'choose one of'} {len(choices)}",
            height=None if under else 340,
            foot=self._foot(many),
            focus=True,
        )
        beside = columns(self.picture, asked, widths=(100 - self.width, self.width))
        return stack(narration(self.prompt), (self.picture, asked) if under else beside)

    def _foot(self, many: bool) -> Markup:
        check = many and el("button.lk-button.lk-primary", "Check", data_click="ask:check")
        show = el("button.lk-button", "Show the answer", data_click="ask:show")
        go_on = el("button.lk-button.lk-primary", "Go on", data_click="ask:on")
        verdicts = (_when(state, words, " ") for state, words in VERDICTS.items())
        reply = el("div", verdicts, self.reply, len(self.tied) > 0 and [" ", self.tie_rule])
        return join(
            el("div.lk-reply.lk-live", check, show, data_when="open"),
            el("div.lk-reply.lk-live", reply, go_on, data_when="answered"),
        )


def _when(state: str, *content: Any) -> Markup:
    return el("span.lk-live", content, data_when=state)

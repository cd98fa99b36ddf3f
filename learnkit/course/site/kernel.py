"""What runs in a lesson's kernel: steppers and exercises show as data for the page."""

import json
from fractions import Fraction
from typing import Any

from learnkit.course.answers import plain
from learnkit.course.exercise import Question
from learnkit.course.feedback import Feedback
from learnkit.views.kit.player import embed
from learnkit.widgets.stepper import Stepper

PLAYER, EXERCISE = "text/x-learnkit-player", "application/x-learnkit-exercise+json"
PLAYERS_BYTES = 7_500_000  # of one page, which leaves room for its pictures


def equip(shell: Any, frames: int) -> None:
    """Teach an IPython shell the two outputs. A player holds at most so many frames."""
    room = PLAYERS_BYTES

    def player(stepper: Stepper) -> dict[str, Any]:
        nonlocal room
        size = {"max_bytes": room // 4, "max_frames": frames}
        html = embed(stepper.board, step=stepper.step, ask=stepper.asking, **size)
        room = max(room - len(html.encode()), 0)
        return {PLAYER: str(html), "text/plain": repr(stepper)}

    shell.display_formatter.mimebundle_formatter.for_type(Stepper, player)
    shell.display_formatter.mimebundle_formatter.for_type(Feedback, exercise_bundle)


def exercise_bundle(feedback: Feedback) -> dict[str, Any]:
    """An exercise's hints and solution and, for a short answer, all that checks it."""
    if (exercise := feedback.exercise) is None:
        return {}
    solution = exercise.listing()._repr_markdown_()
    bundle = {"status": feedback.status, "hints": exercise.hints, "solution": solution}
    if isinstance(exercise, Question):
        replies = [(exercise.right_answer(), exercise.working), *exercise.mistakes]
        check = json.dumps([replies, exercise.tolerance, exercise.form], default=_for_json)
        bundle |= {"form": exercise.form, "check": check}
    return {EXERCISE: bundle}


def _for_json(value: Any) -> object:
    """JSON has no sets, no arrays and no fractions."""
    value = plain(value)
    if isinstance(value, set):
        return {"members": list(value)}
    return float(value) if isinstance(value, Fraction) else value

"""What holds for every lesson: its opening, its words, and cells that can be run again."""

import dis
import re
from collections import Counter
from types import CodeType

import pytest
from lesson_cells import cells_of, prose_of

from learnkit.core.datasets import bundled

NUMBERS = ["00", "01", "02", "03", "04", "05", "06", "07", "08", "09", "10", "11", "12", "13"]
each_lesson = pytest.mark.parametrize("number", NUMBERS)
AVOIDED = (
    r"yardstick|commonest|gloom|cries wolf|scraps|keeps the books|by heart|\bhence\b|, less the"
)


def names_used(code):
    """Each use of a global name, in order, and whether it binds the name."""
    for step in dis.get_instructions(code):
        if step.opname in ("STORE_NAME", "LOAD_NAME", "LOAD_GLOBAL"):
            yield step.argval, step.opname == "STORE_NAME"
        elif isinstance(step.argval, CodeType):
            yield from (use for use in names_used(step.argval) if not use[1])


def reused(sources):
    """The names that one cell takes from others, while several cells bind them."""
    bindings, taken = Counter(), set()
    for source in sources:
        bound = set()
        for name, binds in names_used(compile(source, "cell", "exec")):
            if binds:
                bound.add(name)
            elif name not in bound:
                taken.add(name)
        bindings.update(bound)
    return {name for name in taken if bindings[name] > 1}


def test_a_reused_name_is_found():
    assert reused(["X = 1", "def f(): return X", "X = 2"]) == {"X"}
    assert reused(["n = 1; print(n)", "for n in []: print(n)"]) == set()


@each_lesson
def test_an_earlier_cell_can_be_run_again_after_later_ones(number):
    assert not reused(cell.source for cell in cells_of(number) if cell.cell_type == "code")


@each_lesson
def test_a_lesson_keeps_to_the_courses_words(number):
    assert re.findall(AVOIDED, prose_of(number), re.IGNORECASE) == []


@each_lesson
def test_lesson_0_and_the_teaching_guide_give_a_lessons_own_time(number):
    minutes = re.search(r"\*\*Time:\*\* (\d+) minutes", prose_of(number))[1]
    guide = (bundled("lessons").parent / "docs" / "teaching.md").read_text(encoding="utf-8")
    assert re.search(rf"^\| {int(number)} [^|]+\| {minutes} \|", guide, re.MULTILINE)
    assert number == "00" or re.search(rf"\({number}_.*\| {minutes} \|", prose_of("00"))

"""What holds for every lesson: its opening, its words, and cells that can be run again."""

import ast
import dis
import pkgutil
import re
from collections import Counter
from types import CodeType, ModuleType

import pytest
from lesson_cells import cells_of, prose_of

from learnkit.core.datasets import bundled

NUMBERS = ["00", "01", "02", "03", "04", "05", "06", "07", "08", "09", "10", "11", "12", "13"]
each_lesson = pytest.mark.parametrize("number", NUMBERS)
AVOIDED = (
    r"yardstick|commonest|gloom|cries wolf|scraps|keeps the books|by heart|\bhence\b|, less the"
)

MOST_WORDS = 1_500
PUBLIC_MODULES = r"learnkit(\.(course|labs|studies|trees|plain(\.\w+)?))?"


def private_modules(source):
    """The modules outside the manual that code imports, or reaches through `lk`."""
    names = [f"learnkit{name}" for name in re.findall(r"\b(?:lk|learnkit)((?:\.\w+)+)", source)]
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("learnkit"):
            names += [f"{node.module}.{alias.name}" for alias in node.names]
    paths = {name.rsplit(".", cut)[0] for name in names for cut in range(name.count("."))}
    return {
        path
        for path in paths
        if isinstance(pkgutil.resolve_name(path), ModuleType)
        and not re.fullmatch(PUBLIC_MODULES, path)
    }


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


def test_a_private_module_is_found():
    assert private_modules("from learnkit.trees import Route, growing") == {
        "learnkit.trees.growing"
    }
    assert "learnkit.rules.routines" in private_modules("lk.source(lk.rules.routines.Common)")
    assert not private_modules("from learnkit.plain.rules import learn; lk.labs.pattern")


@each_lesson
def test_a_lesson_imports_no_private_module(number):
    code = "\n".join(cell.source for cell in cells_of(number) if cell.cell_type == "code")
    assert private_modules(code) == set()


@each_lesson
def test_a_lesson_is_short(number):
    words = len(prose_of(number).split())
    assert words <= MOST_WORDS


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


def test_the_glossary_names_lessons_that_use_each_term():
    glossary = (bundled("lessons") / "glossary.md").read_text(encoding="utf-8")
    entries = re.findall(r"^\| ([^,|]+)[^|]* \|.*\| ([\d, ]+) \|$", glossary, re.MULTILINE)
    prose = {int(number): re.sub(r"[\s_]+", " ", prose_of(number).lower()) for number in NUMBERS}
    unused = [
        (term, number)
        for term, numbers in entries
        for number in map(int, numbers.split(","))
        if term.lower().removesuffix("e") not in prose[number]
    ]
    assert len(entries) > 100 and unused == []

"""The site, from disk and with no network: the bundled course, and a lecturer's own."""

import json
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

import nbformat
import pytest
from accessibility import serious_faults
from course.typed_forms import FORMS, LISTS, SCRIBBLES, SUMS, as_exercise, question
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from learnkit.cli import main
from learnkit.core.datasets import bundled
from learnkit.course import Mistake, Question, typed
from learnkit.course.answers import shown
from learnkit.course.checking import all_exercises
from learnkit.course.site.building import HERE
from learnkit.course.site.kernel import EXERCISE, exercise_bundle

OWN_EXERCISE = """from learnkit.course import Mistake, Question, add_exercise
add_exercise(Question(
    name="mine", right=3 / 8, form="a <share>", working="Three of eight.",
    hints=("Count.", "Divide."), mistakes=(Mistake(5 / 8, "That is the other class."),),
))
"""


def visit(page, file):
    """Open a page, and give the addresses that it asked for."""
    asked = []
    page.on("request", note := lambda request: asked.append(request.url))
    page.goto(file.as_uri())
    page.remove_listener("request", note)
    return [url for url in asked if not url.startswith(("data:", "blob:"))]


def check_links(page, site):
    """Follow each link of the page to its file, and to its place in that file."""
    links = set(page.eval_on_selector_all("a[href]", "links => links.map(a => a.href)"))
    for link in map(urlsplit, links):
        file = Path(url2pathname(link.path))
        assert link.scheme == "file" and file.is_relative_to(site) and file.is_file(), link
        if link.fragment:
            names = {f'id="{name}"' for name in (link.fragment, unquote(link.fragment))}
            assert any(name in file.read_text("utf-8") for name in names), link


def answer(form, text):
    form.locator("input").fill(text)
    form.locator("input").press("Enter")
    return form.locator("output").get_attribute("data-status"), form.locator("output").inner_text()


def test_the_bundled_course(offline_page, tmp_path):
    page = offline_page
    assert main(["site", str(tmp_path), "--frames", "12"]) == 0  # few frames keep the test short
    lessons = sorted(bundled("lessons").glob("*.ipynb"))
    pages = sorted(tmp_path.glob("*.html"))
    assert [p.stem for p in pages] == [*(lesson.stem for lesson in lessons), "glossary", "index"]
    for lesson in lessons:
        assert nbformat.read(tmp_path / "notebooks" / lesson.name, 4) == nbformat.read(lesson, 4)

    answered, faults = 0, []
    for n, file in enumerate(pages):
        page.emulate_media(color_scheme=["light", "dark"][n % 2])
        page.set_viewport_size({"width": 1366, "height": 660})
        assert visit(page, file) == [file.as_uri()]
        check_links(page, tmp_path)
        for player in page.locator(".lk-player").all():
            player.scroll_into_view_if_needed()
            player.locator("[data-go=last]").dispatch_event("click")
            player.locator("[data-go=first]").dispatch_event("click")
            player.locator('[data-step="0"]').wait_for()
        for form in page.locator("form[data-check]").all():
            solution = form.locator("xpath=..").locator("pre").text_content()
            assert answer(form, solution.removeprefix("answer = ").strip())[0] == "right"
            answered += 1
        assert "$$" not in page.locator("main").inner_text()
        faults += [f"{file.name}: {fault}" for fault in serious_faults(page)]
        if file.name != "index.html":
            menu, text = (page.locator(part).bounding_box() for part in ("#contents", "main"))
            assert menu["x"] + menu["width"] <= text["x"]
        page.set_viewport_size({"width": 390, "height": 700})
        if page.evaluate("document.documentElement.scrollWidth") > 390:
            faults.append(f"{file.name} is wider than a phone")
    assert not faults, "\n".join(faults)
    assert answered == sum(path.read_text("utf-8").count('"answer = ...') for path in lessons)

    # On a phone, from the front page to a lesson and on to the next.
    page.get_by_role("button", name="Lessons").click()
    page.locator("#contents").get_by_role("link", name="Rules by hand").click()
    page.locator("math mfrac").first.wait_for()
    page.locator("nav.cards a").last.click()
    assert page.title() == "Covering · learnkit"


def test_a_lecturers_own_lessons(offline_page, tmp_path, capsys):
    page, mine, site = offline_page, tmp_path / "mine", tmp_path / "site"
    mine.mkdir()
    (mine / "my_exercises.py").write_text(OWN_EXERCISE)
    (mine / "my table.csv").write_text("a,b\n1,2\n")
    (mine / "index.md").write_text("# Welcome\n\nStart with [week 2](<week 2.ipynb#Rules>).")
    (tmp_path / "private.txt").write_text("")
    cells = [
        new_markdown_cell(
            "# Week <2>\n\n## Rules\n\n$p_1 < \\frac{1}{2}$, [data](my%20table.csv), "
            "[outside](../private.txt)"
        ),
        new_code_cell("import learnkit as lk\nimport my_exercises\nprint('<b>text</b>')"),
        new_code_cell("lk.show(lk.trace(lk.DecisionTree(), *lk.load('weather-nominal')))"),
        new_code_cell("answer = ...\nlk.check('mine', answer)"),
        new_code_cell("lk.labs.rule_builder(*lk.load('weather-nominal'))"),
    ]
    nbformat.write(new_notebook(cells=cells), mine / "week 2.ipynb")
    nbformat.write(new_notebook(cells=[new_markdown_cell("Later.")]), mine / "week 10.ipynb")
    assert main(["site", str(site), "--lessons", str(mine), "--title", "A & B"]) == 0
    assert "../private.txt is left out" in capsys.readouterr().err
    published = {file.name for file in (site / "notebooks").iterdir()}
    assert published == {"week 2.zip", "week 10.ipynb", "my table.csv"}

    visit(page, site / "index.html")
    check_links(page, site)
    assert page.locator("a.card b").all_inner_texts() == ["Week <2>", "week 10"]
    page.get_by_role("link", name="week 2", exact=True).click()
    page.wait_for_url("**/week%202.html*")
    check_links(page, site)
    assert page.locator("math mfrac").count() == 1
    assert page.locator(".printed").inner_text() == "<b>text</b>"
    assert "you need Python" in page.locator(".figure").last.inner_text()

    player = page.locator(".lk-player")
    player.scroll_into_view_if_needed()
    player.locator("[data-go=next]").click()
    player.locator('[data-step]:not([data-step="0"])').first.wait_for()
    player.get_by_role("button", name="ask me").click()
    player.locator("[data-go=last]").click()  # which stops at the first question
    player.locator("[data-truth=right] .lk-choice").click()
    player.get_by_role("button", name="Check", exact=True).click()
    player.get_by_text("1 of 1 right").wait_for()

    form = page.locator("form")
    assert answer(form, "") == ("unanswered", "No answer yet.")
    assert answer(form, "9") == ("wrong", "Not yet. We are looking for a <share>.")
    assert answer(form, "5/8") == ("wrong", "Not yet. That is the other class.")
    assert answer(form, "0,375") == ("right", "Right. Three of eight.")
    assert not page.get_by_text("Hint 2").is_visible()
    page.get_by_text("Hint 1").click()
    page.get_by_text("Hint 2").click()
    assert page.get_by_text("Divide.").is_visible()


def near_misses(right):
    """Answers that differ from the right one in one way each."""
    if isinstance(right, set):
        return [sorted(right), {*right, "z"}, set(sorted(right)[1:]) or {"z"}]
    if isinstance(right, list | tuple):
        right = list(right)
        each = [
            [*right[:i], m, *right[i + 1 :]] for i, x in enumerate(right) for m in near_misses(x)
        ]
        return [*each, right[::-1], [*right, 1], [1, *right], right[1:], ["z"] * len(right)]
    return [right.upper(), "z"] if isinstance(right, str) else [right + 0.004, right + 0.02, "z"]


@pytest.fixture
def in_browser(offline_page):
    """Call a function of the pages' scripts once for each list of arguments."""
    offline_page.add_script_tag(content=typed.script() + (HERE / "site.js").read_text("utf-8"))
    return lambda name, calls: offline_page.evaluate(
        f"calls => JSON.parse(calls).map(values => {name}(...values))", json.dumps(calls)
    )


def test_the_browser_reads_as_python_does(in_browser):
    texts = SUMS + SCRIBBLES + [t for _, key, *forms in FORMS for ts in forms for t in [key, *ts]]
    for kind, key, right, wrong, unreadable in FORMS:
        written = [key, *right, *wrong, *unreadable]
        readable = in_browser("canRead", [(text, kind) for text in written])
        assert [text for text, can in zip(written, readable, strict=True) if not can] == unreadable
    texts = [text for text in texts if len(text) <= typed.LONGEST]
    alone = [[text] for text in texts]
    numbers = list(map(typed.read_number, texts))
    assert in_browser("readNumber", alone) == pytest.approx(numbers, nan_ok=True)
    assert in_browser("readEntries", alone) == list(map(typed.read_entries, texts))


def test_the_site_replies_as_check_does(in_browser):
    trials = [(question(answer), texts) for answer, texts in LISTS]
    trials += [(question([1, 2, 3], Mistake([1, 9, 3], "Nine.")), ["1, 9, 0"])]
    trials += [(e, []) for e in all_exercises().values() if isinstance(e, Question)]
    for asked, texts in trials:
        right = asked.right_answer()
        usual = [mistake.answer for mistake in asked.mistakes]
        if isinstance(right, dict):  # Its reply names the entries otherwise, and is tested below.
            same_replies(in_browser, asked, texts)
            continue
        if not str(right).startswith("[["):  # A page does not spell out a list within a list.
            texts = [*texts, *map(shown, [right, *near_misses(right), *usual])]
        same_replies(in_browser, asked, texts)
    for kind, key, *forms in FORMS:
        if (answer := as_exercise(kind, key)) is not None:
            same_replies(in_browser, question(answer), sum(forms, []))


def test_the_site_takes_a_dict_in_any_order(in_browser):
    check = exercise_bundle(question({"A b": 1, 2: "x"}).judge(...))[EXERCISE]["check"]
    texts = ["2: X, a b: 2/2", "{'A b': 1, 2: 'x'}", "a b: 3, 2: x", "a b: 1, 2: x, 3: y", "1, x"]
    replies = in_browser("judge", [(text, json.loads(check)) for text in texts])
    assert [status for status, _ in replies] == 2 * ["right"] + 3 * ["wrong"]
    assert replies[2][1].endswith("Your entries: 'a b: 3' ✗, '2: x' ✓. ")


def same_replies(in_browser, asked, texts):
    check = json.loads(exercise_bundle(asked.judge(...))[EXERCISE]["check"])
    replies = in_browser("judge", [(text, check) for text in texts])
    for text, (status, message) in zip(texts, replies, strict=True):
        ours = asked.judge(text)
        expected = f"{ours.message.removesuffix(' ' + asked.offer)} {ours.evidence}".strip()
        assert (status, message.strip()) == (ours.status, expected), (asked.name, text)

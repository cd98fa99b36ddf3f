"""Homework as a student meets it, and sheets as a printer does."""

import csv
import json
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pypdf
from accessibility import serious_faults

import learnkit as lk
from learnkit.cli import main
from learnkit.course.homework.pages import write_sheets
from learnkit.course.homework.record import Homework, Student

FIXTURES = Path(__file__).parents[1] / "course/homework/fixtures"
ROSTER = 'Name;E-mail\nWei Zhang;a@x\nWei Zhang;b@x\n"=1+1 </script><b>O\'Neil";\nŽofie / 李;\n'
# The width within the margins, in CSS pixels.
PAPERS = {"A4": (210 - 24) / 25.4 * 96, "Letter": (215.9 - 24) / 25.4 * 96}
FILL = "all => document.querySelectorAll('textarea').forEach(t => t.value = all[t.name] ?? '')"
PAST_THE_EDGE = """() => [...document.querySelectorAll(".lk-sheet *")]
    .filter((e) => e.getBoundingClientRect().right > innerWidth || e.scrollWidth > e.clientWidth + 1
        && e.clientWidth).map((e) => e.textContent.slice(0, 30))"""


def test_a_sheet_is_filled_in_saved_and_marked(offline_page, tmp_path, seeded_homework):
    page, week = offline_page, tmp_path / "week"
    (tmp_path / "roster.csv").write_text(ROSTER, "utf-8-sig")
    options = ["--routine", "fraction", "--rows", "10"]
    assert main(["homework", str(tmp_path / "roster.csv"), str(week), *options]) == 0
    sheets = Homework.open(week).sheets

    def visit(sheet):
        page.goto((week / "sheets" / f"{sheet.file}.html").as_uri())
        page.locator("main[data-ready]").wait_for()

    def field(place):
        return page.locator(f'[name="{place.number}"]')

    def save(name):
        with page.expect_download() as download:
            page.get_by_role("button", name="Save my answers").click()
        download.value.save_as(tmp_path / "in" / name)

    page.on("dialog", lambda dialog: dialog.accept())
    visit(sheets[1])
    asked = [place for place in sheets[1].paper.places if place.blank.asked]
    written = {}
    for place in asked:
        text = " and ".join(reversed(place.blank.answer.split(" and ")))
        written[place.number] = place.blank.answer if place.blank.kind == "star" else text
        if place.blank.kind == "number":
            written[place.number] = re.sub(r"^(\d+)$", r"\1/1", text).replace(".", ",")
    written |= {asked[4].number: "0.999", asked[-1].number: "perhaps", asked[9].number: ""}
    page.evaluate(FILL, written | {asked[2].number: "", asked[3].number: ""})
    field(asked[2]).click()
    page.keyboard.type(f"{written[asked[2].number]}\n{written[asked[3].number]}")
    assert serious_faults(page) == []

    visit(sheets[0])  # a namesake's sheet shares nothing with it
    assert field(asked[2]).input_value() == ""
    visit(sheets[1])
    page.reload()
    page.locator("main[data-ready]").wait_for()
    assert field(asked[3]).input_value() == written[asked[3].number]
    save("Participant_1/upload")

    page.evaluate("localStorage.clear()")  # as on another computer
    visit(sheets[1])
    page.locator("input[type=file]").set_input_files(tmp_path / "in/Participant_1/upload")
    page.wait_for_function("document.querySelector('textarea').value")
    assert field(asked[-1]).input_value() == "perhaps"
    visit(sheets[2])
    assert "</script><b>O'Neil" in page.locator(".lk-sheet-head").inner_text()
    save("empty.json")
    assert json.loads((tmp_path / "in/empty.json").read_bytes())["answers"] == {}

    assert main(["mark", str(week), str(tmp_path / "in")]) == 0
    with (week / "gradebook.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [(row["id"], row["status"], row["right"]) for row in csv.DictReader(file)]
    assert rows == [
        ("a@x", "missing", ""),
        ("b@x", "marked", str(len(asked) - 3)),
        ("", "marked", "0"),
        ("", "missing", ""),
    ]
    page.goto((week / "feedback" / f"{sheets[1].file}.html").as_uri())
    card = page.locator(".lk-sheet-card").inner_text()
    assert str(asked[4]) in card and asked[4].blank.working in card
    assert page.locator("del").count() == 3
    assert serious_faults(page) == []


def a_page(fixture, tmp_path):
    week = shutil.copytree(FIXTURES / fixture, tmp_path / "week")
    write_sheets(Homework.open(week), week)
    return min((week / "sheets").iterdir()).as_uri()


def test_a_sheet_says_what_it_cannot_read_and_asks_before_leaving(offline_page, tmp_path):
    page, asked = offline_page, []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    page.goto(a_page("homework-1", tmp_path))
    status, field = page.get_by_role("status"), page.locator('[name="2.3"]')
    for text, readable in ("3/", False), ("(7+1)/(14+2)", True):
        field.click()
        field.fill(text)
        field.press("Enter")
        assert field.get_attribute("aria-invalid") == str(not readable).lower()
        assert ("the empty complex, score" in status.inner_text()) != readable
    page.reload()
    assert asked == ["beforeunload"]
    with page.expect_download():
        page.get_by_role("button", name="Save my answers").click()
    page.reload()
    assert asked == ["beforeunload"]


def test_on_a_phone_every_blank_can_be_seen_and_every_right_answer_read(offline_page, tmp_path):
    page = offline_page
    page.set_viewport_size({"width": 360, "height": 700})
    homework = Homework({}, "", None, [])
    for sheet in *wide_sheets(), lk.worksheet(lk.MetaCombiner(folds=2), seed=1):
        homework.add(Student("Ada", ""), sheet._paper)
    write_sheets(homework, tmp_path)
    for sheet in homework.sheets:
        page.goto((tmp_path / "sheets" / f"{sheet.file}.html").as_uri())
        key = {place.number: place.blank.answer for place in sheet.paper.places}
        page.evaluate(FILL, key)
        page.locator("textarea").first.dispatch_event("change")
        assert page.locator("[aria-invalid=false]").count() == len(key), sheet.file
        boxes = page.locator("textarea").evaluate_all(
            "all => all.map(t => t.getBoundingClientRect())"
        )
        width = page.evaluate("document.documentElement.clientWidth")
        assert all(box["left"] >= 0 and box["width"] > 30 for box in boxes), sheet.file
        assert max(box["right"] for box in boxes) <= width <= 360
        assert page.evaluate("document.documentElement.scrollWidth") == width


def widest_table():
    """At every limit, with long names that have no place to break."""
    random = np.random.default_rng(3)
    values = [f"{letter}_a_very_long_value_with_no_spaces" for letter in "WM"]
    X = pd.DataFrame({f"WIDE_COLUMN_NAME_NUMBER_{a}": random.choice(values, 24) for a in range(5)})
    y = (X.iloc[:, 0].str[0] + X.iloc[:, 1].str[0] + "_long_class_name").rename("OUTCOME_OF_IT")
    X["WWWWWW"] = random.random(24) * 1e6
    X.iloc[0, 0] = X.iloc[1, 5] = None
    return X, y


def wide_sheets():
    X, y = lk.load("labor")
    votes, party = lk.load("house-votes")
    eight = [(f"{name}_learner_{n}", lk.CN4()) for n, name in enumerate(["WWWW", "mmmm"] * 4)]
    yield lk.worksheet(lk.CN4("fraction"), X.iloc[:, :5], y, seed=1)
    yield lk.worksheet(lk.DecisionTree(), votes.iloc[:, :6], party, seed=1, rows=24)
    for learner in lk.CN4(), lk.DecisionTree(), lk.MetaCombiner(eight, "vote", 2):
        learner.set_params(class_weight="balanced")
        yield lk.worksheet(learner, *widest_table())


def test_sheets_within_the_limits_print_whole(offline_page, tmp_path):
    page = offline_page
    page.emulate_media(media="print")
    for sheet in wide_sheets():
        for version, mark in (sheet, "Name ___"), (sheet.key, "KEY"):
            page.goto(lk.save_html(version, tmp_path / "sheet.html").as_uri())
            for paper, width in PAPERS.items():
                page.set_viewport_size({"width": int(width), "height": 1000})
                assert page.evaluate(PAST_THE_EDGE) == [], (sheet, paper)
                page.pdf(path=tmp_path / "sheet.pdf", format=paper)
                pages = pypdf.PdfReader(Path(tmp_path, "sheet.pdf")).pages
                assert len(pages) > 1
                assert all(mark in printed.extract_text() for printed in pages), (sheet, paper)

"""The manual's links lead somewhere, and its first example and test command are the real ones."""

import json
import re
from pathlib import Path

import pytest

import learnkit as lk

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text(encoding="utf-8")
MANUAL = sorted(ROOT.glob("docs/*.md"))
PAGES = [*sorted(ROOT.glob("*.md")), *MANUAL, *sorted(ROOT.glob("lessons/*.*[bd]"))]


def prose(page):
    text = page.read_text(encoding="utf-8")
    if page.suffix == ".ipynb":
        cells = json.loads(text)["cells"]
        return "\n".join("".join(c["source"]) for c in cells if c["cell_type"] == "markdown")
    return text


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!http)([\w./-]*)(?:#([\w-]+))?\)", prose(page)):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", prose(target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_manual_is_short():
    assert len(MANUAL) <= 12
    assert sum(len(prose(page).split()) for page in MANUAL) <= 20_000


def test_the_api_page_names_all_that_is_public():
    page = prose(ROOT / "docs" / "api.md")
    assert [name for name in lk.__all__ if not (getattr(lk, name) and f"`{name}" in page)] == []


def test_the_readme_example_runs(capsys):
    exec(re.search(r"```python\n(.*?)```", README, re.DOTALL)[1], {})
    assert capsys.readouterr().out.startswith(re.search(r"```text\n(.*?)```", README, re.DOTALL)[1])


def test_ci_runs_the_readme_test_command():
    [command] = [block for block in README.split("```sh\n") if "bin/pytest" in block]
    command = command.partition("```")[0]
    assert command in (ROOT / ".ci" / "run").read_text(encoding="utf-8")

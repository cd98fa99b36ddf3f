"""From a folder of lessons to a folder of pages, through nbconvert."""

import shutil
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from bs4 import BeautifulSoup
from latex2mathml.converter import convert
from markupsafe import Markup
from nbconvert import TemplateExporter
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

import learnkit as lk
from learnkit import views
from learnkit.core.datasets import bundled
from learnkit.core.messages import warn
from learnkit.core.writing import check_writable, write_whole
from learnkit.course import typed
from learnkit.course.site.kernel import EXERCISE, PLAYER
from learnkit.course.site.lessons import Page, find_pages
from learnkit.views.kit.player import embed, player_assets

HERE = Path(__file__).parent
MOST_BYTES = 10_000_000  # of a page
SIGNATURE = b'<meta name="generator" content="learnkit">'


def build_site(
    folder: Path, lessons: Path | None, title: str, frames: int, say: Callable[[str], None]
) -> Path:
    """Run the lessons and write their pages. Nothing is written unless all of them run."""
    front = folder / "index.html"
    if front.exists() and SIGNATURE not in front.read_bytes():
        raise ValueError(f"{str(front)!r} was not made by learnkit. Give another folder.")
    with TemporaryDirectory() as scratch:
        # Lessons write files, and the installed ones may be read-only.
        source = lessons or shutil.copytree(bundled("lessons"), Path(scratch, "lessons"))
        site = Site(Path(source).resolve(), title, ours=lessons is None)
        folder.mkdir(parents=True, exist_ok=True)
        check_writable(front)
        for page in filter(lambda page: page.is_lesson, site.pages):
            say(f"Running {page.source.name}")
            site.files[f"notebooks/{page.source.name}"] = page.source.read_bytes()
            page.run(Path(scratch), frames)
        site.files |= {page.address: site.render(page).encode() for page in site.pages}
    for name, content in site.files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_whole(folder / name, content)
        if name.endswith(".html") and len(content) > MOST_BYTES:
            warn(f"{name} has {len(content) / 1e6:.0f} MB, so it will open slowly.")
    return front


class Site:
    """The pages of one folder, and the files that they link to."""

    def __init__(self, source: Path, title: str, ours: bool) -> None:
        self.source, self.title, self.ours = source, title, ours
        self.pages, self.files = find_pages(source), dict[str, bytes]()
        self.listed = [page for page in self.pages if page.source.stem != "index"]
        if self.listed == self.pages:
            self.pages.append(Page.of(source / "index.md", ""))
        self.exporter = TemplateExporter(
            template_file=str(HERE / "page.html.j2"), filters={"prose": self.prose}
        )

    def render(self, page: Page) -> str:
        """One whole page. It holds its own styles and scripts, so that any host will do."""
        is_front = page.source.stem == "index"
        self.exporter.environment.globals |= {
            "site": self,
            "page": page,
            "front": is_front,
            "demonstration": is_front and self.ours and _demonstration(),
            "assets": player_assets(),
            "read": lambda name: Markup((HERE / name).read_text(encoding="utf-8")),
            "reading": typed.script(),
            "PLAYER": PLAYER,
            "EXERCISE": EXERCISE,
        }
        return self.exporter.from_notebook_node(page.notebook)[0]

    def prose(self, markdown: str, attachments: Any = None) -> Markup:
        """Markdown as HTML, with its formulas drawn and its links leading into the site."""
        renderer = Formulas(escape=False, attachments=attachments, anchor_link_text="#")
        soup = BeautifulSoup(MarkdownWithMath(renderer).render(markdown), "html.parser")
        for tag in soup.select("a[href], img[src]"):
            link = urlsplit(str(tag[name := "href" if tag.name == "a" else "src"]))
            if link.scheme or link.netloc or not link.path:
                continue
            if address := self._address((self.source / unquote(link.path)).resolve()):
                tag[name] = link._replace(path=quote(address)).geturl()
            else:
                warn(f"The link to {link.path} is left out: the lessons' folder has no such file.")
                tag.unwrap()
        return Markup(str(soup))

    def _address(self, file: Path) -> str | None:
        """Where a file is in the site. Only what a page links to is published."""
        if page := next((page for page in self.pages if page.source == file), None):
            return page.address
        if not (file.is_file() and file.is_relative_to(self.source)):
            return None
        address = f"notebooks/{file.relative_to(self.source).as_posix()}"
        self.files[address] = file.read_bytes()
        return address


class Formulas(IPythonRenderer):
    """LaTeX becomes MathML, which a browser draws with no script."""

    def inline_math(self, body: str, display: str = "inline") -> str:
        try:
            return str(convert(body, display=display))
        except Exception:  # the converter's errors have no common base
            warn(f"The formula {body!r} could not be drawn, so it shows as it was typed.")
            return str(views.el("code", body))

    def block_math(self, body: str) -> str:
        return self.inline_math(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(f"\\begin{{{name}}}{body}\\end{{{name}}}")


def _demonstration() -> Markup:
    """The front page's player: the weather table, with two values unknown."""
    X, y = lk.load("weather-nominal")
    X.loc[11, "outlook"] = X.loc[4, "humidity"] = None
    steps = lk.trace(lk.CN4("fraction", ordered=True), X, y)
    return embed(views.storyboard(steps), step=2)

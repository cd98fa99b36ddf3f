"""From a folder of lessons to a folder of pages, through nbconvert."""

import shutil
from collections.abc import Callable, Iterator
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote, unquote, urlsplit
from zipfile import ZipFile

import nbformat
from bs4 import BeautifulSoup
from latex2mathml.converter import convert
from markupsafe import Markup
from nbconvert import TemplateExporter
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

import learnkit as lk
from learnkit.core.datasets import bundled
from learnkit.core.messages import warn
from learnkit.core.writing import check_writable, write_whole
from learnkit.course import typed
from learnkit.course.site import kernel
from learnkit.course.site.lessons import Page, find_pages
from learnkit.course.site.notebooks import imported_files, remove_tagged
from learnkit.views import storyboard
from learnkit.views.kit.player import embed, player_assets

HERE = Path(__file__).parent
SIGNATURE = b'<meta name="generator" content="learnkit">'


def build_site(
    folder: Path, lessons: Path | None, title: str, frames: int, say: Callable[[str], None]
) -> Path:
    """Run the lessons and write their pages. Nothing is written unless all of them run."""
    front = folder / "index.html"
    if lessons and lessons.resolve().is_relative_to(folder.resolve() / "notebooks"):
        raise ValueError(f"The site would be written over {lessons}. Give another folder.")
    with TemporaryDirectory() as scratch:
        # Lessons write files, and the installed ones may be read-only.
        source = lessons or shutil.copytree(bundled("lessons"), Path(scratch, "lessons"))
        site = Site(Path(source).resolve(), title, ours=lessons is None)
        for page in site.pages:
            if (file := folder / page.address).exists() and SIGNATURE not in file.read_bytes():
                raise ValueError(f"{file} was not made by learnkit. Give another folder.")
        folder.mkdir(parents=True, exist_ok=True)
        check_writable(front)
        for page in site.pages:
            if page.is_lesson:
                say(f"Running {page.source.name}")
                page.run(Path(scratch), frames)
        # A page is written before its files and removed after them, because it is their record.
        pages = {page.address: site.render(page).encode() for page in site.pages}
        files = {folder / name: content for name, content in (pages | site.files).items()}
    for file in list(built_earlier(folder)):
        if file not in files:
            file.unlink(missing_ok=True)
    for file, content in files.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        write_whole(file, content)
    return front


def built_earlier(folder: Path) -> Iterator[Path]:
    """The pages that a build wrote into a folder, each after the files that it published."""
    yield from folder.rglob(".draft-????????????.*")  # left by a build that was killed
    for file in folder.glob("*.html"):
        if SIGNATURE not in (html := file.read_bytes()):
            continue
        page = BeautifulSoup(html, "html.parser")
        # A page names itself in its list of lessons, so a copy under another name is not ours.
        own = [unquote(str(link["href"])) for link in page.select("#contents [aria-current]")]
        if file.name in (own or ["index.html"]):
            for tag in page.select("a.download, .prose :is(a[href], img[src])"):
                path = unquote(urlsplit(str(tag.get("href") or tag.get("src"))).path)
                if path.startswith("notebooks/") and "/../" not in path:
                    yield folder / path
            yield file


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
            "download": page.is_lesson and quote(self._download(page)),
            "demonstration": is_front and self.ours and _demonstration(),
            "assets": player_assets(),
            "reading": typed.script(),
            "kernel": kernel,
        }
        return self.exporter.from_notebook_node(page.notebook)[0]

    def prose(self, markdown: str, attachments: Any = None) -> Markup:
        """Markdown as HTML, with its formulas drawn and its links leading into the site."""
        renderer = Formulas(escape=False, attachments=attachments)
        soup = BeautifulSoup(MarkdownWithMath(renderer).render(markdown), "html.parser")
        for tag in soup.select("a[href], img[src]"):
            link = urlsplit(str(tag[name := "href" if tag.name == "a" else "src"]))
            if link.scheme or link.netloc or not link.path:
                continue
            file = (self.source / unquote(link.path)).resolve()
            if file.is_file() and file.is_relative_to(self.source):
                pages = (page.address for page in self.pages if page.source == file)
                # Only what a page links to is published.
                address = next(pages, None) or self._publish(file)
                tag[name] = link._replace(path=quote(address)).geturl()
            else:
                warn(f"The link to {link.path} is left out: the lessons' folder has no such file.")
                tag.unwrap()
        return Markup(str(soup))

    def _download(self, page: Page) -> str:
        """Publish a notebook. The files that it imports come with it, in a zip file."""
        imported = imported_files(page.notebook, self.source)
        if not imported:
            return self._publish(page.source)
        with ZipFile(packed := BytesIO(), "w") as archive:
            for file in page.source, *imported:
                archive.writestr(file.relative_to(self.source).as_posix(), _public_bytes(file))
        return self._publish(page.source.with_suffix(".zip"), packed.getvalue())

    def _publish(self, file: Path, content: bytes = b"") -> str:
        address = f"notebooks/{file.relative_to(self.source).as_posix()}"
        self.files[address] = content or _public_bytes(file)
        return address


def _public_bytes(file: Path) -> bytes:
    """A file as it is, but a notebook without what its tags remove."""
    if file.suffix != ".ipynb":
        return file.read_bytes()
    remove_tagged(notebook := Page.read(file).notebook)
    return nbformat.writes(notebook).encode()


class Formulas(IPythonRenderer):
    """LaTeX becomes MathML, which a browser draws with no script."""

    def inline_math(self, body: str, display: str = "inline") -> str:
        try:
            return convert(body, display=display)
        except Exception:  # the converter's errors have no common base
            warn(f"The formula {body!r} could not be drawn, so it shows as it was typed.")
            return self.codespan(body)

    def block_math(self, body: str) -> str:
        return self.inline_math(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(f"\\begin{{{name}}}{body}\\end{{{name}}}")


def _demonstration() -> Markup:
    """The front page's player: the weather table, with two values unknown."""
    X, y = lk.load("weather-nominal")
    X.loc[11, "outlook"] = X.loc[4, "humidity"] = None
    return embed(storyboard(lk.trace(lk.CN4("fraction", ordered=True), X, y)))

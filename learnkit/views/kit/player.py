"""A storyboard as a player that needs no kernel and no network: a page, or a part of one."""

import json
import re
import zlib
from base64 import b64encode
from collections.abc import Iterator, Sequence
from html import unescape
from itertools import zip_longest

from markupsafe import Markup

from learnkit.core import progress
from learnkit.views.kit.markup import el, join, script, stylesheet
from learnkit.views.kit.pieces import heading, note, stack
from learnkit.views.kit.registry import Storyboard
from learnkit.views.kit.stills import still

MAX_BYTES = 5_000_000  # of the whole file
# These two bound the time to save. They count steps and clicks together.
MAX_FRAMES = 2_500
MAX_DRAWN = 150_000_000  # characters of HTML

CUT = re.compile(r"(?=<(?:div|tr|svg|g|details)\b)")
CLICK = re.compile(r'data-click="([^"]*)"')
QUESTION = "?"  # the pick under which a step's question is kept
SCRIPT = el("script", Markup(script("player")), type="module")
NO_SCRIPT = (
    "This is a still picture, because scripts are off. In JupyterLab, press Trust HTML above. "
    "Or download the file, and open it in a browser."
)
PAGE_STYLE = """
:root { color-scheme: light dark }
body { max-width: 1040px; margin: 8px auto; padding: 0 10px; background: Canvas }
body:has(.lk-player) { --lk-room: calc(100dvh - 48px) }
html:has(.lk-sheet-bar) { scroll-padding-bottom: 120px }
header { margin-bottom: 6px }"""


class Reel:
    """Frames, compressed as they come. Frames share most of their parts, so each is kept once."""

    def __init__(self, room: int, most_frames: int) -> None:
        self.room = room  # in bytes, before base64
        self.most_frames = most_frames
        self.parts: dict[str, int] = {}
        self.packer = zlib.compressobj(9)
        self.packed = bytearray()
        self.frames = self.drawn = 0

    def add(
        self, at: int, pick: str, html: str, *, needed: bool = False, lasts: bool = False
    ) -> bool:
        """Keep a frame, unless the reel is full and the player can do without it.

        A pick that `lasts`, such as a fold, is carried to this step from the step before.
        """
        fresh: dict[str, int] = {}
        numbers = [
            self.parts[part]
            if part in self.parts
            else fresh.setdefault(part, len(self.parts) + len(fresh))
            for part in CUT.split(html)
        ]
        line = json.dumps([at, pick, list(fresh), numbers, lasts], separators=(",", ":")) + "\n"
        packer = self.packer.copy()
        more = packer.compress(line.encode()) + packer.flush(zlib.Z_SYNC_FLUSH)
        full = self.frames >= self.most_frames or self.drawn > MAX_DRAWN
        full = full or len(self.packed) + len(more) > self.room
        if full and not needed:
            return False
        self.packer, self.frames = packer, self.frames + 1
        self.drawn += len(html)
        self.packed += more
        self.parts |= fresh
        return True

    def text(self) -> str:
        """All the frames, for the page to unpack."""
        return b64encode(self.packed + self.packer.flush()).decode()


def player(board: Storyboard, step: int | None = None, ask: bool = False) -> Markup:
    """The page of one player."""

    def whole(main: Markup, remark: str) -> Markup:
        about = f"predicting the column {board.trace.table.target}. {remark}".removesuffix(". ")
        return page(board.title, el("header.lk", heading(board.title, about)), main, SCRIPT)

    room = MAX_BYTES - len(whole(Markup(), "").encode())
    return whole(*_record("main", board, step, ask, room, MAX_FRAMES))


def embed(
    board: Storyboard,
    max_bytes: int = 1_500_000,
    step: int | None = None,
    ask: bool = False,
    max_frames: int = MAX_FRAMES,
) -> Markup:
    """A player to put within a page. The page needs `player_assets` once."""
    element, remark = _record("div", board, step, ask, max_bytes, max_frames)
    return join(element, el("div.lk", note(remark)) if remark else None)


def player_assets() -> Markup:
    """The stylesheet, and the script that starts every player of a page."""
    return join(el("style", Markup(stylesheet())), SCRIPT)


def _record(
    tag: str, board: Storyboard, step: int | None, ask: bool, max_bytes: int, max_frames: int
) -> tuple[Markup, str]:
    """A player's element, and a remark on what it lacks. Clicks get the room that steps leave."""
    start, last, stops = board.opening(step, ask), len(board) - 1, board.all_stops()
    shown = board.cover(None if step is None else start, ask)
    fallback = still(stack(note(NO_SCRIPT), shown))
    # The settings list each step at most three times, in 8 bytes. The rest of them take under 500.
    room = max_bytes - len(fallback.encode()) - 24 * len(board) - 500
    reel, asks = Reel(room * 3 // 4, max_frames), set(board.asks())
    clicks: dict[int, list[tuple[int, str]]] = {}
    questions: list[int] = []

    with progress.watch("Saving the player"):

        def add(at: int, pick: str = "") -> bool:
            progress.tell(f"{reel.frames:,} frames")
            html = str(board.asking(at) if pick == QUESTION else board.frame(at, pick))
            needed = not pick and at in (0, start, last)
            lasts = bool(board.keep(pick))
            if not reel.add(at, pick, html, needed=needed, lasts=lasts):
                return False
            if pick == QUESTION:
                questions.append(at)
            elif not pick:
                clicks[at] = _clicks(board, at, html)
            elif lasts:  # the player must also hold the click that undoes it
                undo = {click for click in _clicks(board, at, html) if not board.keep(click[1])}
                return all(add(*click) for click in sorted(undo - set(clicks[at])))
            return True

        order = list(dict.fromkeys([0, last, start, *_spread(stops), *_spread(range(last))]))
        frames = [(at, "") for at in order] + [(at, QUESTION) for at in order if at in asks]
        if ask:  # each question comes right after its step, once the needed steps are in
            frames[3:] = sorted(frames[3:], key=lambda frame: order.index(frame[0]))
        complete = all(add(*frame) for frame in frames)
        wanted = (click for turn in zip_longest(*clicks.values()) for click in turn if click)
        complete = complete and all(add(*click) for click in wanted)

    settings = {"stops": stops, "unit": board.unit, "step": start, "asking": ask}
    settings |= {"held": sorted(clicks), "asks": sorted(questions), "reel": reel.text()}
    settings["big"] = board.big and start in stops
    element = el(f"{tag}.lk-player", fallback, data_settings=json.dumps(settings))
    lacks = "answers only some of the clicks"
    if len(clicks) < len(board):
        lacks = f"holds {len(clicks):,} of {len(board):,} steps"
    return element, "" if complete else f"To stay small, this player {lacks}."


def _clicks(board: Storyboard, at: int, html: str) -> list[tuple[int, str]]:
    """The picks that a frame offers, the most wanted first."""
    picks = dict.fromkeys(map(unescape, CLICK.findall(html)))
    offered = [(at, pick) for pick in picks if pick and not pick.startswith("step:")]
    return sorted(offered, key=lambda click: -board.priority(*click))


def page(title: str, *body: Markup | None) -> Markup:
    """A whole HTML page with the stylesheet, light or dark as the reader's system is."""
    head = el(
        "head",
        el("meta", charset="utf-8"),
        el("meta", name="viewport", content="width=device-width, initial-scale=1"),
        el("title", title),
        el("style", Markup(stylesheet() + PAGE_STYLE)),
    )
    return Markup("<!doctype html>\n") + el("html", head, el("body", body), lang="en")


def _spread(items: Sequence[int]) -> Iterator[int]:
    """The items, coarse before fine, so that stopping early leaves an even sample."""
    stride = 1 << len(items).bit_length()
    while stride := stride // 2:
        yield from items[::stride]

"""Make the pictures in docs/images from the real saved player: an animation, and two stills."""

import io
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from PIL import Image
from playwright.sync_api import Page, sync_playwright

import learnkit as lk

IMAGES = Path(__file__).resolve().parent.parent / "docs" / "images"
# The table of lesson 8.
PATIENTS = pd.DataFrame(
    {
        "fever": ["no" if n in (4, 5, 8, 11, 12, 14) else "yes" for n in range(15)],
        "cough": ["wet" if n in (2, 3, 5, 8, 9, 12, 13) else "dry" for n in range(15)],
        "swab": 7 * ["positive"] + 2 * ["negative"] + 6 * [None],
    }
)
DIAGNOSIS = pd.Series(7 * ["flu"] + 8 * ["cold"], name="illness")
FRAME, REST = 60, 1700  # milliseconds: between two frames of a move, and after the move
# Each frame is taken with the page's animations held at one moment, so a slow machine drops none.
HOLD = """() => {
    window.held = document.getAnimations();
    held.forEach((animation) => animation.pause());
    return Math.max(0, ...held.map((animation) => animation.effect.getComputedTiming().endTime));
}"""
STEP = f"() => (document.querySelector('[data-go=next]').click(), ({HOLD})())"
SEEK = "(time) => held.forEach((animation) => (animation.currentTime = time))"


def open_saved(page: Page, thing: object, **options: object) -> None:
    with tempfile.TemporaryDirectory() as folder:
        page.goto(lk.save_html(thing, Path(folder, "page.html"), **options).as_uri())
        page.wait_for_selector("main:not(.lk-player), [data-step]")


def photograph(page: Page) -> Image.Image:
    return Image.open(io.BytesIO(page.locator("main").screenshot())).convert("RGB")


def film(page: Page) -> Iterator[tuple[Image.Image, int]]:
    """Each frame of a player's run, with the milliseconds for which it is shown."""
    yield photograph(page), 2 * REST
    while page.locator("[data-go=next]").is_enabled():
        for time in range(FRAME, int(page.evaluate(STEP)), FRAME):
            page.evaluate(SEEK, time)
            yield photograph(page), FRAME
        page.evaluate("held.forEach((animation) => animation.finish())")
        yield photograph(page), REST


def save_animation(frames: list[tuple[Image.Image, int]], path: Path) -> None:
    """One palette for all the frames, so that only what moves is stored again."""
    images, times = zip(*frames, strict=True)
    palette = images[-1].quantize(255, kmeans=1)
    first, *rest = (image.quantize(palette=palette, dither=Image.Dither.NONE) for image in images)
    first.save(path, save_all=True, append_images=rest, duration=times, loop=0, optimize=True)


def main() -> None:
    X, y = lk.load("weather-nominal")
    X.loc[11, "outlook"] = None
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-lcd-text"]
        )
        page = browser.new_page(viewport={"width": 980, "height": 570})
        open_saved(page, lk.trace(lk.CN4("fraction", ordered=True), X, y))
        save_animation(list(film(page)), IMAGES / "covering.gif")

        page.emulate_media(reduced_motion="reduce")
        clinic = lk.trace(lk.MetaCombiner(folds=3), PATIENTS, DIAGNOSIS)
        open_saved(page, clinic, step=-1, case={"fever": "yes", "cough": "dry", "swab": None})
        photograph(page).save(IMAGES / "meta-objects.png", optimize=True)

        X, y = lk.load("penguins")
        penguin = {**X[y == "Gentoo"].iloc[0], "flipper_length_mm": None}
        open_saved(page, lk.CN4(prune=True).fit(X, y).explain(penguin))
        photograph(page).save(IMAGES / "explanation.png", optimize=True)
    for image in sorted(IMAGES.iterdir()):
        print(f"{image.name}: {image.stat().st_size // 1000} kB")


if __name__ == "__main__":
    main()

"""The screens that an interactive must suit, and how to measure and photograph it on them.

with JupyterLab() as lab:
    lab.run("import learnkit as lk", "lk.show(lk.trace(lk.CN4(), *lk.load('labor')), step=5)")
    assert faults(lab.output(1), "laptop") == []
    print(survey(lab, "/tmp/covering", cell=1))  # /tmp/covering-laptop-light.png, and so on
"""

from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple


class Screen(NamedTuple):
    width: int
    height: int
    least_text: int  # pixels
    small: bool = False  # the stage may scroll below the controls
    full: bool = False


SCREENS = {
    "laptop": Screen(1366, 660, 11),
    "zoomed": Screen(911, 440, 11, small=True),
    "phone": Screen(390, 700, 11, small=True),  # for saved pages
    "projector": Screen(1280, 720, 16, full=True),
    "large projector": Screen(1920, 1080, 16, full=True),
}
IN_JUPYTER = [name for name in SCREENS if name != "phone"]
MEASURE = (Path(__file__).parent / "screen_faults.js").read_text(encoding="utf-8")
# The picture is at rest once its box is the same in several frames and nothing is animated.
AT_REST = """async (host, scroll) => {
    for (let same = 0, before; same < 4; ) {
        await new Promise(requestAnimationFrame);
        if (scroll) host.scrollIntoView({block: "start"});
        const now = JSON.stringify(host.getBoundingClientRect());
        const moving = host.getAnimations({subtree: true}).some((a) => a instanceof CSSTransition);
        [same, before] = [now === before && !moving ? same + 1 : 0, now];
    }
}"""


@contextmanager
def on_screen(output, name):
    """Put the interactive within a locator on a screen, and give its outermost element."""
    screen, page, host = SCREENS[name], output.page, output.locator(".lk").first
    window = page.viewport_size
    page.set_viewport_size({"width": screen.width, "height": screen.height})
    try:
        host.evaluate(AT_REST, True)
        if screen.full:
            host.get_by_role("button", name="full screen").first.click()
            page.wait_for_function("document.fullscreenElement")
            host.evaluate(AT_REST)
        yield host
    finally:
        page.evaluate("document.fullscreenElement && document.exitFullscreen()")
        page.set_viewport_size(window)


def measure(host, name):
    """What breaks the promise for this screen, in words, as the interactive now stands on it.

    Nothing is scrolled first, so a step or a click that moves the page is found.
    """
    host.evaluate(AT_REST)
    return host.evaluate(MEASURE, SCREENS[name]._asdict())


def faults(output, name):
    """What breaks the promise for one screen. `output` is `lab.output(cell)` or a player's main."""
    with on_screen(output, name) as host:
        return measure(host, name)


def survey(lab, stem, cell=-1, screens=("laptop", "zoomed", "projector"), themes=("light",)):
    """Save STEM-SCREEN-THEME.png for each screen and theme, and give each screen's faults."""
    found = {}
    for theme in themes:
        lab.theme(theme)
        for name in screens:
            with on_screen(lab.output(cell), name) as host:
                found[name] = measure(host, name)
                lab.page.mouse.move(0, 0)
                lab.page.screenshot(path=f"{stem}-{name}-{theme}.png", animations="disabled")
    return found

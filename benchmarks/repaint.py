"""Time from key press to repaint in real JupyterLab, on horse-colic. The target is 60 ms."""

import statistics
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))
from jupyter_harness import JupyterLab  # noqa: E402

TARGET = 60  # milliseconds, for the median
PAUSE = 100  # milliseconds between two steps, in which Python draws the next frame
FEWEST = 20  # steps for a median; a short trace is walked several times
STEPPERS = {
    "covering": "lk.CN4()",
    "covering with Fraction": "lk.CN4('fraction', prune=True)",
    "tree": "lk.DecisionTree()",
    "meta-objects": "lk.MetaCombiner(progress=False)",
}

# The clock runs in the page, from the key's own time stamp until the new frame has been painted.
WATCH = """output => {
    window.repainted = new Promise((resolve) => {
        let pressed;
        const noted = (event) => (pressed = event.timeStamp);
        window.addEventListener("keydown", noted, {capture: true, once: true});
        const observer = new MutationObserver(() => {
            observer.disconnect();
            requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - pressed)));
        });
        observer.observe(output, {subtree: true, attributeFilter: ["data-step"]});
    });
}"""


def repaints(lab: JupyterLab, stride: str) -> list[float]:
    """The milliseconds that each move of the stepper takes, from its first step to its last."""
    output, times = lab.output(0), []
    output.locator(f"[data-stride={stride}]").click()
    lab.page.keyboard.press("Home")
    output.locator('[data-step="0"]').wait_for()
    while output.locator("[data-go=next]").is_enabled():
        # A person waits for a move to end. This skips to its end, and looks for a moment.
        output.evaluate("e => e.getAnimations({subtree: true}).forEach((a) => a.finish())")
        lab.page.wait_for_timeout(PAUSE)
        output.evaluate(WATCH)
        lab.page.keyboard.press("ArrowRight")
        times.append(lab.page.evaluate("window.repainted"))
    return times


def main() -> int:
    medians = []
    with JupyterLab() as lab:
        for name, learner in STEPPERS.items():
            lab.run(f"import learnkit as lk; lk.show(lk.trace({learner}, *lk.load('horse-colic')))")
            for stride in ("small", "big"):
                times: list[float] = []
                while len(times) < FEWEST:
                    times += repaints(lab, stride)
                medians.append(statistics.median(times))
                slow = statistics.quantiles(times, n=10, method="inclusive")[-1]
                moves = f"{name}, {len(times)} {stride} steps"
                print(f"{moves}: median {medians[-1]:.0f} ms, 90% in {slow:.0f} ms", flush=True)
    return 0 if max(medians) <= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())

"""Seconds of CPU to save the player of a combiner's trace, and milliseconds to draw a frame."""

from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import learnkit as lk
from learnkit import views

X, y = lk.load("horse-colic")
for name, table in {
    "60 rows, 3 columns": (X.iloc[:60, 2:5], y[:60]),
    "horse-colic": (X, y),
}.items():
    trace = lk.trace(lk.MetaCombiner(progress=False), *table)
    board, frames = views.storyboard(trace), []
    for at in range(len(board)):
        start = process_time()
        board.frame(at)
        frames.append(1000 * (process_time() - start))
    start = process_time()
    with TemporaryDirectory() as folder:
        lk.save_html(trace, Path(folder) / "player.html")
    print(f"{name}: saved in {process_time() - start:.1f} s.", end=" ")
    print(f"Frames: median {sorted(frames)[len(frames) // 2]:.0f} ms, most {max(frames):.0f} ms")

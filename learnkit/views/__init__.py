"""Pure functions from a step, a model or a result to HTML and SVG."""

from learnkit.core.arithmetic import fixed
from learnkit.views.kit.asking import StepQuestion
from learnkit.views.kit.axes import Axes
from learnkit.views.kit.examples import examples
from learnkit.views.kit.markup import el, join, moving, percent, short, stylesheet, svg
from learnkit.views.kit.palette import chip, colour, glyph, legend, mark
from learnkit.views.kit.pieces import (
    UNKNOWN,
    badge,
    class_counts,
    columns,
    count_bar,
    data_table,
    disclosure,
    frame_table,
    heading,
    meter,
    muted,
    narration,
    note,
    panel,
    pseudocode,
    scene,
    stack,
    table_row,
    value_text,
)
from learnkit.views.kit.registry import Storyboard, storyboard, storyboard_of, view
from learnkit.views.kit.stills import still

# isort: split
# Importing these registers their views. They come last, so they may use the names above.
from learnkit.views import assessing, combiner, explanations, rules, studies, trees  # noqa: F401
from learnkit.views.kit import user_table  # noqa: F401

__all__ = [
    "UNKNOWN", "Axes", "StepQuestion", "Storyboard", "badge", "chip", "class_counts", "colour",
    "columns", "count_bar", "data_table", "disclosure", "el", "examples", "fixed", "frame_table",
    "glyph", "heading", "join", "legend", "mark", "meter", "moving", "muted", "narration", "note",
    "panel", "percent", "pseudocode", "scene", "short", "stack", "still", "storyboard",
    "storyboard_of", "stylesheet", "svg", "table_row", "value_text", "view",
]  # fmt: skip

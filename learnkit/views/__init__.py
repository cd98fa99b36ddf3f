"""Pure functions from a step, a model or a result to HTML and SVG."""

from learnkit.views.axes import Axes
from learnkit.views.examples import examples
from learnkit.views.markup import el, fixed, join, percent, short, stylesheet, svg
from learnkit.views.palette import chip, colour, glyph, legend, mark
from learnkit.views.pieces import (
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
    stack,
    table_row,
    value_text,
)
from learnkit.views.registry import Storyboard, storyboard, storyboard_of, view
from learnkit.views.stills import still

# isort: split
# Importing these registers their views. They come last, so they may use the names above.
from learnkit.views import covering, meta_objects, studies, tables, trees  # noqa: F401

__all__ = [
    "UNKNOWN", "Axes", "Storyboard", "badge", "chip", "class_counts", "colour", "columns",
    "count_bar", "data_table", "disclosure", "el", "examples", "fixed", "frame_table", "glyph",
    "heading", "join", "legend", "mark", "meter", "muted", "narration", "note", "panel",
    "percent", "pseudocode", "short", "stack", "still", "storyboard", "storyboard_of",
    "stylesheet", "svg", "table_row", "value_text", "view",
]  # fmt: skip

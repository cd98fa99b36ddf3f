"""Pure functions from a step, a model or a result to HTML and SVG."""

# ruff: noqa: F401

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
from learnkit.views import assessing, combiner, explanations, rules, studies, trees
from learnkit.views.kit import user_table

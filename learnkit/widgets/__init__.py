"""State and controls for the interactives. The drawing is in learnkit.views."""

# ruff: noqa: F401

from learnkit.widgets.frame import Frame, Viewer
from learnkit.widgets.lab import Lab
from learnkit.widgets.stepper import Stepper

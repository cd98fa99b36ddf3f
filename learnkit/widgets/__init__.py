"""State and controls for the interactives. The drawing is in learnkit.views."""

from learnkit.widgets.frame import Frame, Viewer
from learnkit.widgets.lab import Lab
from learnkit.widgets.stepper import Stepper

__all__ = ["Frame", "Lab", "Stepper", "Viewer"]

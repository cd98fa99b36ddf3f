"""Pictures of how good a model is."""

from learnkit.views.assessing import page  # noqa: F401

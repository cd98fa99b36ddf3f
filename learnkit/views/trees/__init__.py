"""Pictures of decision trees."""

from learnkit.views.trees import fitted, growth  # noqa: F401

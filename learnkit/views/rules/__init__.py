"""Pictures of rules, and of the covering that finds them."""

from learnkit.views.rules import covering_board  # noqa: F401

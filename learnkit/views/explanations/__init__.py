"""The picture of an explained prediction."""

from learnkit.views.explanations import trying  # noqa: F401

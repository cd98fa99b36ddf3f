"""The picture of an explained prediction."""

from learnkit.views.explanations import picture  # noqa: F401

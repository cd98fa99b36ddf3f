"""The picture of an explained prediction."""

from learnkit.views.explanations import case  # noqa: F401

"""The one import that points up: a model or a result shows itself in a notebook, or in a plot."""

from types import ModuleType


def still(thing: object) -> str:
    """Its picture as HTML."""
    return str(views().still(thing))


def views() -> ModuleType:
    """The views load only when a picture is asked for, so a script never pays for them."""
    import learnkit.views

    return learnkit.views

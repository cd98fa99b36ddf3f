"""The widget under every picture: it shows a frame of HTML and reports clicks."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from anywidget import AnyWidget
from markupsafe import Markup
from traitlets import Bool, Float, Unicode, observe

from learnkit import views
from learnkit.core.messages import DataWarning
from learnkit.views.kit.markup import script
from learnkit.widgets import outputs

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
STALE = "The picture below is out of date. Change a control to draw it again."


def bundle(widget: Any, frame: AnyWidget) -> Any:
    """What a cell's output holds: the live widget, and a still for readers with no kernel."""
    outputs.shown(widget)
    live = {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}
    still = str(views.still(widget.poster()))
    data = {"text/plain": repr(widget), "text/html": still, WIDGET_VIEW: live}
    _, metadata = AnyWidget._repr_mimebundle_(frame) or ({}, {})  # Colab needs it to load a Frame
    return (data, metadata) if metadata else data


class Frame(AnyWidget):
    """Shows `html`, and calls `on_click` with the `data-click` value of a clicked element."""

    _esm = script()
    _css = views.stylesheet()

    html = Unicode().tag(sync=True)
    message = Unicode().tag(sync=True)  # HTML above the frame: an error or warnings
    stale = Bool().tag(sync=True)  # whether the frame lags behind the controls
    busy = Unicode().tag(sync=True)
    progress = Float(None, allow_none=True).tag(sync=True)

    def __init__(self, on_click: Callable[[str], None] | None = None, **traits: Any) -> None:
        super().__init__(**traits)
        self._on_click, self._guarded = on_click, False
        self.on_msg(self._receive)

    def _receive(self, _: Any, content: dict[str, Any], buffers: Any) -> None:
        if "ping" in content:  # the page asks whether Python is free
            self.send({})
        elif self._on_click and "click" in content:
            with self.guard():
                self._on_click(str(content["click"]))

    @contextmanager
    def guard(self, busy: str = "") -> Iterator[None]:
        """Show a sign during some work, and then its error or warnings: Jupyter only logs them."""
        if self._guarded:  # the outer guard reports, and an error must end its work too
            self.busy = busy or self.busy
            yield
            return
        self.busy, self._guarded = busy, True
        said: dict[str, str] = {}
        try:
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always", DataWarning)
                yield
            said = {str(w.message): "lk-lit" for w in caught if w.category is DataWarning}
        except KeyboardInterrupt:
            said = {"You stopped the work.": "lk-lit"}
            raise
        except (ValueError, TypeError) as error:
            said = {str(error): "lk-bad"}
        except Exception as error:
            said = {f"{type(error).__name__}: {error}": "lk-bad"}
        finally:
            said |= {STALE: "lk-lit"} if self.stale else {}
            lines = [views.el("div.lk-message", text, cls=tone) for text, tone in said.items()]
            self.message = str(views.stack(lines)) if lines else ""
            self.busy, self.progress, self._guarded = "", None, False

    def poster(self) -> Markup:
        """The picture for a saved notebook."""
        line = views.note("To click on this picture, run the cells up to here.")
        return views.stack(Markup(self.html), line)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"

    def _repr_mimebundle_(self, **_: Any) -> Any:
        return bundle(self, self)


class Viewer(Frame):
    """The view of one thing, drawn again with whatever was clicked as its `pick`."""

    pick = Unicode()

    def __init__(self, thing: Any) -> None:
        self.thing = thing
        super().__init__(self._toggle, html=str(views.view(thing)))

    def _toggle(self, value: str) -> None:
        self.pick = "" if value == self.pick else value

    @observe("pick")
    def _redraw(self, _: Any) -> None:
        self.html = str(views.view(self.thing, self.pick))

    def __repr__(self) -> str:
        return f"<Picture of {type(self.thing).__name__}>"

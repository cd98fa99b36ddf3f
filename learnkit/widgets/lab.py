"""The base of every lab: stock controls above a frame."""

from collections.abc import Callable, Iterator
from typing import Any, ClassVar

from ipywidgets import Button, FloatSlider, HBox, IntSlider, Layout, ValueWidget, VBox, Widget
from markupsafe import Markup

from learnkit import views
from learnkit.widgets.frame import Frame, bundle


class Lab(VBox):
    """Subclass it, set up your state, call `super().__init__(*controls)` and write `draw`.

    A control is a stock widget, a box of them, or a list that makes a row. The frame is drawn
    again whenever a control's value changes or a marked element is clicked.
    """

    title: ClassVar[str] = "Lab"

    def __init__(self, *controls: Widget | list[Widget]) -> None:
        self.frame = Frame(lambda value: self.run(lambda: self.click(value)))
        self._running = self._behind = False  # it is behind if a control moved since it drew
        wrapping = {"flex_flow": "row wrap", "align_items": "center"}
        rows = [HBox(c, layout=Layout(**wrapping)) if isinstance(c, list) else c for c in controls]
        super().__init__([*rows, self.frame])
        self.add_class("lk").add_class("lk-lab")
        self.frame.html = str(self.draw())  # an error here belongs to the cell
        self.frame.on_msg(self._on_clicker)
        for control in _leaves(rows):
            if isinstance(control, ValueWidget):
                control.observe(self._on_change, "value")

    def draw(self) -> Markup:
        """The picture of the present state."""
        raise NotImplementedError

    def click(self, value: str) -> None:
        """Change the state after a click on the element with this `data-click` value."""

    def changed(self, control: Widget) -> None:
        """Change the state after a control got a new value."""

    def turn(self, by: int) -> None:
        """Answer a clicker's Page Down (1) or Page Up (-1): move the first slider or choice."""
        for control in _leaves(self.children):
            if isinstance(getattr(control, "index", None), int):
                control.index = min(max(control.index + by, 0), len(control.options) - 1)
                return
            if isinstance(control, IntSlider | FloatSlider):
                control.value += by * control.step
                return

    def poster(self) -> Markup:
        """The picture for a saved notebook."""
        title = views.heading(self.title, "run the cells up to here to use the controls")
        return views.stack(title, Markup(self.frame.html))

    def button(self, text: str, action: Callable[[], Any], busy: str = "Working…") -> Button:
        """A button that runs an action."""
        button = Button(description=text, layout=Layout(width="auto"))
        button.on_click(lambda _: self.run(action, busy))
        return button

    def run(self, action: Callable[[], Any] = lambda: None, busy: str = "Working…") -> None:
        """Act and then draw, once. An error is shown above the last good picture."""
        if self._running:  # the action set a control
            action()
            return
        self._running = True
        with self.frame.guard(busy):
            try:
                action()
                picture = str(self.draw())
                with self.frame.hold_sync():  # one message, and so one repaint
                    self.frame.html, self.frame.busy = picture, ""
                self._behind = False
            except KeyboardInterrupt:
                self._behind = True  # the action may have drawn a part of its work
                raise
            finally:
                self.frame.stale, self._running = self._behind, False

    def progress(self, done: int, total: int, text: str = "Working…") -> None:
        """Say how far the running action has come."""
        if self._running:
            self.frame.busy, self.frame.progress = text, done / max(total, 1)

    def _on_clicker(self, _: Any, content: dict[str, Any], buffers: Any) -> None:
        if "turn" in content:
            self.run(lambda: self.turn(int(content["turn"])))

    def _on_change(self, change: Any) -> None:
        self._behind |= isinstance(getattr(change.owner, "index", change.new), int | float)
        self.run(lambda: self.changed(change.owner))

    def __repr__(self) -> str:
        return f"<{self.title}>"

    def _repr_mimebundle_(self, **_: Any) -> Any:
        return bundle(self, self.frame)


def _leaves(widgets: Any) -> Iterator[Widget]:
    for widget in widgets:
        yield from _leaves(widget.children) if hasattr(widget, "children") else [widget]

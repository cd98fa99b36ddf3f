"""Tabs, switches and buttons that stand within a picture."""

from collections.abc import Iterable, Mapping
from typing import Any

from markupsafe import Markup

from learnkit.views.kit.markup import el


def action(text: Any, click: str) -> Markup:
    """A button."""
    return el("span.lk-action.lk-live", text, data_click=click)


def choice(look: str, labels: Mapping[str, Any], current: str, prefix: str) -> Markup:
    """One of a few, as "tabs" or as a "switch". A click reports the prefix and then the key."""
    options = (
        el(
            "span",
            label,
            cls="lk-current" if key == current else "lk-live",
            aria_pressed=str(key == current).lower(),
            data_click=f"{prefix}:{key}",
        )
        for key, label in labels.items()
    )
    return el(f"div.lk-{look}", options)


def tick(on: bool, name: str, click: str) -> Markup:
    """A box that switches something on or off."""
    state = {"role": "checkbox", "aria_checked": str(on).lower(), "aria_label": name}
    return el("span.lk-tickbox", "☑" if on else "☐", data_click=click, **state)


def copyable(text: str) -> Markup:
    """Code or rules, which one click selects."""
    return el("div.lk-code.lk-copy", text)


def doubts(texts: Iterable[str]) -> Markup | None:
    """Warnings that stay for as long as they hold."""
    lines = [el("div.lk-message.lk-lit", text) for text in texts]
    return el("div.lk-doubts.lk-scroll", lines) if lines else None

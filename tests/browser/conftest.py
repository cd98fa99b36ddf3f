"""The fixtures of the browser tests. Every test in this folder gets the `browser` marker."""

import os
from pathlib import Path

import pytest


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent == Path(__file__).parent:
            item.add_marker(pytest.mark.browser)


@pytest.fixture(scope="session")
def lab():
    """The one JupyterLab, in the one Chromium."""
    from jupyter_harness import CHROMIUM, JupyterLab

    if not CHROMIUM:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("The browser tests need `chromium` on PATH.")
    with JupyterLab() as running:
        yield running


@pytest.fixture
def offline_page(lab):
    """A blank page with no network, for saved HTML files. A script error fails the test."""
    context = lab.browser.new_context(offline=True, viewport={"width": 932, "height": 900})
    page, errors = context.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    context.close()
    assert not errors

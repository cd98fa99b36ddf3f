"""A real JupyterLab in a real Chromium, for the browser tests and for screenshots.

with JupyterLab() as lab:
    lab.run("import learnkit as lk", "lk.show(lk.load('labor')[0])")
    lab.screenshots("labor", cell=1)  # labor-light.png and labor-dark.png
"""

import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import nbformat
from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
SETTINGS = {
    "notebook-extension/tracker": {"windowingMode": "none"},
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "docmanager-extension/plugin": {"autosave": False},
    "cell-toolbar-extension/plugin": {"showToolbar": False},
}
NOTEBOOK = "window.jupyterapp.shell.currentWidget"
CURRENT = ".jp-NotebookPanel:not(.lm-mod-hidden)"


class JupyterLab:
    """One `learnkit lab` and one browser. `page` is Playwright's; `folder` is the kernel's folder.

    The window is a student's laptop, with the file browser open.
    """

    def __init__(self, width=1366, height=660, scale=1):
        self._window = {"viewport": {"width": width, "height": height}}
        self._window["device_scale_factor"] = scale
        self._opened, self._scratch, self._server = 0, False, None

    def __enter__(self):
        with ExitStack() as stack:
            self.home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            self.folder = self.home / "notebooks"
            playwright = stack.enter_context(sync_playwright())
            self.browser = playwright.chromium.launch(
                executable_path=CHROMIUM,
                ignore_default_args=["--hide-scrollbars"],  # they take room
            )
            stack.callback(self.browser.close)
            self.page = self.browser.new_page(**self._window)
            self.page.set_default_timeout(60_000)
            self.page.on("dialog", lambda dialog: dialog.accept())  # "leave this page?"
            stack.callback(self._stop)
            self.start()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def start(self, *command):
        """Stop any server, then start `learnkit lab`, or another module with its arguments."""
        self._stop()
        shutil.rmtree(self.home / "workspaces", ignore_errors=True)
        token = secrets.token_hex(16)
        self._server = self._serve(command or ("learnkit", "lab", self.folder, "--"), token)
        self._scratch = False
        self.page.goto(f"{self._address()}lab?token={token}")
        self._wait_for_page()

    def _stop(self):
        if self._server:
            self.page.goto("about:blank")
            self._server.terminate()
            self._server.wait()

    def reload(self):
        """Load the page again, and wait until the notebook that was open is back."""
        self.page.reload()
        self._wait_for_page()
        self.page.wait_for_selector(f"{CURRENT} .jp-Cell")

    def _wait_for_page(self):
        self.page.wait_for_function("window.jupyterapp?.restored.then(() => true)")
        self.page.wait_for_selector("#jupyterlab-splash", state="detached")

    def _serve(self, module, token):
        for name, values in SETTINGS.items():
            file = self.home / "settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(json.dumps(values))
        folders = {
            "JUPYTERLAB_SETTINGS_DIR": "settings",
            "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
            "JUPYTER_CONFIG_DIR": ".jupyter",
            "JUPYTER_DATA_DIR": "data",
            "JUPYTER_RUNTIME_DIR": "runtime",
            "IPYTHONDIR": "ipython",
        }
        env = os.environ | {name: str(self.home / folder) for name, folder in folders.items()}
        env["JUPYTER_TOKEN"] = token
        command = [sys.executable, "-m", *module, "--no-browser", "--allow-root"]
        command += ["--ip=127.0.0.1", "--port=0", "--LabApp.expose_app_in_browser=True"]
        command += ["--LabApp.extension_manager=readonly"]  # the default asks the network
        with (self.home / "log").open("w") as log:
            return subprocess.Popen(command, cwd=self.home, env=env, stdout=log, stderr=log)

    def _address(self):
        deadline = time.monotonic() + 120
        while self._server.poll() is None and time.monotonic() < deadline:
            for file in (self.home / "runtime").glob("jpserver-*.json"):
                if (text := file.read_text()).endswith("}"):
                    return json.loads(text)["url"]
            time.sleep(0.1)
        raise RuntimeError(f"JupyterLab did not start:\n{(self.home / 'log').read_text()}")

    def command(self, name, **arguments):
        """Run a JupyterLab command and wait for it."""
        script = "async ([name, args]) => { await window.jupyterapp.commands.execute(name, args) }"
        self.page.evaluate(script, [name, arguments])

    def run(self, *cells):
        """Run these cells in a new notebook. The kernel is kept, which spares its imports."""
        self.fill(*cells)
        self.run_all()

    def fill(self, *cells):
        """Open a notebook of these cells, and run none of them."""
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(c) for c in cells])
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        if self._scratch:
            script = f"""cells => {{
                const model = {NOTEBOOK}.content.model.sharedModel, old = model.cells.length;
                model.insertCells(old, cells.map(source => ({{cell_type: "code", source}})));
                model.deleteCellRange(0, old);
            }}"""
            self.page.evaluate(script, cells)
        else:
            self._open(nbformat.writes(notebook), kernel=True)
        self._scratch = True

    def open(self, path, run=True):
        """Open a copy of a notebook file in a new kernel, or with none and untrusted."""
        self._open(Path(path).read_text(encoding="utf-8"), kernel=run)
        self._scratch = False
        if run:
            self.run_all()

    def _open(self, text, kernel):
        self._opened += 1
        name = f"notebook-{self._opened}.ipynb"
        (self.folder / name).write_text(text, encoding="utf-8")
        self.visit(name, kernel)

    def visit(self, name, kernel=True):
        """Close any notebook, and open one of the folder itself."""
        self.page.evaluate("""async () => {
            for (const panel of [...jupyterapp.shell.widgets("main")]) {
                await panel.sessionContext?.shutdown();
                if (panel.sessionContext) panel.dispose();
            }
        }""")
        self._scratch = False
        if kernel:
            self.command("docmanager:open", path=name, factory="Notebook")
        else:
            preference = {"shouldStart": False, "shouldReuse": False}
            self.command("docmanager:open", path=name, kernelPreference=preference)
        self.page.wait_for_selector(f"{CURRENT} .jp-Cell")
        if kernel:
            self.page.wait_for_function(f"""() => {{
                const kernel = {NOTEBOOK}.sessionContext?.session?.kernel;
                return kernel?.connectionStatus === "connected" && kernel.status === "idle";
            }}""")

    def run_all(self):
        """Run the notebook that is open, and wait for its widgets."""
        self.command("notebook:run-all-cells")
        outputs = self.page.evaluate(
            f"{NOTEBOOK}.content.model.toJSON().cells.flatMap(cell => cell.outputs ?? [])"
        )
        for output in outputs:
            if output["output_type"] == "error":
                raise AssertionError("A cell failed:\n" + "\n".join(output["traceback"]))
        live = sum("widget-view" in "".join(output.get("data", ())) for output in outputs)
        drawn = f"{CURRENT} .jp-OutputArea-output:has(.lk-stage, .jupyter-widgets)"
        self.page.wait_for_function(
            "([drawn, live]) => document.querySelectorAll(drawn).length >= live", arg=[drawn, live]
        )

    def output(self, cell=-1):
        """A locator of a cell's last output. Cells count from 0; -1 is the last with an output."""
        cells = self.page.locator(f"{CURRENT} .jp-Cell")
        return (cells if cell == -1 else cells.nth(cell)).locator(".jp-OutputArea-output").last

    @contextmanager
    def answered(self):
        """Wait, after the block, until the kernel has dealt with a message from a widget."""
        self.page.evaluate(f"""() => {{
            const signal = {NOTEBOOK}.sessionContext.iopubMessage;
            window.answered = false;
            signal.connect(function heard(_, {{ parent_header, content }}) {{
                if (parent_header.msg_type !== "comm_msg") return;
                if (content.execution_state !== "idle") return;
                window.answered = true;
                signal.disconnect(heard);
            }});
        }}""")
        yield
        self.page.wait_for_function("window.answered")

    def theme(self, name):
        """Switch to "light" or "dark"."""
        full = f"JupyterLab {name.title()}"
        if self.page.evaluate("document.body.dataset.jpThemeName") != full:
            self.command("apputils:change-theme", theme=full)
            self.page.wait_for_selector(f'body[data-jp-theme-name="{full}"]', state="attached")
            self.page.wait_for_selector("#jupyterlab-splash", state="detached")

    def screenshot(self, path, cell=-1):
        """Save a picture of a cell's output, however tall it is."""
        output, window = self.output(cell), self.page.viewport_size
        height = int(output.bounding_box()["height"]) + 250
        self.page.set_viewport_size(window | {"height": max(height, window["height"])})
        self.page.mouse.move(0, 0)
        output.evaluate("element => element.scrollIntoView({block: 'center'})")
        output.screenshot(path=path, animations="disabled")
        self.page.set_viewport_size(window)

    def screenshots(self, stem, cell=-1):
        """Save STEM-dark.png and STEM-light.png."""
        for name in ("dark", "light"):
            self.theme(name)
            self.screenshot(f"{stem}-{name}.png", cell)

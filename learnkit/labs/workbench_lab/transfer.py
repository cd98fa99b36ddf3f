"""Files to and from the browser: an upload button that knows its limit, and downloads.

The stock FileUpload sends any file. One that the kernel's connection cannot carry vanishes with
no word, and so does every upload after it.
"""

from typing import Any, NamedTuple

from anywidget import AnyWidget
from ipywidgets import ValueWidget
from traitlets import Int, Unicode

MAX_UPLOAD_BYTES = 10_000_000  # Jupyter's socket takes messages of up to 10 MiB


class Sent(NamedTuple):
    """What the browser sent."""

    name: str
    data: bytes | None  # None if the file was too large to send

    def content(self) -> bytes:
        """The bytes, or the reason that there are none."""
        if self.data is None:
            raise ValueError(
                f"{self.name} is past the upload limit of {MAX_UPLOAD_BYTES / 1e6:g} MB. "
                "Drag it into JupyterLab's list of files, and give its path."
            )
        return self.data


class Upload(AnyWidget, ValueWidget):
    """Its `value` is the file that was last chosen."""

    _esm = """
    function render({ model, el }) {
      el.innerHTML = `<input type="file" hidden><button type="button" style="width: auto"
        class="jupyter-widgets jupyter-button widget-button"></button>`;
      const [input, button] = el.children;
      const name = () => (button.textContent = model.get("text"));
      model.on("change:text", name);
      name();
      button.onclick = () => input.click();
      input.onchange = async () => {
        const [file] = input.files;
        if (!file) return;
        const buffers = file.size <= model.get("limit") ? [await file.arrayBuffer()] : [];
        model.send({ name: file.name }, undefined, buffers);
        input.value = ""; // so that the same file can be chosen again
      };
    }
    function initialize({ model }) {
      model.on("msg:custom", ({ name }, buffers) => {
        const href = URL.createObjectURL(new Blob(buffers));
        Object.assign(document.createElement("a"), { href, download: name }).click();
        setTimeout(() => URL.revokeObjectURL(href), 60000);
      });
    }
    export default { initialize, render };
    """
    value: Sent | None
    limit = Int(MAX_UPLOAD_BYTES).tag(sync=True)
    text = Unicode().tag(sync=True)

    def __init__(self) -> None:
        super().__init__()
        self.on_msg(self._receive)

    def download(self, name: str, data: bytes) -> None:
        """Send a file the other way, for the browser to save."""
        self.send({"name": name}, [data])

    def _receive(self, _: Any, content: dict[str, Any], buffers: Any) -> None:
        self.value = Sent(str(content["name"]), bytes(buffers[0]) if buffers else None)

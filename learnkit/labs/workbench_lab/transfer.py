"""Files to and from the browser: an upload button that knows its limit, and downloads.

The stock FileUpload sends any file. One that the kernel's connection cannot carry vanishes with
no word, and so does every upload after it.
"""

from anywidget import AnyWidget
from ipywidgets import ValueWidget
from traitlets import Int, Unicode

MAX_UPLOAD_BYTES = 10_000_000  # Jupyter's socket takes messages of up to 10 MiB


class Upload(AnyWidget, ValueWidget):
    """Its `value` is the name and the bytes of the last file. One past the limit has no bytes."""

    _esm = """
    function render({ model, el }) {
      el.innerHTML = `<input type="file" hidden><button style="width: auto"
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
    value: tuple[str, bytes | None] | None
    limit = Int(MAX_UPLOAD_BYTES).tag(sync=True)
    text = Unicode().tag(sync=True)

    def __init__(self) -> None:
        super().__init__()
        self.on_msg(self._receive)

    def download(self, name: str, data: bytes) -> None:
        """Send a file the other way, for the browser to save."""
        self.send({"name": name}, [data])

    def _receive(self, _: object, content: dict[str, str], buffers: list[memoryview]) -> None:
        self.value = content["name"], bytes(buffers[0]) if buffers else None

// The keyboard, and a presenter's clicker.

const KEYS = { Home: "first", ArrowLeft: "back", " ": "play", ArrowRight: "next", End: "last" };

function handleKeys({ root, stage, model, send, click, signal }, go) {
  // What Tab has reached keeps its usual keys. After a click, the keys belong to the stepper.
  let tabbed = false;
  root.addEventListener("pointerdown", () => (tabbed = false));
  root.addEventListener("keyup", ({ key }) => (tabbed ||= key === "Tab"));

  // A clicker works anywhere in a lab. It cannot answer a question, so it shows the answer.
  function turn(by) {
    if (!go) send({ turn: by });
    else if (by > 0 && isOpen(model)) click("ask:show");
    else go(by > 0 ? "next" : "back");
  }

  function action({ key, target, shiftKey }) {
    const host = hostOf(root), by = { PageUp: -1, PageDown: 1 }[key];
    const turned = host.querySelector(".lk-stepper") ?? host.querySelector(".lk-frame") ?? (go && root);
    if (by) return root === turned && host.contains(target) && (() => turn(by));
    if (!root.contains(target) || target.matches("select")) return;
    const targets = targetsIn(stage), at = targets.indexOf(target), move = { ArrowUp: -1, ArrowDown: 1 }[key];
    const scrolls = key.startsWith("Arrow") && target.matches(".lk-scroll, .lk-stack, .lk-stage");
    if (tabbed && (scrolls || (key === " " && target.matches("button, summary")))) return;
    if (move && targets.length) return () => targets.at(at < 0 ? 0 : (at + move) % targets.length).focus();
    const picks = key === "Enter" || (key === " " && (tabbed || !go || isPosed(model)));
    if (at >= 0 && picks && !shiftKey) return () => click(target.dataset.click);
    return go && KEYS[key] && (() => go(KEYS[key], model.get("big") !== shiftKey));
  }

  addEventListener("keydown", (event) => {
    const { key, target } = event, plain = !(event.ctrlKey || event.metaKey || event.altKey);
    // JupyterLab still gets Ctrl+S and its kin, and the keys that leave the picture or run the cell.
    if (root.contains(target)) {
      target.toggleAttribute("data-lm-suppress-shortcuts", plain);
      if (key === "Escape" || (key === "Enter" && event.shiftKey)) root.closest(".jp-Cell")?.focus();
    }
    const act = plain && action(event);
    if (!act) return;
    event.preventDefault();
    event.stopPropagation();
    act();
  }, { capture: true, signal });
}

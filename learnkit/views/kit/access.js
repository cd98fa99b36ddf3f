// Other ways to what a mouse can click: Tab, a screen reader, and a list to pick from.

const targetsIn = (stage) => all(stage, "[data-click]").filter((target) => !target.closest("[hidden]"));

function markTargets(stage) {
  for (const stale of all(stage, "[tabindex]:not([data-click], .lk-scroll, .lk-stack)")) {
    stale.removeAttribute("tabindex");
    if (stale.role === "button") stale.role = null;
  }
  for (const target of all(stage, "[data-click]:not(tr, td, button, [role])")) target.role = "button";
  // Among many targets, Tab visits one in each panel, and ↑ ↓ reach the rest.
  const targets = targetsIn(stage), boxes = [stage, ...all(stage, ".lk-scroll, .lk-columns > .lk-stack")];
  const firsts = boxes.map((box) => box.querySelector("[data-click]"));
  for (const target of targets) target.tabIndex = targets.length <= 40 || firsts.includes(target) ? 0 : -1;
  // A drawing that has a reading is read from that, and not from its labels.
  for (const text of all(stage, "svg:has(+ .lk-unseen) text")) text.ariaHidden = !text.closest("[data-click]");
  boxes.forEach((box, n) => {
    if ((box.scrollHeight > box.clientHeight && !firsts[n]) || box.scrollWidth > box.clientWidth) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
  });
}

// The large way to a small mark.
function offerTargets(list, stage, click) {
  const nameOf = (target) =>
    target.ariaLabel || target.querySelector(":scope > title")?.textContent || target.title || target.innerText || target.textContent;
  list.addEventListener("focus", () => list.replaceChildren(
    new Option("pick from a list", ""),
    ...targetsIn(stage).map((target) => new Option(nameOf(target).slice(0, 90), target.dataset.click)),
  ));
  list.addEventListener("change", () => click(list.value));
}

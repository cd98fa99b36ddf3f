// Fitting a picture to its screen: the room that it has, and what must be in view.

const all = (root, selector) => [...root.querySelectorAll(selector)];
const parse = (html) => Object.assign(document.createElement("template"), { innerHTML: html }).content;
const hostOf = (root) => root.closest(".lk-lab") ?? root; // a lab is fitted with its controls

// An element's place and size, before full screen magnifies them.
function boxOf(element) {
  const { x, y, width, height } = element.getBoundingClientRect(), zoom = element.currentCSSZoom ?? 1;
  return new DOMRect(...[x, y, width, height].map((n) => n / zoom));
}

// Keep the sizes in the stylesheet true, and call `resized` after each change.
function fit(root, stage, resized, signal) {
  let view; // the notebook's
  function measure() {
    if (!root.offsetHeight) return;
    const host = hostOf(root), zoom = Math.max(1, Math.min(innerWidth / 960, innerHeight / 540));
    if (!view && (view = host.closest(".jp-WindowedPanel-outer, .jp-Notebook"))) observer.observe(view);
    const room = document.fullscreenElement === host ? innerHeight / zoom : view?.clientHeight;
    host.style.setProperty("--lk-zoom", zoom);
    host.style.setProperty("--lk-room", room ? `${Math.max(room - 14, 260)}px` : "");
    resized();
  }
  const observer = new ResizeObserver(() => requestAnimationFrame(measure));
  observer.observe(stage);
  signal.addEventListener("abort", () => observer.disconnect());
}

// Scroll a box as little as will show an element, below its scroll-margin.
function scrollToShow(box, element) {
  const inner = boxOf(element), outer = boxOf(box);
  const cover = parseFloat(getComputedStyle(element).scrollMarginTop);
  const shift = (start, end, room) => Math.min(start - 4, Math.max(end - room + 4, 0));
  box.scrollTop += shift(inner.top - outer.top - cover, inner.bottom - outer.top, box.clientHeight);
  if (inner.width < outer.width)
    box.scrollLeft += shift(inner.left - outer.left, inner.right - outer.left + 24, box.clientWidth);
}

// A panel stays where the student has scrolled it, until it has something else to show.
function revealWithin(box) {
  const targets = all(box, "[data-reveal]").filter((target) => target.closest(".lk-scroll") === box);
  const title = box.parentElement.querySelector(":scope > * > .lk-panel-title")?.textContent;
  const now = [box.offsetWidth, box.offsetHeight, ...targets.map((target) => target.innerHTML)].join();
  if (box.shownTitle !== title) box.scrollTo(0, 0);
  else if (box.shown === now) return;
  [box.shownTitle, box.shown] = [title, now];
  for (const target of targets) scrollToShow(box, target);
}

// The main drawing is shown last, so nothing scrolls it away. The page never moves.
function reveal(stage) {
  const panels = stage.querySelector(".lk-main") && stage.querySelector(".lk-panel:not(.lk-main, .lk-main *)");
  stage.classList.toggle("lk-pinned", !!panels && stage.offsetWidth < 800);
  const cover = (stage.querySelector(".lk-narration")?.offsetHeight ?? -4) + 4;
  stage.style = `--lk-cover: ${cover}px; --lk-view: ${stage.clientHeight - cover}px`;
  for (const main of all(stage, "[data-main]")) main.style.setProperty("--lk-view", `${main.clientHeight}px`);
  all(stage, ".lk-scroll:not([hidden])").forEach(revealWithin);
  for (const part of [...all(stage, ".lk-focus"), ...all(stage, ".lk-main")]) scrollToShow(stage, part);
}

function dragToPan(stage) {
  let dragged = 0;
  stage.addEventListener("pointermove", ({ target, pointerType, buttons, movementX, movementY }) => {
    if (pointerType !== "mouse" || buttons !== 1) return (dragged = 0);
    target.closest("svg")?.closest(".lk-scroll")?.scrollBy(-movementX, -movementY);
    dragged += Math.hypot(movementX, movementY);
  });
  stage.addEventListener("click", (event) => {
    if (dragged > 12) event.stopPropagation(); // the end of a drag picks nothing
    dragged = 0;
  }, true);
}

// Fitting a picture to its screen: the room that it has, full screen, and what must be in view.

const DESIGN = { width: 960, height: 540 }; // what full screen magnifies; 12 px become 16 at 720p
const NOTEBOOK_VIEW = ".jp-WindowedPanel-outer, .jp-Notebook";

// What is fitted and presented as one: a lab with its controls, or else the frame alone.
const hostOf = (root) => root.closest(".lk-lab") ?? root;

// Keep the sizes in the stylesheet true, and call `resized` after each change.
function fit(root, stage, resized, signal) {
  function measure() {
    if (!root.offsetHeight) return; // it is not on the page yet
    const host = hostOf(root), view = host.closest(NOTEBOOK_VIEW);
    const zoom = Math.max(1, Math.min(innerWidth / DESIGN.width, innerHeight / DESIGN.height));
    const room = document.fullscreenElement === host ? innerHeight / zoom : view?.clientHeight;
    if (view && !watched.has(view)) watch(view);
    host.style.setProperty("--lk-zoom", zoom);
    host.style.setProperty("--lk-room", room ? `${Math.max(room - 14, 260)}px` : "");
    resized();
  }
  const watched = new Set(), observer = new ResizeObserver(() => requestAnimationFrame(measure));
  const watch = (element) => watched.add(element) && observer.observe(element);
  watch(stage);
  signal.addEventListener("abort", () => observer.disconnect());
}

function toggleFullScreen(root) {
  if (document.fullscreenElement) document.exitFullscreen();
  else hostOf(root).requestFullscreen();
  root.focus({ preventScroll: true }); // so that a presenter's clicker works at once
}

// Scroll a box as little as will show an element, below whatever its scroll-margin says covers it.
function scrollToShow(box, element) {
  const inner = element.getBoundingClientRect(), outer = box.getBoundingClientRect();
  const zoom = box.currentCSSZoom ?? 1, cover = parseFloat(getComputedStyle(element).scrollMarginTop);
  const shift = (start, end, from, room) =>
    Math.min((start - from) / zoom - 4, Math.max((end - from) / zoom - room + 4, 0));
  box.scrollTop += shift(inner.top, inner.bottom, outer.top + cover * zoom, box.clientHeight - cover);
  if (inner.width < outer.width)
    box.scrollLeft += shift(inner.left, inner.right + 24 * zoom, outer.left, box.clientWidth);
}

// A panel stays where the student has scrolled it, until it has something else to show.
const revealed = new WeakMap();

function revealWithin(box) {
  const targets = [...box.querySelectorAll("[data-reveal]")].filter((t) => t.closest(".lk-scroll") === box);
  const title = box.parentElement.querySelector(":scope > * > .lk-panel-title")?.textContent;
  const outer = box.getBoundingClientRect(), zoom = box.currentCSSZoom ?? 1;
  const places = targets.map((target) => {
    const { left, top } = target.getBoundingClientRect();
    return [(left - outer.left) / zoom + box.scrollLeft, (top - outer.top) / zoom + box.scrollTop];
  });
  const now = [...places.flat().map(Math.round), box.clientWidth, box.clientHeight].join();
  const before = revealed.get(box);
  revealed.set(box, { title, now });
  if (before && before.title !== title) box.scrollTo(0, 0);
  else if (before?.now === now) return;
  for (const target of targets) scrollToShow(box, target);
}

// Mark the panel of the main drawing and what lies around it, for a narrow screen to pin it.
function pin(stage, main) {
  const pinned = main?.closest(".lk-panel, .lk-scene");
  for (const box of stage.querySelectorAll("[data-pin]"))
    if (!box.contains(pinned)) delete box.dataset.pin;
  for (let box = pinned; box && box !== stage; box = box.parentElement)
    box.dataset.pin = box === pinned ? "main" : "around";
  const others = [...stage.querySelectorAll(".lk-panel")].some((panel) => !pinned?.contains(panel));
  stage.classList.toggle("lk-pinned", !!pinned && others);
}

// Scroll each panel to its [data-reveal] elements, and the stage to the panel in focus. The page
// around the picture never moves.
function reveal(stage) {
  const main = stage.querySelector("[data-main]"), narration = stage.querySelector(".lk-narration");
  pin(stage, main);
  const sticks = narration && getComputedStyle(narration).position === "sticky";
  const cover = sticks ? narration.offsetHeight + 4 : 0;
  if (stage.scrollHeight > stage.clientHeight || stage.style.length)
    stage.style = `--lk-cover: ${cover}px; --lk-view: ${stage.clientHeight - cover}px`;
  main?.style.setProperty("--lk-view", `${main.clientHeight}px`);
  stage.querySelectorAll(".lk-scroll").forEach(revealWithin);
  for (const part of [".lk-focus", "[data-pin=main]"].map((name) => stage.querySelector(name)))
    if (part) scrollToShow(stage, part);
}

// A mouse can drag a drawing that is larger than its panel. A finger does so by itself.
function dragToPan(stage) {
  let dragged = 0;
  stage.addEventListener("pointerdown", () => (dragged = 0));
  stage.addEventListener("pointermove", (event) => {
    const box = event.target.closest("svg")?.closest(".lk-scroll, .lk-stage");
    if (!box || event.pointerType !== "mouse" || event.buttons !== 1) return;
    const zoom = box.currentCSSZoom ?? 1;
    box.scrollBy(-event.movementX / zoom, -event.movementY / zoom);
    dragged += Math.hypot(event.movementX, event.movementY);
  });
  stage.addEventListener("click", (event) => {
    if (dragged > 12) event.stopPropagation(); // the end of a drag picks nothing
    dragged = 0;
  }, { capture: true });
}

// Shows a frame of HTML and reports clicks on its [data-click] elements. If the model has
// stops, it adds a stepper's controls. The notebook widget and the offline player both run this.

// Each child under its data-key or, without one, under its place among those that have none.
function byKey(nodes, keysFrom = nodes) {
  let place = 0;
  return new Map([...keysFrom].map((node, i) => [node.dataset?.key ?? place++, nodes[i]]));
}

// Turn the live tree, drawn from `before`, into `after`. Only what differs is touched, so focus and
// scrolling stay put, and an element whose transform changes is seen to move.
function morph(live, before, after) {
  const olds = byKey(before.childNodes), lives = byKey(live.childNodes, before.childNodes);
  const news = byKey(after.childNodes), changed = [];
  for (const [key, node] of lives)
    if (news.get(key)?.nodeName !== node.nodeName) lives.delete(key) && node.remove();
  let next = live.firstChild, reordered = false;
  for (const [key, node] of news) {
    const here = lives.get(key);
    if (here === next) next = here.nextSibling;
    else {
      live.insertBefore(here ?? node.cloneNode(true), next);
      reordered ||= !!here;
    }
    if (here && !olds.get(key).isEqualNode(node)) changed.push([here, olds.get(key), node]);
  }
  if (reordered) live.getBoundingClientRect(); // a transition needs a style to start from
  for (const [here, was, node] of changed) {
    if (node.nodeType !== Node.ELEMENT_NODE) {
      here.data = node.data;
      continue;
    }
    for (const name of was.getAttributeNames())
      if (!node.hasAttribute(name)) here.removeAttribute(name);
    for (const { name, value } of node.attributes)
      if (was.getAttribute(name) !== value) here.setAttribute(name, value);
    morph(here, was, node);
  }
}

// A token may also change its parent. Note where each stands, and return the function that lets
// every token which has turned up elsewhere fly there.
function takeOff(stage) {
  const tokens = () => [...stage.querySelectorAll(".lk-token[data-key]")];
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return () => {};
  const old = new Set(tokens());
  const places = new Map([...old].reverse().map((t) => [t.dataset.key, t.getBoundingClientRect()]));
  return () => {
    const arrivals = tokens().filter((token) => !old.has(token) && places.has(token.dataset.key));
    const boxes = arrivals.map((token) => token.getBoundingClientRect());
    arrivals.forEach((token, n) => {
      const from = places.get(token.dataset.key), zoom = stage.currentCSSZoom ?? 1;
      const shift = `${(from.x - boxes[n].x) / zoom}px ${(from.y - boxes[n].y) / zoom}px`;
      const delay = (400 * n) / Math.max(arrivals.length, 5);
      token.animate({ translate: [shift, "0 0"] }, { duration: 800, delay, easing: "ease-in-out", fill: "backwards" });
    });
  };
}

// A scene's details open one at a time, with no help from Python, and stay open between steps.
function showDetails(stage, opened) {
  for (const button of stage.querySelectorAll("[data-opens]"))
    button.ariaExpanded = button.dataset.opens === opened;
  for (const detail of stage.querySelectorAll("[data-detail]"))
    detail.classList.toggle("lk-open", detail.dataset.detail === opened);
}

function showFrames({ root, stage, model, listen, signal }) {
  let drawn = document.createDocumentFragment(), opened;
  const settle = () => (showDetails(stage, opened), reveal(stage), markTargets(stage));
  stage.addEventListener("click", ({ target }) => {
    const name = target.dataset.opens;
    if (!name) return;
    opened = name === opened ? undefined : name;
    settle();
  });
  listen(["html", "answers"], () => {
    const fresh = document.createElement("template");
    const focused = stage.contains(document.activeElement);
    fresh.innerHTML = model.get("html");
    markAnswer(fresh.content, model);
    const land = takeOff(stage);
    morph(stage, drawn, fresh.content);
    drawn = fresh.content;
    settle();
    land();
    if (focused && !document.activeElement.matches(".lk-stage :is([data-click], button, summary)"))
      root.focus({ preventScroll: true });
  });
  fit(root, stage, settle, signal);
  dragToPan(stage);
}

// Returns the function to call after an action that Python should answer.
function showSigns({ root, stage, model, listen, signal }) {
  const said = root.querySelector(".lk-said"), busy = root.querySelector(".lk-busy");
  listen(["message"], () => {
    said.innerHTML = model.get("message") ?? "";
    said.hidden = !said.innerHTML;
  });
  let timer, waiting = false;
  function update() {
    const text = model.get("busy") || (waiting && "Waiting for Python, which is busy…");
    stage.classList.toggle("lk-stale", !!model.get("stale") || (waiting && !model.get("busy")));
    busy.hidden = !text;
    busy.firstChild.textContent = text || "";
    if (model.get("progress") == null) busy.lastChild.removeAttribute("value");
    else busy.lastChild.value = model.get("progress");
  }
  listen(["stale", "busy", "progress"], update);
  if (!model.widget_manager) return () => {};

  // If no picture follows an action soon, send a ping. Python takes messages in order, so it
  // answers once it has dealt with the action, and with any cells that were ahead of it.
  function expectPicture() {
    clearTimeout(timer);
    timer = setTimeout(() => {
      model.send({ ping: true });
      timer = setTimeout(() => ((waiting = true), update()), 300);
    }, 400);
  }
  const answered = () => (clearTimeout(timer), (waiting = false), update());
  listen(["html", "busy"], answered);
  model.on("msg:custom", answered);
  for (const type of ["pointerdown", "click", "keydown", "change"])
    addEventListener(type, ({ target }) => {
      const control = target.closest?.(".jupyter-widgets:not(.lk-widget, .lk-lab)");
      if (control && root.closest(".lk-lab")?.contains(control) && !root.contains(target)) expectPicture();
    }, { capture: true, signal });
  return expectPicture;
}

// Say so while no Python stands behind the picture. Returns the function that tells.
function watchKernel({ root, model, signal }, el) {
  const sign = root.querySelector(".lk-no-kernel"), manager = model.widget_manager;
  const kernel = manager?.kernel?.statusChanged && manager.kernel; // JupyterLab and Notebook have it
  let ended = false;
  const onStatus = (_, status) => (ended ||= /restarting|dead/.test(status));
  kernel?.statusChanged.connect(onStatus);
  signal.addEventListener("abort", () => kernel?.statusChanged.disconnect(onStatus));

  function alive() {
    const lost = kernel && (manager.kernel !== kernel || kernel.connectionStatus !== "connected");
    const gone = ended || !!lost || el.classList.contains("jupyter-widgets-disconnected");
    sign.hidden = !gone;
    hostOf(root).classList.toggle("lk-cut-off", gone);
    for (const row of hostOf(root).querySelectorAll(":scope > .jupyter-widgets:not(.lk-widget)"))
      row.inert = gone;
    return !gone;
  }
  const timer = manager && setInterval(alive, 1000);
  signal.addEventListener("abort", () => clearInterval(timer));
  return alive;
}

// One element may stand for a row of equal marks, and lists their values in data-across.
function valueAt(marked, x) {
  const { left, width } = marked.getBoundingClientRect(), values = marked.dataset.across?.split(" ");
  return values?.[Math.floor(((x - left) / width) * values.length)] ?? marked.dataset.click;
}

function render({ model, el }) {
  const root = document.createElement("div");
  root.className = "lk lk-frame mathjax_ignore";
  root.innerHTML = `<div class="lk-controls"></div><div class="lk-said" role="alert" hidden></div>
    <div class="lk-no-kernel lk-message lk-lit" role="status" hidden>Python is not running for this
      picture. Run the cells up to here to bring it to life.</div>
    <div class="lk-stage"></div>
    <div class="lk-busy" role="status" hidden><span></span><progress></progress></div>`;
  root.tabIndex = -1;
  el.classList.add("lk-widget");
  el.append(root);

  const life = new AbortController(), signal = life.signal, [bar, , , stage] = root.children;
  function listen(names, handler) {
    for (const name of names) {
      model.on(`change:${name}`, handler);
      signal.addEventListener("abort", () => model.off(`change:${name}`, handler));
    }
    handler();
  }
  const alive = watchKernel({ root, model, signal }, el);
  const send = (message) => alive() && (expectPicture(), model.send(message));
  function set(changes) {
    if (!alive()) return;
    if ("step" in changes) expectPicture();
    for (const [name, value] of Object.entries(changes)) model.set(name, value);
    model.save_changes();
  }
  function click(value) {
    if (takeAnswer?.(value)) return;
    if (go && value.startsWith("step:")) go(+value.slice(5));
    else send({ click: value });
  }
  const frame = { root, bar, stage, model, listen, set, send, click, signal };

  showFrames(frame);
  const expectPicture = showSigns(frame);
  addTools(frame);
  const go = model.get("stops") ? addStepping(frame) : null;
  const takeAnswer = model.get("asks")?.length ? addAsking(frame, go) : null;
  handleKeys(frame, go);
  stage.addEventListener("click", ({ target, clientX }) => {
    const marked = target.closest("[data-click]")
      ?? target.closest("[data-choice]")?.querySelector("[data-click]"); // all of a choice's row
    if (marked) click(valueAt(marked, clientX));
  });
  return () => life.abort();
}

export default { render };

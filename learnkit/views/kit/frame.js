// Shows a frame of HTML and reports clicks on it, in a notebook and in the offline player alike.

function showFrames({ root, stage, model, listen, signal }) {
  let drawn = new DocumentFragment(), shown, opened;
  function settle() {
    for (const button of all(stage, "[data-opens]")) button.ariaExpanded = button.dataset.opens === opened;
    for (const detail of all(stage, "[data-detail]")) detail.hidden = detail.dataset.detail !== opened;
    reveal(stage);
    markTargets(stage);
  }
  stage.addEventListener("click", ({ target: { dataset: { opens } } }) => {
    if (!opens) return;
    opened = opens !== opened && opens;
    settle();
  });
  function show(html) {
    const fresh = parse((shown = html)), focused = stage.contains(document.activeElement);
    markAnswer(fresh, model);
    flying(stage, () => (morph(stage, drawn, fresh), settle()));
    drawn = fresh;
    if (focused && !document.activeElement.matches("[data-click], button, summary"))
      root.focus({ preventScroll: true });
  }
  listen(["html"], () => model.get("html") === shown || show(model.get("html")));
  model.on("change:answers", () => show(model.get("html")));
  // The frame of the next step has come already, and the frame that we have may be due again.
  model.on("change:step", () => {
    const at = model.get("step"), html = model.get("ahead")?.[at] ?? model.get("html");
    if (!model.get("asking") && html !== shown && html.startsWith(`<div data-step="${at}"`)) show(html);
  });
  fit(root, stage, settle, signal);
}

// Returns the function to call after an action that Python should answer.
function showSigns({ root, stage, model, listen, signal }) {
  const [said, busy] = all(root, ".lk-said, .lk-busy"), [words, progress] = busy.children;
  let timer;
  function update(waiting) {
    clearTimeout(timer);
    said.innerHTML = model.get("message") ?? "";
    words.textContent = model.get("busy") || waiting;
    busy.hidden = !words.textContent;
    stage.classList.toggle("lk-stale", !!(waiting || model.get("stale")));
    if (model.get("progress") == null) progress.removeAttribute("value");
    else progress.value = model.get("progress");
  }
  listen(["html", "message", "stale", "busy", "progress"], () => update());
  model.on("msg:custom", () => update());

  // Python takes messages in order, so it answers a ping once it has dealt with the action.
  function expectAnswer() {
    clearTimeout(timer);
    if (!model.widget_manager) return;
    timer = setTimeout(() => {
      model.send({ ping: true });
      timer = setTimeout(update, 300, "Waiting for Python…");
    }, 400);
  }
  for (const type of ["pointerdown", "click", "keydown", "change"])
    addEventListener(type, ({ target }) => {
      if (hostOf(root).contains(target) && !root.contains(target)) expectAnswer(); // a lab's control
    }, { capture: true, signal });
  return expectAnswer;
}

// Say so while no Python stands behind the picture. Returns the function that tells.
function watchKernel({ el, root, model, signal }) {
  const manager = model.widget_manager, kernel = manager?.kernel?.statusChanged && manager.kernel;
  let ended = false;
  const onStatus = (_, status) => (ended ||= /restarting|dead/.test(status));
  function alive() {
    const lost = kernel && (manager.kernel !== kernel || kernel.connectionStatus !== "connected");
    const gone = ended || !!lost || el.matches(".jupyter-widgets-disconnected");
    root.querySelector(".lk-no-kernel").hidden = !gone;
    for (const row of all(hostOf(root), ":scope > .jupyter-widgets:not(.lk-widget)")) row.inert = gone;
    return !gone;
  }
  const timer = manager && setInterval(alive, 1000);
  kernel?.statusChanged.connect(onStatus);
  signal.addEventListener("abort", () => (clearInterval(timer), kernel?.statusChanged.disconnect(onStatus)));
  return alive;
}

function render({ model, el }) {
  el.classList.add("lk-widget");
  el.append(parse(`<div class="lk lk-frame mathjax_ignore" tabindex="-1">
    <div class="lk-controls"></div><div class="lk-said" role="alert"></div>
    <div class="lk-no-kernel lk-message lk-lit" role="status" hidden>Python is not running. Run the cells up to here.</div>
    <div class="lk-stage"></div>
    <div class="lk-busy" role="status"><span></span><progress></progress></div></div>`));
  const root = el.lastChild, [bar, , , stage] = root.children;
  const life = new AbortController(), signal = life.signal;
  function listen(names, handler) {
    for (const name of names) model.on(`change:${name}`, handler);
    handler();
  }
  const send = (message) => alive() && (expectAnswer(), model.send(message));
  function set(changes) {
    if (!alive()) return;
    if ("step" in changes) expectAnswer();
    for (const name in changes) model.set(name, changes[name]);
    model.save_changes();
  }
  function click(value) {
    if (takeAnswer?.(value)) return;
    if (go && value.startsWith("step:")) go(+value.slice(5));
    else send({ click: value });
  }
  const frame = { el, root, bar, stage, model, listen, set, send, click, signal };

  const alive = watchKernel(frame), expectAnswer = showSigns(frame);
  showFrames(frame);
  addTools(frame);
  const go = model.get("stops") && addStepping(frame);
  const takeAnswer = model.get("asks")?.length ? addAsking(frame, go) : null;
  handleKeys(frame, go);
  dragToPan(stage);
  stage.addEventListener("click", ({ target }) => {
    const marked = target.closest("[data-click]") ?? target.closest("[data-choice]")?.querySelector("[data-click]");
    if (marked) click(marked.dataset.click);
  });
  return () => life.abort();
}

export default { render };

// The buttons above a picture: the tools that every frame has, and a stepper's controls.

const ICONS = {
  first: "M2 2v10M12 2 5 7l7 5z",
  back: "M9 2 4 7l5 5",
  play: "M3 2v10l9-5z",
  pause: "M4 2v10M10 2v10",
  next: "M5 2l5 5-5 5",
  last: "M12 2v10M2 2l7 5-7 5z",
  list: "M1 3h12M1 7h12M1 11h12",
  full: "M1 5V1h4M9 1h4v4M13 9v4H9M5 13H1V9",
};

const icon = (name) => `<svg viewBox="0 0 14 14" aria-hidden="true"><path d="${ICONS[name]}"/></svg>`;
const button = (face, attributes) => `<button class="lk-button" ${attributes}>${face}</button>`;
const buttons = (name, ...html) => parse(`<div class="lk-buttons ${name}">${html.join("")}</div>`);

function addTools({ root, bar, stage, listen, click }) {
  const picker = `<label class="lk-button" title="pick from a list">${icon("list")}<select aria-label="pick from a list"></select></label>`;
  bar.append(buttons("lk-tools", picker, button(icon("full"), `title="full screen"`)));
  const [list, full] = all(bar, "select, button");
  offerTargets(list, stage, (value) => (root.focus({ preventScroll: true }), click(value)));
  full.hidden = !document.fullscreenEnabled;
  full.addEventListener("click", () => {
    document.fullscreenElement ? document.exitFullscreen() : hostOf(root).requestFullscreen();
    root.focus({ preventScroll: true }); // so that a clicker works at once
  });
  listen(["html", "answers"], () => (list.disabled = !targetsIn(stage).length));
}

// Returns the function that moves the stepper: by the name of a button, or to a step's number.
function addStepping({ root, bar, model, listen, set, signal }) {
  const stops = model.get("stops"), last = stops.at(-1);
  const moves = Object.entries(KEYS).map(([key, name]) =>
    button(icon(name), `data-go="${name}" aria-label="${name}" title="${key.trim() || "Space"}"`));
  const strides = Object.entries({ small: "small steps", big: `whole ${model.get("unit")}s` })
    .map(([size, words]) => button(words, `data-stride="${size}"`));
  bar.prepend(
    buttons("", ...moves),
    buttons("lk-strides", ...strides),
    parse(`<input type="range" max="${last}" aria-label="step"><span class="lk-counter"></span>`),
  );
  root.classList.add("lk-stepper");
  const [first, back, play, next, end, small, big, slider, counter] = all(bar, "button, input, span");
  let timer;

  function moveTo(to, playing = false) {
    const at = model.get("step"), held = model.get("held"); // a player may lack some steps
    if (held) to = to > at ? held.find((step) => step >= to) : held.findLast((step) => step <= to);
    const posed = questionBefore(model, at, to) ?? -1;
    set({ step: posed < 0 ? to : posed, posed, playing: playing && posed < 0 && to < last });
    update(); // a slider that was dragged past a question goes back to it
  }

  function go(where, big = model.get("big"), playing = false) {
    const at = model.get("step");
    if (where === "play" && model.get("playing")) return set({ playing: false });
    if (where === "play") return moveTo(at < last || isPosed(model) ? at : 0, true);
    const back = big ? stops.findLast((stop) => stop < at) ?? 0 : Math.max(at - 1, 0);
    const next = big ? stops.find((stop) => stop > at) ?? last : Math.min(at + 1, last);
    moveTo({ first: 0, back, next: isPosed(model) ? at : next, last }[where] ?? where, playing);
  }

  // A tick waits for its frame, so a busy kernel builds no backlog, and two views move one step.
  function schedule() {
    clearTimeout(timer);
    const at = model.get("step");
    const tick = () => model.get("playing") && model.get("step") === at && go("next", undefined, true);
    if (model.get("playing")) timer = setTimeout(tick, model.get("interval"));
  }

  function update() {
    const at = (slider.value = model.get("step"));
    counter.textContent = `step ${at} of ${last}`;
    play.ariaLabel = model.get("playing") ? "pause" : "play";
    play.querySelector("path").setAttribute("d", ICONS[play.ariaLabel]);
    first.ariaDisabled = back.ariaDisabled = !at;
    next.ariaDisabled = end.ariaDisabled = isPosed(model) ? isOpen(model) : at === last;
    small.ariaPressed = !model.get("big");
    big.ariaPressed = model.get("big");
  }

  play.classList.add("lk-primary");
  slider.addEventListener("input", () => moveTo(+slider.value));
  bar.addEventListener("click", ({ target }) => {
    const { go: where, stride } = target.closest("button")?.dataset ?? {};
    if (where) go(where);
    if (stride) set({ big: stride === "big" });
  });
  listen(["step", "playing", "big", "posed", "answers"], update);
  listen(["html", "playing"], schedule);
  signal.addEventListener("abort", () => clearTimeout(timer));
  return go;
}

// The offline player: a stand-in for the kernel, which looks frames up instead of drawing them.

async function unpack(reel) {
  const bytes = Uint8Array.from(atob(reel), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const parts = [], frames = {};
  for (const line of (await new Response(stream).text()).trimEnd().split("\n")) {
    const [at, pick, fresh, numbers, lasts] = JSON.parse(line);
    parts.push(...fresh);
    frames[[at, pick]] = { numbers, lasts };
  }
  return { parts, frames };
}

async function play(el) {
  const { reel, ...settings } = JSON.parse(el.dataset.settings);
  const { parts, frames } = await unpack(reel), events = new EventTarget(), changed = new Set();
  const state = { ...settings, pick: "", posed: -1, answers: {}, playing: false, interval: 1500 };
  const toggled = (click) => (click === state.pick ? "" : click);
  const kept = (click) => frames[click.startsWith("step:") ? [click.slice(5), ""] : [state.step, toggled(click)]];

  function html() {
    const posed = state.posed === state.step, page = document.createElement("template");
    page.innerHTML = frames[[state.step, posed ? "?" : state.pick]].numbers.map((n) => parts[n]).join("");
    for (const marked of all(page.content, "[data-click]"))
      if (!posed && !kept(marked.dataset.click)) delete marked.dataset.click;
    return page.innerHTML;
  }

  const model = {
    get: (name) => state[name],
    set(name, value) {
      if (state[name] !== value) changed.add(name);
      state[name] = value;
    },
    save_changes() {
      if (changed.has("step") && !frames[[state.step, state.pick]]?.lasts) state.pick = "";
      model.set("html", html());
      for (const name of changed) changed.delete(name) && events.dispatchEvent(new Event(`change:${name}`));
    },
    send({ click }) {
      model.set("playing", false);
      model.set("pick", toggled(click));
      model.save_changes();
    },
    on: (name, handler) => events.addEventListener(name, handler),
  };

  state.html = html();
  el.replaceChildren();
  render({ model, el });
  if (el.matches("main")) el.firstChild.focus();
}

// A page may hold many players. Each is unpacked when the reader comes near it.
const near = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    if (!isIntersecting) continue;
    near.unobserve(target);
    play(target);
  }
}, { rootMargin: "100%" });
all(document, ".lk-player").forEach((el) => near.observe(el));

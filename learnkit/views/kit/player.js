// The offline player: a stand-in for the kernel, which looks frames up instead of drawing them.

async function unpack(reel) {
  const bytes = Uint8Array.from(atob(reel), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const parts = [], frames = new Map(), lasting = new Set();
  for (const line of (await new Response(stream).text()).trimEnd().split("\n")) {
    const [at, pick, fresh, gaps, lasts] = JSON.parse(line);
    for (const part of fresh) parts.push(part);
    frames.set(`${at} ${pick}`, gaps);
    if (lasts) lasting.add(`${at} ${pick}`);
  }
  return { parts, frames, lasting };
}

async function play(el) {
  const { reel, ...settings } = JSON.parse(el.dataset.settings);
  delete el.dataset.settings;
  const { parts, frames, lasting } = await unpack(reel);
  const events = new EventTarget(), changed = new Set();
  const state = { ...settings, pick: "", posed: -1, answers: {}, playing: false, interval: 1500 };
  const kept = (at, pick = "") => frames.has(`${at} ${pick}`);
  const toggled = (click) => (click === state.pick ? "" : click); // a second click lets go

  function html() {
    let number = 0;
    const fresh = document.createElement("template"), posed = state.posed === state.step;
    const gaps = frames.get(`${state.step} ${posed ? "?" : state.pick}`);
    fresh.innerHTML = gaps.map((gap) => parts[(number += gap)]).join("");
    for (const marked of posed ? [] : fresh.content.querySelectorAll("[data-click]")) {
      const { click, across } = marked.dataset;
      if (across) marked.dataset.across = across.replace(/\S+/g, (v) => (kept(state.step, v) ? v : click));
      if (!(click.startsWith("step:") ? kept(+click.slice(5)) : kept(state.step, toggled(click))))
        delete marked.dataset.click;
    }
    return fresh.innerHTML;
  }

  const model = {
    get: (name) => state[name],
    set(name, value) {
      if (state[name] !== value) changed.add(name);
      state[name] = value;
    },
    save_changes() {
      if (changed.has("step") && !lasting.has(`${state.step} ${state.pick}`)) state.pick = "";
      if (["step", "pick", "posed"].some((name) => changed.has(name))) model.set("html", html());
      for (const name of changed)
        changed.delete(name) && events.dispatchEvent(new Event(`change:${name}`));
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
  if (el.matches("main")) el.firstElementChild.focus(); // it is the whole page
}

// A page may hold many players. Each is unpacked when the reader comes near it.
const near = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    near.unobserve(target);
    play(target);
  }
}, { rootMargin: "100%" });
document.querySelectorAll(".lk-player").forEach((el) => near.observe(el));

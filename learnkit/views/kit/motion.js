// From one frame to the next: elements keep their identity, so the browser can move them.

// Each child under its data-key or, without one, under its place among those that have none.
function byKey(nodes, keysFrom = nodes) {
  let place = 0;
  return new Map([...keysFrom].map((node, i) => [node.dataset?.key ?? place++, nodes[i]]));
}

// Turn the live tree, drawn from `before`, into `after`. Only what differs is touched.
function morph(live, before, after) {
  const olds = byKey(before.childNodes), news = byKey(after.childNodes);
  const lives = byKey(live.childNodes, before.childNodes);
  for (const [key, node] of lives)
    if (news.get(key)?.nodeName !== node.nodeName) lives.delete(key) && node.remove();
  let next = live.firstChild;
  for (const [key, node] of news) {
    const here = lives.get(key), was = olds.get(key);
    if (here === next) next = here.nextSibling;
    else {
      live.insertBefore(here ?? node.cloneNode(true), next);
      here?.getAnimations?.(); // so that a transition has a style to start from
    }
    if (!here || was.isEqualNode(node)) continue;
    if (!node.attributes) {
      here.data = node.data;
      continue;
    }
    for (const { name } of was.attributes) if (!node.hasAttribute(name)) here.removeAttribute(name);
    for (const { name, value } of node.attributes)
      if (was.getAttribute(name) !== value) here.setAttribute(name, value);
    morph(here, was, node);
  }
}

// A token may also change its parent. It then flies from where its key stood before the change.
function flying(stage, change) {
  const tokens = () => all(stage, ".lk-token[data-key]"), old = new Set(tokens());
  const places = new Map(tokens().reverse().map((token) => [token.dataset.key, boxOf(token)]));
  change();
  if (matchMedia("(prefers-reduced-motion)").matches) return;
  const arrivals = tokens().filter((token) => !old.has(token) && places.has(token.dataset.key));
  arrivals.map(boxOf).forEach((to, n) => {
    const from = places.get(arrivals[n].dataset.key), delay = (400 * n) / (arrivals.length + 3);
    const translate = [`${from.x - to.x}px ${from.y - to.y}px`, "0 0"];
    arrivals[n].animate({ translate }, { duration: 800, delay, easing: "ease-in-out", fill: "backwards" });
  });
}

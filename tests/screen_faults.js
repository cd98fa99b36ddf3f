// What is wrong with an interactive on a screen, in words. See screens.py.
(host, screen) => {
  const faults = new Set(), box = (element) => element.getBoundingClientRect();
  const shown = (element) => element.checkVisibility({ visibilityProperty: true }) && !element.closest(".lk-unseen");
  const all = (selector) => [...host.querySelectorAll(selector)].filter(shown);
  const words = (element) => `"${(element.ariaLabel ?? element.textContent).trim().slice(0, 30)}"`;
  const within = (inner, outer) => inner.top > outer.top - 2 && inner.bottom < outer.bottom + 2
    && inner.left > outer.left - 2 && inner.right < outer.right + 2;
  const notebook = !screen.full && host.closest(".jp-WindowedPanel-outer");
  const view = notebook ? box(notebook) : new DOMRect(0, 0, innerWidth, innerHeight);

  if (!within(box(host), view))
    faults.add(`it is ${Math.round(box(host).width)} × ${Math.round(box(host).height)} in a view of ${view.width} × ${view.height}`);
  if (screen.full && box(all(".lk-stage").at(-1)).bottom < 0.95 * innerHeight)
    faults.add("it does not fill the screen");

  for (const control of all(".lk-controls .lk-button, .lk-controls input, .jupyter-button, .widget-inline-hbox")) {
    if (!within(box(control), box(host))) faults.add(`the control ${words(control)} is out of view`);
    if (Math.min(box(control).width, box(control).height) < 23.5) faults.add(`the control ${words(control)} is under 24 px`);
  }

  for (const outer of [host, ...all(".lk-stage, .lk-columns > .lk-stack")]) {
    const [down, across] = [outer.scrollHeight - outer.clientHeight, outer.scrollWidth - outer.clientWidth];
    if (!screen.small && down > 2) faults.add(`${down} px are hidden outside any panel, below ${words(outer)}`);
    if (across > 2) faults.add(`${across} px are hidden outside any panel, right of ${words(outer)}`);
  }
  for (const body of all(".lk-panel > .lk-scroll:not(.lk-panel-foot)"))
    if (body.clientHeight < Math.min(body.scrollHeight - 2, 36))
      faults.add(`the panel ${words(body.previousSibling)} has only ${body.clientHeight} px`);

  // How much of an element's height is seen, within all that clips it and below the narration.
  function seen(element) {
    let { top, bottom } = box(element);
    for (let above = element.parentElement; above !== host.parentElement; above = above.parentElement) {
      const { overflowY, display } = getComputedStyle(above);
      if (overflowY === "visible" || display === "contents") continue;
      [top, bottom] = [Math.max(top, box(above).top), Math.min(bottom, box(above).bottom)];
    }
    const sentence = element.closest(".lk-stage").querySelector(".lk-narration");
    if (sentence?.compareDocumentPosition(element) === Node.DOCUMENT_POSITION_FOLLOWING) top = Math.max(top, box(sentence).bottom);
    return Math.max(Math.min(bottom, view.bottom) - Math.max(top, view.top), 0);
  }
  for (const part of all(".lk-narration, .lk-scene-foot, .lk-detail, .lk-reply"))
    if (seen(part) < Math.min(box(part).height - 3, 60)) faults.add(`${words(part)} is out of view`);
  for (const part of all(".lk-focus"))
    if (seen(part) < Math.min(box(part).height - 3, 60)) faults.add(`the answer ${words(part)} is out of view`);

  const mains = all("[data-main]");
  if (mains.length !== 1) faults.add(`${mains.length} drawings carry data-main`);
  for (const main of mains) {
    if (seen(main) < box(main).height - 3 || seen(main) < Math.min(main.scrollHeight - 3, 80))
      faults.add(`only ${Math.round(seen(main))} px of the drawing's ${Math.round(box(main).height)} are in view`);
    const changed = all("[data-main] [data-reveal]");
    if (changed.length && !changed.some((part) => seen(part) >= Math.min(box(part).height - 3, 40)))
      faults.add(`what changed is out of view: ${words(changed[0])}`);
  }

  const small = new Map(), texts = document.createTreeWalker(host, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const element = texts.currentNode.parentElement;
    if (!texts.currentNode.data.trim() || element.closest("title, option, style") || !shown(element)) continue;
    const drawing = element.closest("svg"), matrix = drawing && element.getCTM();
    const scale = drawing ? Math.hypot(matrix.a, matrix.b) : 1;
    const size = parseFloat(getComputedStyle(element).fontSize) * element.currentCSSZoom * scale;
    if (size < screen.least_text - 0.05) small.set(size.toFixed(1), element);
  }
  for (const [size, element] of small) faults.add(`text of ${size} px: ${words(element)}`);
  return [...faults];
}

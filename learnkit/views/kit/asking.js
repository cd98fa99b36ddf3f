// Marking an answer and keeping the score. model.answers holds {step: {chosen, verdict}}.

const isPosed = (model) => model.get("posed") === model.get("step");
const verdictAt = (model, step) => model.get("answers")[step]?.verdict;
const isOpen = (model) => isPosed(model) && !verdictAt(model, model.get("step"));

// The first question without an answer on the way from one step to another.
function questionBefore(model, from, to) {
  if (!model.get("asking")) return;
  const ahead = (step) => step > from || (step === from && isPosed(model));
  return model.get("asks").find((step) => ahead(step) && step <= to && !verdictAt(model, step));
}

function judge(stage, chosen) {
  const truths = all(stage, "[data-choice]").map((row) => row.dataset.truth);
  if (truths.every((truth, n) => (truth === "right") === chosen.includes(n))) return "right";
  return truths[chosen[0]] === "tied" ? "tied" : "wrong";
}

// Write the student's answer into a fresh frame, before it is shown.
function markAnswer(fresh, model) {
  const rows = all(fresh, "[data-choice]");
  if (!rows.length) return;
  const { chosen = [], verdict } = model.get("answers")[fresh.firstChild.dataset.step] ?? {};
  for (const part of all(fresh, "[data-when]"))
    if (![verdict, verdict ? "answered" : "open"].includes(part.dataset.when)) part.remove();
  for (const other of all(fresh, `[data-click]:not(.lk-reply *${verdict ? "" : ", .lk-choice"})`))
    delete other.dataset.click;
  rows.forEach((row, n) => {
    const box = row.querySelector("button"), taken = chosen.includes(n), { truth } = row.dataset;
    box.ariaPressed = taken;
    box.disabled = !!verdict;
    if (!verdict || !(truth || taken)) return;
    const missed = truth && !taken && verdict === "wrong" && row.closest("[data-many]");
    row.className = truth && !missed ? "lk-good" : "lk-bad";
    row.lastChild.append(parse(` <b>${missed ? "✗ you missed it" : truth ?? "✗ not right"}</b>`));
  });
  // A question opens at its first choice, and an answer shows a right one.
  const right = fresh.querySelector(".lk-bad[data-truth]") ?? fresh.querySelector("[data-truth=right]");
  if (verdict || !chosen.length) (verdict ? right : rows[0])?.setAttribute("data-reveal", "");
}

// Adds the switch and the score. Returns a function that takes the clicks on a question.
function addAsking({ bar, stage, model, listen, set }, go) {
  const parts = buttons("lk-asking", button("ask me", ""), `<span class="lk-marks" role="status"></span>`,
    button("↺", `aria-label="start again" title="start again"`));
  const [ask, score, again] = parts.firstChild.children;
  bar.querySelector(".lk-strides").after(parts);
  bar.after(buttons("lk-mistakes"));
  const mistakes = bar.nextSibling;
  mistakes.addEventListener("click", ({ target: { value } }) => value && set({ step: +value, posed: +value }));
  ask.addEventListener("click", () => {
    if (isOpen(model)) go("back", false);
    set({ asking: !model.get("asking"), posed: -1 });
  });
  again.addEventListener("click", () => (set({ answers: {} }), go("first"), ask.focus()));
  listen(["asking", "answers"], () => {
    const done = model.get("asks").filter((step) => verdictAt(model, step));
    const wrong = done.filter((step) => /wrong|shown/.test(verdictAt(model, step)));
    const left = model.get("asks").length - done.length;
    ask.ariaPressed = model.get("asking");
    score.textContent = `${done.length - wrong.length} of ${done.length} right, ${left} left`;
    score.hidden = !model.get("asking");
    again.hidden = score.hidden || !done.length;
    mistakes.hidden = score.hidden || left || !wrong.length;
    mistakes.innerHTML = "Your mistakes:" + wrong.map((step) => button(`step ${step}`, `value="${step}"`)).join("");
  });

  return (value) => {
    const [kind, what] = value.split(":"), step = model.get("step");
    if (!stage.querySelector("[data-choice]")) return false;
    if (what === "on") go("next", false);
    if (!isOpen(model) || +stage.firstChild.dataset.step !== step) return true;
    let chosen = model.get("answers")[step]?.chosen ?? [], verdict = null;
    if (kind === "choice") chosen = chosen.includes(+what) ? chosen.filter((n) => n !== +what) : [...chosen, +what];
    else if (what === "show") [chosen, verdict] = [[], "shown"];
    else verdict = judge(stage, (chosen = kind === "alone" ? [+what] : chosen));
    set({ answers: { ...model.get("answers"), [step]: { chosen, verdict } } });
    if (verdict) stage.querySelector(".lk-reply button").focus({ preventScroll: true });
    return true;
  };
}

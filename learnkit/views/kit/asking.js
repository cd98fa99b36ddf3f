// Steppers that ask: marking an answer and keeping the score. asking.py draws the question.
// model.answers holds {step: {chosen, verdict}}. A question is open until it has a verdict.

const isPosed = (model) => model.get("posed") === model.get("step");
const verdictAt = (model, step) => model.get("answers")[step]?.verdict;
const isOpen = (model) => isPosed(model) && !verdictAt(model, model.get("step"));

// The first question without an answer on the way from one step to another, if the stepper asks.
function questionBefore(model, from, to) {
  if (!model.get("asking")) return;
  const ahead = (step) => step > from || (step === from && isPosed(model));
  return model.get("asks").find((step) => ahead(step) && step <= to && !verdictAt(model, step));
}

function judge(choices, chosen) {
  const truths = [...choices.querySelectorAll("[data-choice]")].map((row) => row.dataset.truth);
  if (truths.every((truth, n) => (truth === "right") === chosen.includes(n))) return "right";
  return truths[chosen[0]] === "tied" ? "tied" : "wrong";
}

// Write the student's answer into a fresh frame, before it is shown.
function markAnswer(fresh, model) {
  const choices = fresh.querySelector(".lk-choices");
  if (!choices) return;
  const step = fresh.firstElementChild.dataset.step;
  const { chosen = [], verdict } = model.get("answers")[step] ?? {};
  for (const part of fresh.querySelectorAll("[data-when]"))
    if ([verdict, verdict ? "answered" : "open"].includes(part.dataset.when)) part.hidden = false;
    else part.remove();
  for (const other of fresh.querySelectorAll("[data-click]:not(.lk-choice, .lk-reply *)"))
    delete other.dataset.click;
  choices.querySelectorAll("[data-choice]").forEach((row, n) => {
    const box = row.querySelector(".lk-choice"), taken = chosen.includes(n), { truth } = row.dataset;
    box.setAttribute("aria-pressed", taken);
    if (!verdict) return;
    const missed = truth === "right" && !taken && verdict === "wrong" && "many" in choices.dataset;
    const mistake = missed ? "you missed it" : taken && !truth && "not right";
    if (truth || taken) row.className = truth && !missed ? "lk-good" : "lk-bad";
    if (missed) row.lastChild.querySelector(".lk-badge:last-child").remove();
    if (mistake)
      row.lastChild.insertAdjacentHTML("beforeend", ` <span class="lk-badge">✗ ${mistake}</span>`);
    box.disabled = true;
    delete box.dataset.click;
  });
  // A question opens at its first choice, and an answer shows the right one.
  const shown = verdict ? ["tr.lk-bad[data-truth]", "[data-truth=right]"] : chosen.length ? [] : ["[data-choice]"];
  shown.map((row) => choices.querySelector(row)).find(Boolean)?.setAttribute("data-reveal", "");
}

// Adds the switch and the score. Returns a function that takes the clicks that belong to a question.
function addAsking({ bar, stage, model, listen, set }, go) {
  bar.querySelector(".lk-strides").insertAdjacentHTML("afterend", `<div class="lk-buttons lk-asking">
    <button type="button" class="lk-button"
      title="Stop before each decision, and let me make it">ask me</button>
    <span class="lk-marks" role="status"></span>
    <button type="button" class="lk-button" aria-label="start again"
      title="Forget my answers and start again">${icon("again")}</button></div>`);
  const [ask, score, again] = bar.querySelector(".lk-asking").children;
  bar.insertAdjacentHTML("afterend", `<div class="lk-buttons lk-mistakes"></div>`);
  const mistakes = bar.nextElementSibling;
  mistakes.addEventListener("click", ({ target: { value } }) => value && set({ step: +value, posed: +value }));
  ask.addEventListener("click", () => {
    if (isOpen(model)) go("back");
    set({ asking: !model.get("asking"), posed: -1 });
  });
  again.addEventListener("click", () => (set({ answers: {} }), go("first"), ask.focus()));
  listen(["asking", "answers"], () => {
    const done = model.get("asks").filter((step) => verdictAt(model, step));
    const wrong = done.filter((step) => !["right", "tied"].includes(verdictAt(model, step)));
    const left = model.get("asks").length - done.length;
    ask.setAttribute("aria-pressed", model.get("asking"));
    score.textContent = `${done.length - wrong.length} of ${done.length} right, ${left} left`;
    score.hidden = !model.get("asking");
    again.hidden = score.hidden || !done.length;
    mistakes.hidden = score.hidden || left || !wrong.length; // a run ends with its mistakes
    mistakes.innerHTML = "Your mistakes:" + wrong
      .map((step) => `<button type="button" class="lk-button" value="${step}">step ${step}</button>`).join("");
  });

  return (value) => {
    const [kind, what] = value.split(":"), choices = stage.querySelector(".lk-choices");
    if (!choices) return false;
    if (value === "ask:on") go("next", false);
    if (!isOpen(model) || +stage.firstElementChild.dataset.step !== model.get("step")) return true;
    const step = model.get("step"), many = "many" in choices.dataset;
    let chosen = model.get("answers")[step]?.chosen ?? [], verdict = null;
    if (kind === "choice")
      chosen = chosen.includes(+what) ? chosen.filter((n) => n !== +what) : [...chosen, +what];
    if (kind === "alone") chosen = [+what];
    const final = value === "ask:check" || kind === "alone" || (kind === "choice" && !many);
    if (value === "ask:show") [chosen, verdict] = [[], "shown"];
    else if (final) verdict = judge(choices, chosen);
    set({ answers: { ...model.get("answers"), [step]: { chosen, verdict } } });
    if (verdict) stage.querySelector('[data-click="ask:on"]').focus({ preventScroll: true });
    return true;
  };
}

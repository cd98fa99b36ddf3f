// answers.py explains this. A test holds the two to the same replies.

function judge(text, [[[right, working], ...mistakes], tolerance, form]) {
  // A dict is a set of pairs.
  const partsOf = (wanted) => (wanted.map ? wanted : wanted.members ?? Object.entries(wanted));
  const entries = (text, { length }) => readEntries(length === 2 ? text.replace(/^([^,]*):/, "$1;") : text, length);
  const sameValues = (given, parts) =>
    given.every((one) => parts.some((part) => agree(one, part))) && parts.every((part) => given.some((one) => agree(one, part)));
  const marks = (given, wanted) =>
    given.map((one, n) => partsOf(wanted).some((part, at) => (at === n || !wanted.map) && agree(one, part)));

  function agree(text, wanted) {
    if (typeof wanted === "number") return Math.abs(readNumber(text) - wanted) <= tolerance;
    if (typeof wanted !== "object")
      return tidy(text, "word") === tidy(String(wanted)) || readRules(text) === readRules(String(wanted));
    const given = entries(text, wanted);
    if (!wanted.map) return sameValues(given, partsOf(wanted));
    return given.length === wanted.length && marks(given, wanted).every(Boolean);
  }

  // Does the answer agree with a usual mistake wherever that is wrong?
  function contains([usual]) {
    if (!right.map || !usual.map) return;
    const shared = marks(entries(text, usual), usual);
    const wrong = marks(usual.map(String), right).flatMap((mark, at) => (mark ? [] : shared[at]));
    return wrong.length && wrong.every(Boolean);
  }

  if (!text.trim()) return ["unanswered", "No answer yet."];
  if (agree(text, right)) return ["right", `Right. ${working}`];
  const mistake = mistakes.find(([usual]) => agree(text, usual)) ?? mistakes.find(contains);
  const reply = `Not yet. ${mistake?.[1] ?? `We are looking for ${form}.`}`;
  if (typeof right !== "object") return ["wrong", reply];

  const given = entries(text, right), parts = partsOf(right);
  const marked = marks(given, right).map((mark, n) => `'${given[n]}' ${mark ? "✓" : "✗"}`).join(", ");
  let note = sameValues(given, parts) ? "The values are right, but not their places." : "";
  if (given.length !== parts.length) note = `There are too ${given.length < parts.length ? "few" : "many"}.`;
  return ["wrong", `${reply} Your entries: ${marked || "none"}. ${note}`];
}

for (const form of document.querySelectorAll("[data-check]"))
  form.onsubmit = () => {
    const [input, , output] = form;
    [output.dataset.status, output.value] = judge(input.value, JSON.parse(form.dataset.check));
    return false;
  };

// What scrolls must be reachable by keyboard.
for (const box of document.querySelectorAll("pre, .prose table, math, .scrolls, [style*=overflow]"))
  if (box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight) box.tabIndex = 0;

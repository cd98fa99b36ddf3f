// Checks a short answer as Question.judge and answers.py do. A test holds them to the same replies.

// A list's entries by their place, or a dict's by their key.
const entriesOf = (value) => new Map(Array.isArray(value) ? value.map((entry, n) => [n + 1, entry]) : Object.entries(value));
const shown = (value) => (typeof value === "string" ? `'${value}'` : +value.toFixed?.(4));

function read(text, wanted) {
  const list = wanted[":set"] ?? wanted;
  if (Array.isArray(list))
    return readEntries(text, wanted.length).map((entry, n) => read(entry, wanted[n] ?? wanted.at?.(-1) ?? list[0] ?? 0));
  if (typeof wanted === "object")
    return Object.fromEntries(readEntries(text).map((entry) => {
      const [name, value = ""] = entry.split(/ ?:(.*)/);
      const key = Object.keys(wanted).find((key) => tidy(key) === name) ?? name;
      return [key, read(value, wanted[key] ?? "")];
    }));
  if (typeof wanted === "number" && !isNaN(readNumber(text))) return readNumber(text);
  return String(wanted).match(FORMS.complex) ? readRules(text) : tidy(text, "word");
}

// The status and the message for what was typed.
function judge(text, [right, mistakes, tolerance, working, form]) {
  const extra = (given, wanted) => given.filter((one) => !wanted.some((other) => agree(one, other)));
  const alike = (given, wanted) => String([...entriesOf(given).keys()].sort()) === String([...entriesOf(wanted).keys()].sort());
  const differing = (given, wanted) =>
    typeof wanted === "object" && alike(given, wanted)
      ? [...entriesOf(wanted)].filter(([key, entry]) => !agree(entriesOf(given).get(key), entry)).map(([key]) => key)
      : [];

  function agree(given, wanted) {
    const set = wanted[":set"] ?? (right[":set"] && Array.isArray(wanted) && wanted);
    if (set) return !extra(given, set).length && !extra(set, given).length;
    if (typeof wanted === "object") return alike(given, wanted) && !differing(given, wanted).length;
    if (typeof wanted === "number") return given === +given && Math.abs(given - wanted) <= tolerance;
    return String(given) === String(wanted);
  }

  function difference(given) {
    if (typeof right === "number") return given === +given ? "" : `${shown(given)} is not a number.`;
    if (right[":set"]) {
      const surplus = extra(given, right[":set"]).map(shown).sort().join(", ");
      return surplus ? `Leave out ${surplus}.` : "It lacks at least one entry.";
    }
    if (Array.isArray(right)) {
      if (given.length < right.length) return "It has too few entries.";
      if (agree(given.slice(0, right.length), right))
        return `Leave out ${given.slice(right.length).map(shown).join(", ")} at the end. The rest is right.`;
      if (given.length > right.length) return "It has too many entries.";
      if (right.every((entry) => extra(given, [entry]).length === extra(right, [entry]).length))
        return "These are the right entries, but in another order.";
    }
    const wrong = differing(given, right).map(shown), last = wrong.pop();
    if (!wrong.length) return last && entriesOf(right).size > 1 ? `Only entry ${last} is wrong.` : "";
    return wrong.length + 1 === entriesOf(right).size ? "No entry is right." : `Entries ${wrong.join(", ")} and ${last} are wrong.`;
  }

  const looking = `We are looking for ${form}.`, answer = read(text, right);
  if (!text.trim()) return ["unanswered", `No answer yet. ${looking}`];
  if (agree(answer, right)) return ["right", `Right. ${working}`];
  const shared = ([usual]) => differing(usual, right).length
    && differing(usual, right).every((key) => differing(answer, right).includes(key) && !differing(answer, usual).includes(key));
  const mistake = mistakes.find(([usual]) => agree(answer, usual)) ?? mistakes.find(shared);
  return ["wrong", `Not yet. ${mistake?.[1] ?? looking} ${difference(answer)}`.trim()];
}

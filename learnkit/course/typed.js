// typed.py explains each function, and supplies REWRITINGS and PATTERNS.

function tidy(text, kind) {
  text = text.replace(/[¼-¾⅐-⅞]/g, " $&").normalize("NFKC").toLowerCase();
  for (const [pattern, replacement] of Object.entries({ ...REWRITINGS.any, ...REWRITINGS[kind] }))
    text = text.replace(RegExp(pattern, "g"), replacement.replaceAll("\\", "$"));
  return text;
}

function canRead(text, kind) {
  if (tidy(text).match(PATTERNS.nothing) || kind === "word" || kind === "notes") return true;
  if (kind === "number") return !isNaN(readNumber(text));
  if (kind === "shares")
    return [...tidy(text, "list").matchAll(PATTERNS.share)].every((share) => !isNaN(readNumber(share[2] || "1")));
  const needed = kind === "rules" ? /→./ : /[<>=][^<>=&]/;
  return readRules(text).split(";").every((line) => !line || line.match(needed));
}

function readNumber(text) {
  text = tidy(text, "number");
  if (!text.match(PATTERNS.sum)) return NaN;
  const inner = text.match(PATTERNS.bracket);
  if (inner) return readNumber(text.replaceAll(inner[0], ` ${readNumber(inner[1])} `));
  const quotient = (part) => part.split("/").map((number) => +(number || NaN)).reduce((a, b) => a / b);
  const product = (term) => term.split("*").map(quotient).reduce((a, b) => a * b);
  const value = text.split(RegExp(PATTERNS.term)).map(product).reduce((a, b) => a + b);
  return isFinite(value) ? value : NaN;
}

function readEntries(text, count) {
  text = tidy(text, "list");
  let comma = /[^\d. ]/.test(text) ? "," : " ";
  if (text.includes(";")) comma = ";";
  else if (count > 1 && !text.includes(",")) comma = PATTERNS.gap;
  const entries = text.split(RegExp(comma + PATTERNS.outside)).map((entry) => entry.trim()).filter(Boolean);
  return entries.length === count ? entries : entries.flatMap((entry) => {
    const [, first, last] = entry.match(PATTERNS.range) ?? [];
    return +first <= +last ? Array.from({ length: last - first + 1 }, (_, n) => String(+first + n)) : entry;
  });
}

function readRules(text) {
  const joined = (sign, parts) => [...new Set(parts)].filter(Boolean).sort().join(sign);
  const selector = (text) => (text.includes("<") ? text.replace(RegExp(PATTERNS.bound, "g"), readNumber) : text);
  return joined(";", tidy(text, "rules").split(";").map((line) => joined("&", line.split("&").map(selector))));
}

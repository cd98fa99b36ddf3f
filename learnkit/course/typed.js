// The reading of typed.py, which explains each function and puts its patterns before this as FORMS.

function tidy(text, kind) {
  if (text.length > FORMS.longest) return "…";
  text = text.replace(/[¼-¾⅐-⅞]/g, " $&").normalize("NFKC").toLowerCase();
  for (const [pattern, replacement] of Object.entries({ ...FORMS.rewritings.any, ...FORMS.rewritings[kind] }))
    text = text.replace(RegExp(pattern, "g"), replacement.replaceAll("\\", "$"));
  return text;
}

function canRead(text, kind) {
  if (tidy(text).match(FORMS.nothing) || kind === "word" || kind === "notes") return true;
  if (kind === "number") return !isNaN(readNumber(text));
  if (kind === "shares")
    return [...tidy(text, "list").matchAll(FORMS.share)].every((share) => !isNaN(readNumber(share[2] || "1")));
  const needed = kind === "rules" ? "→." : FORMS.complex;
  return readRules(text).split(";").every((line) => !line || line.match(needed));
}

function readNumber(text) {
  const tokens = tidy(text, "number").match(FORMS.sum)?.[0].match(/[\d.]+(e[-+]?\d+)?|\S/g) ?? [];
  const take = (signs) => signs.includes(tokens[0]) && tokens.shift();
  function factor() {
    if (take("-")) return -factor();
    if (take("+")) return factor();
    if (!take("(")) return +tokens.shift();
    const value = sum();
    return take(")") ? value : NaN;
  }
  function product() {
    let value = factor();
    for (let sign; (sign = take("*/")); ) value = sign === "*" ? value * factor() : value / (factor() || NaN);
    return value;
  }
  // The sign of the next term is read as a part of it.
  const sum = () => product() + ("+-".includes(tokens[0]) ? sum() : 0);
  const value = sum();
  return isFinite(value) && !tokens.length ? value : NaN;
}

function readEntries(text, count) {
  text = tidy(text, "list");
  const comma = text.includes(";") ? ";" : /[^\d. ]/.test(text) ? "," : " ";
  let entries = [""], depth = 0;
  for (const sign of text) {
    depth += "([{".includes(sign) - ")]}".includes(sign);
    entries.push(sign === comma && !depth ? "" : entries.pop() + sign);
  }
  entries = entries.map((entry) => entry.trim()).filter(Boolean);
  return entries.length === count ? entries : entries.flatMap((entry) => {
    const [, first, last] = entry.match(FORMS.range) ?? [];
    return +first <= +last ? Array.from({ length: last - first + 1 }, (_, n) => String(+first + n)) : entry;
  });
}

function readRules(text) {
  const joined = (sign, parts) => [...new Set(parts)].filter(Boolean).sort().join(sign);
  const selector = (text) => (text.includes("<") ? text.replace(RegExp(FORMS.bound, "g"), readNumber) : text);
  return joined(";", tidy(text, "rules").split(";").map((line) => joined("&", line.split("&").map(selector))));
}

// A homework sheet: it checks that entries can be read, and saves them as a file to hand in.

const main = document.querySelector("main");
const { file, ...stamp } = JSON.parse(main.dataset.stamp);
const blanks = [...main.querySelectorAll("textarea")];
const [save, open, picker, status] = main.lastChild.children;
const shelf = `learnkit answers ${stamp.sheet}`;
let inFile = "{}"; // what was typed when a file was last saved or opened

const answers = () => Object.fromEntries(blanks.filter((b) => b.value).map((b) => [b.name, b.value]));
const typed = () => JSON.stringify(answers());

function check() {
  for (const blank of blanks) blank.ariaInvalid = !canRead(blank.value, blank.dataset.kind);
  const unread = main.querySelector("[aria-invalid=true]");
  status.textContent = unread ? `This entry cannot be read: ${unread.ariaLabel}.` : "";
}

function fill(saved) {
  for (const blank of blanks) blank.value = saved?.[blank.name] ?? "";
  check();
}

// The browser's storage is only a help: a private window forgets it, and a preview refuses it.
let storage = {};
try {
  storage = localStorage;
} catch {}
const keep = () => (storage[shelf] = typed());
const recall = () => fill(JSON.parse(storage[shelf] ?? typed()));
main.oninput = keep;
onstorage = recall; // the same sheet, open in another tab

main.onchange = check;
onbeforeunload = (event) => {
  if (typed() !== inFile) event.preventDefault();
};

// Enter goes to the next blank, except where an answer has several lines.
main.onkeydown = (event) => {
  if (event.key !== "Enter" || event.isComposing || event.target.rows !== 1) return;
  event.preventDefault();
  (blanks[blanks.indexOf(event.target) + 1] ?? save).focus();
};

save.onclick = () => {
  const text = JSON.stringify({ ...stamp, saved: new Date(), answers: answers() });
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  inFile = typed();
  Object.assign(document.createElement("a"), { href, download: file }).click();
  check();
  status.append(` Hand in ${file}, from your downloads.`);
};

open.onclick = () => picker.click();
picker.onchange = async () => {
  const saved = await picker.files[0].text().then(JSON.parse).catch(() => null);
  picker.value = "";
  if (saved?.sheet !== stamp.sheet) status.textContent = "That file is not for this sheet.";
  else if (typed() === inFile || confirm("Replace what you have typed with this file?")) {
    fill(saved.answers);
    inFile = typed();
    keep();
  }
};

recall();
main.dataset.ready = "";

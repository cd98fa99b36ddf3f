// A homework sheet: it checks that entries can be read, and saves them as a file to hand in.

const main = document.querySelector("main");
const { file, ...stamp } = JSON.parse(main.dataset.stamp);
const blanks = [...main.querySelectorAll("textarea")];
const [save, open, picker, status] = main.querySelector(".lk-sheet-bar").children;
const shelf = `learnkit answers ${stamp.sheet}`;
let inFile = "{}"; // the answers when a file was last saved or opened

const answers = () =>
  Object.fromEntries(blanks.filter((b) => b.value.trim()).map((b) => [b.name, b.value]));
const answersText = () => JSON.stringify(answers());

function check() {
  for (const blank of blanks) blank.ariaInvalid = !canRead(blank.value, blank.dataset.kind);
  const unread = main.querySelector("[aria-invalid=true]");
  status.textContent = unread
    ? `This cannot be read, and would be marked wrong: ${unread.ariaLabel}.`
    : "Save your answers before you leave.";
}

function fill(saved) {
  for (const blank of blanks) blank.value = saved?.[blank.name] ?? "";
  check();
}

// The browser's storage is only a help: a private window forgets it, and a preview refuses it.
function keep() {
  try {
    localStorage.setItem(shelf, answersText());
  } catch {}
}
function recall() {
  try {
    fill(JSON.parse(localStorage.getItem(shelf)));
  } catch {
    check();
  }
}

recall();
addEventListener("storage", recall); // the same sheet, open in another tab
addEventListener("beforeunload", (event) => answersText() === inFile || event.preventDefault());
for (const blank of blanks) Object.assign(blank, { oninput: keep, onchange: check });

// Enter goes to the next blank, except where an answer has several lines.
main.onkeydown = (event) => {
  if (event.key !== "Enter" || event.isComposing || event.target.rows !== 1) return;
  event.preventDefault();
  (blanks[blanks.indexOf(event.target) + 1] ?? save).focus();
};

save.onclick = () => {
  const text = JSON.stringify({ ...stamp, saved: new Date(), answers: answers() }, null, 1);
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  inFile = answersText();
  Object.assign(document.createElement("a"), { href, download: file }).click();
  if (!main.querySelector("[aria-invalid=true]")) status.textContent = "";
  status.append(` Hand in ${file}, from your downloads.`);
};

open.onclick = () => picker.click();
picker.onchange = async () => {
  const saved = await picker.files[0].text().then(JSON.parse).catch(() => null);
  picker.value = "";
  if (saved?.sheet !== stamp.sheet || !saved.answers)
    status.textContent = "That file holds no answers to this sheet.";
  else if (answersText() === inFile || confirm("Replace what you have typed with this file?")) {
    fill(saved.answers);
    keep();
    inFile = answersText();
  }
};
main.dataset.ready = "";

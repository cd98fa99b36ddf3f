// A homework sheet: it keeps what is typed in the browser, and saves it as a file to hand in.

const main = document.querySelector("main");
const { file, ...stamp } = JSON.parse(main.dataset.stamp);
const blanks = [...main.querySelectorAll("textarea")];
const [save, open, picker, status] = main.querySelector(".lk-sheet-bar").children;
const shelf = `learnkit answers ${stamp.sheet}`;

const typed = () =>
  Object.fromEntries(blanks.filter((b) => b.value.trim()).map((b) => [b.name, b.value]));

function fill(answers) {
  for (const blank of blanks) blank.value = answers[blank.name] ?? "";
}

// A private window or a learning platform's preview may refuse the use of the browser's storage.
function withStorage(action) {
  try {
    action(localStorage);
    status.textContent = "This browser keeps what you type.";
  } catch {
    status.textContent = "This browser cannot keep what you type. Save before you leave.";
  }
}
const keep = () => withStorage((storage) => storage.setItem(shelf, JSON.stringify(typed())));
const recall = () => withStorage((storage) => fill(JSON.parse(storage.getItem(shelf)) ?? {}));

recall();
main.addEventListener("input", (event) => event.target !== picker && keep());
addEventListener("storage", recall); // the same sheet, open in another tab

// Enter goes to the next blank, except where an answer has several lines.
main.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || event.target.rows !== 1) return;
  event.preventDefault();
  (blanks[blanks.indexOf(event.target) + 1] ?? save).focus();
});

save.addEventListener("click", () => {
  const text = JSON.stringify({ ...stamp, saved: new Date(), answers: typed() }, null, 1);
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  Object.assign(document.createElement("a"), { href, download: file }).click();
  status.textContent = `Hand in ${file}, from your downloads.`;
});

open.addEventListener("click", () => picker.click());
picker.addEventListener("change", async () => {
  const saved = await picker.files[0].text().then(JSON.parse).catch(() => null);
  picker.value = "";
  if (saved?.sheet !== stamp.sheet || !saved.answers)
    status.textContent = "That file holds no answers to this sheet. Nothing was changed.";
  else if (!Object.keys(typed()).length || confirm("Replace what you have typed with this file?")) {
    fill(saved.answers);
    keep();
  }
});
main.dataset.ready = "";

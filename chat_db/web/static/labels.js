// The grid of labels: Enter moves down, a block from a spreadsheet can be pasted, and only changes are sent.

const form = document.getElementById("labels");
const cells = [...form.querySelectorAll("tbody input")];
const isChanged = (cell) => cell.value !== cell.dataset.saved;
const mark = (cell) => cell.classList.toggle("changed", isChanged(cell));
let isSaving = false;
cells.forEach(mark);

/** The cell so many shown rows down and columns along. */
function beside(cell, down, along) {
  const rows = [...form.querySelectorAll("tbody tr:not([hidden])")];
  return rows[rows.indexOf(cell.closest("tr")) + down]?.cells[cell.closest("td").cellIndex + along]?.querySelector("input");
}

form.addEventListener("input", ({ target }) => cells.includes(target) && mark(target));
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("table input")) return;
  event.preventDefault();
  if (event.ctrlKey || event.metaKey) form.requestSubmit();
  else if (cells.includes(event.target)) beside(event.target, event.shiftKey ? -1 : 1, 0)?.focus();
});
form.addEventListener("paste", (event) => {
  const text = event.clipboardData.getData("text/plain");
  if (!cells.includes(event.target) || !/[\t\n]/.test(text)) return;
  event.preventDefault();
  for (const [down, line] of text.replace(/\r?\n$/, "").split(/\r?\n/).entries()) {
    for (const [along, value] of line.split("\t").entries()) {
      const cell = beside(event.target, down, along);
      if (!cell) continue;
      cell.value = /^".*""/.test(value) ? value.slice(1, -1).replaceAll('""', '"') : value;
      mark(cell);
    }
  }
});
form.addEventListener("formdata", ({ formData }) => {
  for (const cell of cells) if (!isChanged(cell)) formData.delete(cell.name);
});
form.addEventListener("submit", () => (isSaving = true));
window.addEventListener("pageshow", () => (isSaving = false));
window.addEventListener("beforeunload", (event) => !isSaving && cells.some(isChanged) && event.preventDefault());

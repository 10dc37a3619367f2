// A word of the text opens its analysis, by a click or by the arrow keys and Enter.

import { byArrows, load } from "./pages.js";

const text = document.querySelector(".text");
const dialog = document.getElementById("word");

async function open(word) {
  if (!(await load(dialog, text.dataset.word.replace(/\d+$/, word.dataset.at)))) return;
  word.focus({ preventScroll: true });
  word.classList.add("chosen");
  dialog.addEventListener("close", () => word.classList.remove("chosen"), { once: true });
  dialog.showModal();
}

byArrows(text, "[data-at]", { first: text.querySelector("mark [data-at]"), forward: "ArrowLeft" });
text.addEventListener("click", ({ target }) => target.dataset.at && getSelection().isCollapsed && open(target));
text.addEventListener("keydown", (event) => event.key === "Enter" && event.target.dataset.at && open(event.target));
dialog.addEventListener("click", ({ target, clientX, clientY }) => {
  const { left, right, top, bottom } = dialog.getBoundingClientRect();
  if (target === dialog && (clientX < left || clientX > right || clientY < top || clientY > bottom)) dialog.close();
});

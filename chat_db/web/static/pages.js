// Conveniences only: every page works without them.

for (const box of document.querySelectorAll("[data-filter]")) {
  box.addEventListener("input", () => {
    const wanted = box.value.trim().toLowerCase();
    for (const item of document.querySelectorAll(box.dataset.filter)) {
      item.hidden = !(item.dataset.name ?? item.textContent).toLowerCase().includes(wanted);
    }
  });
}

const form = document.getElementById("console");
if (form) {
  const button = form.querySelector("button");
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });
  form.addEventListener("submit", () => (button.textContent = "Running…"));
  window.addEventListener("pageshow", () => (button.textContent = "Run"));
}

// What all pages share: filters, parts that load later, the arrow keys, and small conveniences.

export const parsed = (html) => new DOMParser().parseFromString(html, "text/html");

export function alertOf(text) {
  return Object.assign(document.createElement("p"), { className: "alert", role: "alert", textContent: text });
}

export const GONE = "chat-db does not answer. If its window was closed, start it again: nothing is lost.";

/** What an answer that is an error says. */
export const causeIn = (html) => parsed(html).querySelector("main > .alert")?.textContent ?? html;

/** Puts what an address gives into an element. A later call for the same element wins. */
export async function load(element, address) {
  element.loading?.abort();
  const { signal } = (element.loading = new AbortController());
  element.ariaBusy = "true";
  try {
    const response = await fetch(address, { signal });
    const html = await response.text();
    if (response.ok) element.innerHTML = html;
    else element.replaceChildren(alertOf(causeIn(html)));
  } catch {
    if (signal.aborted) return false;
    element.replaceChildren(alertOf(GONE));
  }
  element.ariaBusy = "false";
  return true;
}

async function poll(element) {
  while (element.querySelector("[data-active]")) {
    await new Promise((resume) => setTimeout(resume, element.dataset.then ? 400 : 1500));
    const response = await fetch(element.dataset.poll).catch(() => null);
    if (!response) element.querySelector("[data-active]").replaceChildren(GONE);
    else if (!response.ok) return location.reload();
    else if (!element.contains(document.activeElement)) element.innerHTML = await response.text();
    if (element.dataset.then && !element.querySelector("[data-active]")) location.reload();
  }
}
document.querySelectorAll("[data-poll]").forEach(poll);

/** The same for a name with points, in another case, or with another kind of quotation mark. */
const folded = (text) => text.normalize("NFKD").replace(/[\p{Mn}\p{Cf}"'״׳“”‘’]/gu, "").toLowerCase().trim();

for (const box of document.querySelectorAll("[data-filter]")) {
  const filter = () => {
    for (const item of ("within" in box.dataset ? box.parentElement : document).querySelectorAll(box.dataset.filter)) {
      item.hidden = !folded(item.dataset.name ?? item.textContent).includes(folded(box.value));
    }
  };
  box.addEventListener("input", filter);
  box.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  if (box.value) filter();
}

/** Makes many items one stop of the Tab key, with the arrows to move among them. */
export function byArrows(group, selector, { first, forward = "ArrowRight" } = {}) {
  const items = () => [...group.querySelectorAll(selector)].filter((each) => !each.closest("[hidden]"));
  const offer = (chosen) => group.querySelectorAll(selector).forEach((each) => (each.tabIndex = each === chosen ? 0 : -1));
  offer(first ?? items()[0]);
  group.addEventListener("focusin", (event) => event.target.matches(selector) && offer(event.target));
  group.parentElement.addEventListener("input", (event) => group.contains(event.target) || offer(items()[0]));
  group.addEventListener("keydown", (event) => {
    const all = items();
    const at = all.indexOf(event.target);
    const steps = { ArrowLeft: -1, ArrowRight: -1, [forward]: 1, ArrowUp: -1, ArrowDown: 1, PageUp: -15, PageDown: 15 };
    const step = { ...steps, Home: -all.length, End: all.length }[event.key];
    if (at < 0 || !step || event.altKey || event.ctrlKey) return;
    event.preventDefault();
    all[Math.min(Math.max(at + step, 0), all.length - 1)].focus();
  });
}
for (const group of document.querySelectorAll("[data-arrows]")) byArrows(group, "input");

for (const place of document.querySelectorAll("[data-spots]")) {
  const picture = place.previousElementSibling;
  picture.decode().then(async () => (await load(place, place.dataset.spots)) && byArrows(place, "a"), () => {});
}

document.addEventListener("change", ({ target }) => target.matches("[data-submit]") && target.form.requestSubmit());

document.addEventListener("submit", ({ target, submitter }) => {
  if (submitter?.name === "download") target.querySelector("output").value = "It will be among your downloads; a large workbook takes a minute.";
});

for (const button of document.querySelectorAll("[data-copy]")) {
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(document.getElementById(button.dataset.copy).textContent);
    button.textContent = "Copied";
  });
}

document.addEventListener("click", ({ target }) => {
  for (const popup of document.querySelectorAll(".popup[open]")) popup.open = popup.contains(target);
});
document.addEventListener("keydown", ({ key, target }) => {
  const popup = key === "Escape" && target.closest(".popup[open]");
  if (!popup) return;
  popup.open = false;
  popup.firstElementChild.focus();
});

// A file that is dropped beside its place would take the place of the page.
for (const name of ["dragover", "drop"]) {
  window.addEventListener(name, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
}

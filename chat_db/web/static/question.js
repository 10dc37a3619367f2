// A question's form: the passages of a chosen work, for the ends of its part.

const form = document.getElementById("question");

async function offerPassages(part) {
  const [work, ...ends] = part.querySelectorAll("select");
  const name = work.value;
  const passages = name ? await (await fetch(`${form.dataset.passages}?${new URLSearchParams({ name })}`)).json() : [];
  if (work.value !== name) return;
  for (const end of ends) {
    const chosen = end.value;
    const offered = passages.includes(chosen) || !chosen ? passages : [chosen, ...passages];
    end.length = 1;
    for (const each of offered) end.add(new Option(`\u2068${each}\u2069`, each, false, each === chosen));
    end.parentElement.hidden = offered.length < 2 && !chosen;
  }
}

window.addEventListener("pageshow", () => form.querySelectorAll(".part").forEach(offerPassages));
form.addEventListener("change", ({ target }) => {
  if (!target.matches(".part > select")) return;
  for (const end of target.parentElement.querySelectorAll("label select")) end.value = "";
  offerPassages(target.parentElement);
});
form.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-add]")) return;
  const template = target.previousElementSibling;
  template.before(template.content.cloneNode(true));
  offerPassages(template.previousElementSibling);
  template.previousElementSibling.querySelector("select").focus();
});

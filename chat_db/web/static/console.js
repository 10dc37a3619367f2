// The SQL console. Each query has its own address, and one runs at a time, until it is stopped.

import { CodeJar } from "./codejar/codejar.js";
import { GONE, alertOf, parsed } from "./pages.js";

const form = document.getElementById("console");
const [run, stop] = form.querySelectorAll("button");
const PIECES = /(--.*)|(')((?:[^']|'')*)('?)|(")((?:[^"]|"")*)("?)|([\u0591-\u05f4]+)|[^-'"\u0591-\u05f4]+|-/g;

const element = (tag, className, textContent) => Object.assign(document.createElement(tag), { className, textContent });

/** Sets each text, quoted name and Hebrew word apart, so that its direction moves nothing around it. */
function isolate(editor) {
  const pieces = [...editor.textContent.matchAll(PIECES)].flatMap(([whole, remark, ...parts]) => {
    if (remark) return element("span", "remark", remark);
    if (parts[6]) return element("bdi", "", whole);
    const [opening, inside, closing] = parts[0] ? parts : parts.slice(3);
    return opening ? [opening, element("bdi", "literal", inside), closing] : whole;
  });
  editor.replaceChildren(...pieces);
}

const editor = Object.assign(element("div", "editor", ""), { role: "textbox", ariaMultiLine: "true", dir: "ltr" });
editor.ariaLabel = form.query.ariaLabel;
editor.dataset.placeholder = form.query.placeholder;
editor.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  form.requestSubmit();
});
const jar = CodeJar(editor, isolate, { catchTab: false, addClosing: false, indentOn: /$^/ });
jar.updateCode(form.query.defaultValue);
form.query.replaceWith(editor);

let running;

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (running) return;
  const address = `${form.action}?${new URLSearchParams({ query: jar.toString().replaceAll("\u00a0", " ") })}`;
  const outcome = document.getElementById("outcome");
  running = new AbortController();
  [run.ariaDisabled, run.textContent, stop.hidden] = ["true", "Running…", false];
  outcome.replaceChildren();
  if (address !== location.href) history.pushState(null, "", address);
  try {
    const html = await (await fetch(address, { signal: running.signal })).text();
    const page = parsed(html);
    for (const id of ["about", "outcome", "history"]) {
      document.getElementById(id).replaceChildren(...(page.getElementById(id)?.childNodes ?? []));
    }
    if (!outcome.childElementCount) outcome.append(page.querySelector("main > .alert") ?? alertOf(html));
  } catch {
    outcome.append(alertOf(running.signal.aborted ? "The query was stopped." : GONE));
  }
  if (document.activeElement === stop) run.focus();
  [running, run.ariaDisabled, run.textContent, stop.hidden] = [null, "false", "Run", true];
});
stop.addEventListener("click", (event) => event.detail < 2 && running?.abort());

// What is shown is always the query of the address, with its own result.
window.addEventListener("popstate", () => location.hash || location.reload());

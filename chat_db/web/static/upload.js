// Sends dropped or chosen files, and shows how they would be read as the options change.

import { GONE, causeIn, load } from "./pages.js";

const AT_A_TIME = 200; // files, as the service holds each open
const megabytes = (bytes) => `${Math.round(bytes / 1e6).toLocaleString("en")} MB`;

/** Each file under a dropped entry, with its path. */
async function* filesOf(entry) {
  if (entry.isFile) {
    yield [entry.fullPath, await new Promise((...ends) => entry.file(...ends))];
    return;
  }
  const reader = entry.createReader();
  for (let some; (some = await new Promise((...ends) => reader.readEntries(...ends))).length; ) {
    for (const each of some) yield* filesOf(each);
  }
}

/** The service checks the same, but only once it has been sent everything. */
function checkLimits(files, total, limits) {
  for (const [name, file] of files) {
    if (file.size > limits.fileBytes && !/\.zip$/i.test(name)) {
      throw Error(`${file.name} holds ${megabytes(file.size)}, over the limit of ${megabytes(limits.fileBytes)}. Divide it.`);
    }
  }
  if (total > limits.totalBytes || files.length > limits.files) {
    throw Error(`One upload holds at most ${(+limits.files).toLocaleString("en")} files and ${megabytes(limits.totalBytes)}.`);
  }
}

function post(address, files, onProgress) {
  const body = new FormData();
  for (const [name, file] of files) body.append("files", file, encodeURIComponent(name));
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", address);
    request.setRequestHeader("X-Requested-With", "XMLHttpRequest");
    request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    request.onload = () =>
      request.status === 201 ? resolve(request.getResponseHeader("Location")) : reject(Error(causeIn(request.responseText)));
    request.onerror = () => reject(Error(`The files did not all arrive. One may be unreadable, or ${GONE}`));
    request.send(body);
  });
}

async function send(form, gather) {
  const [bar, alert] = ["progress", ".alert"].map((each) => form.querySelector(each));
  if (!bar.hidden) return;
  [bar.hidden, alert.hidden] = [false, true];
  try {
    const files = (await gather()).filter(([name]) => !/(^|\/)\./.test(name));
    checkLimits(files, files.reduce((sum, [, file]) => sum + file.size, 0), form.dataset);
    let page;
    for (let sent = 0; !page || sent < files.length; sent += AT_A_TIME) {
      const some = files.slice(sent, sent + AT_A_TIME);
      const show = (share) => (bar.value = (sent + share * some.length) / (files.length || 1));
      page = await post(page ? `${page}/files` : form.action, some, show);
    }
    location.assign(page);
  } catch (error) {
    [alert.textContent, alert.hidden] = [error.message, false];
  }
  bar.hidden = true;
  form.reset();
}

for (const form of document.querySelectorAll(".drop")) {
  form.addEventListener("change", ({ target }) =>
    send(form, () => [...target.files].map((file) => [file.webkitRelativePath || file.name, file])),
  );
  document.addEventListener("dragover", () => form.classList.add("over"));
  document.addEventListener("dragleave", () => form.classList.remove("over"));
  document.addEventListener("drop", ({ dataTransfer }) => {
    form.classList.remove("over");
    const dropped = [...dataTransfer.items].filter((item) => item.kind === "file");
    const entries = dropped.map((item) => item.webkitGetAsEntry() ?? item.getAsFile()); // they last only for this event
    if (!entries.length) return;
    send(form, async () => {
      const files = [];
      for (const entry of entries) {
        if (entry instanceof File) files.push([entry.name, entry]);
        else for await (const each of filesOf(entry)) files.push(each);
      }
      return files;
    });
  });
}

const reading = document.getElementById("reading");
if (reading) {
  const preview = document.getElementById("preview");
  const show = async (address = `${reading.dataset.preview}?${new URLSearchParams(new FormData(reading))}`) => {
    if (await load(preview, address)) reading.querySelector("button").disabled = !!preview.querySelector("[data-nothing]");
  };
  let typing;
  reading.addEventListener("input", ({ target }) => {
    if (target.name === "word") reading.split.value = "word";
    clearTimeout(typing);
    typing = setTimeout(show, 500);
  });
  reading.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target.matches("input")) event.preventDefault(); // it is to be seen first
  });
  preview.addEventListener("click", (event) => {
    if (!event.target.matches("[data-page]")) return;
    event.preventDefault();
    show(event.target.href);
  });
  window.addEventListener("pageshow", () => show());
}

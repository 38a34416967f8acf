// Keys, and saving without leaving the page. The server renders everything: after a save, this only swaps in the
// parts of the new page that are marked data-live.

const status = document.querySelector("#status");
const FIELDS = "input:not([type=hidden]), textarea";
let queue = Promise.resolve();  // so that quick keys act in order, each on the page that the one before left
let pending = 0;
let hasFailed = false;
let fading;

// The cookie has the token now, and an address may be printed or pasted.
if (new URLSearchParams(location.search).has("token")) history.replaceState(null, "", location.pathname);

function say(text, isFailure = false) {
  status.textContent = text;
  status.className = isFailure ? "failed" : "";
  clearTimeout(fading);
  if (!isFailure) fading = setTimeout(() => status.textContent = "", 1200);
}

// After a failure, what was queued behind it is dropped: moving on would hide that a mark was not saved.
function enqueue(step) {
  if (!pending++) hasFailed = false;
  queue = queue.then(() => hasFailed || step()).catch(() => {
    hasFailed = true;
    say("Not saved: the server does not answer. Is autograder review still running?", true);
  }).finally(() => pending--);
}

const parse = async response => new DOMParser().parseFromString(await response.text(), "text/html");
const isEdited = field => field.type === "checkbox" ? field.checked !== field.defaultChecked : field.value !== field.defaultValue;

// `sent` holds, by id, the values that were saved. Whatever else was typed, opened or focused stays so.
function refresh(page, sent = new Map()) {
  const focused = document.activeElement;
  for (const old of document.querySelectorAll("[data-live]")) {
    const fresh = page.getElementById(old.id);
    if (!fresh || (old.dataset.version && old.dataset.version === fresh.dataset.version)) continue;
    const kept = [...old.querySelectorAll(FIELDS)].filter(field => isEdited(field) && sent.get(field.id) !== field.value);
    const panels = [...old.querySelectorAll("details[id]")];
    const top = old.scrollTop;
    old.replaceWith(document.adoptNode(fresh));
    for (const {id, value, checked} of kept) Object.assign(document.getElementById(id) ?? {}, {value, checked});
    for (const {id, open} of panels) Object.assign(document.getElementById(id) ?? {}, {open});
    fresh.scrollTop = top;
  }
  if (focused.matches(FIELDS) && !focused.isConnected) {
    const field = document.getElementById(focused.id);
    field?.focus();
    if (field && focused.selectionStart !== null) field.setSelectionRange(focused.selectionStart, focused.selectionEnd);
  }
}

// The same form in the page as it is now, since a save that was ahead in the queue may have replaced it.
function current(form) {
  const field = form.querySelector("[id]");
  return form.isConnected || !field ? form : document.getElementById(field.id)?.form ?? form;
}

async function save(form, button) {
  const data = new URLSearchParams(new FormData(form));
  if (button?.name) data.set(button.name, button.value);
  const typed = [...form.querySelectorAll(FIELDS)].filter(field => !("noSave" in field.dataset));
  const sent = new Map(typed.map(field => [field.id, field.value]));
  const post = () => fetch(form.getAttribute("action"), {method: "POST", body: data});
  let response = await post();
  let page = await parse(response);
  const message = () => page.querySelector("#message")?.textContent ?? "The server failed.";
  if (response.status === 422 && confirm(`${message()} Go ahead?`)) {
    data.set("confirmed", "yes");
    page = await parse(response = await post());
  }
  if (response.ok) {
    if ("reload" in form.dataset || new URL(response.url).pathname !== location.pathname) return leave(response.url);
    refresh(location.search ? await parse(await fetch(location.href)) : page, sent);
    return say("Saved");
  }
  hasFailed = true;
  say(response.status === 422 ? `Not saved. ${message()}` : message(), true);
  if (response.status === 409) refresh(await parse(await fetch(location.href)));
  if (response.status === 422 && "onChange" in form.dataset) form.querySelector(".points").value = form.querySelector(".points").defaultValue;
}

// Nothing more may act on this page: a key pressed now is meant for the next.
function leave(address) {
  location.assign(address);
  return new Promise(resolve => addEventListener("pagehide", resolve));
}

document.addEventListener("submit", event => {
  if (event.target.method !== "post") return;
  event.preventDefault();
  if (document.activeElement.matches("input")) document.activeElement.blur();  // so that keys work again
  enqueue(() => save(current(event.target), event.submitter));
});

document.addEventListener("focusout", ({target, relatedTarget}) => {
  const isSaved = target.matches(FIELDS) && "onChange" in (target.form?.dataset ?? {}) && !("noSave" in target.dataset);
  // A button of the same form is about to save it anyway.
  if (!isSaved || (relatedTarget?.matches("button") && relatedTarget.form === target.form && isPointerDown)) return;
  enqueue(async () => {
    await pointerUp();  // or else the page would change under a click
    const form = current(target.form);
    if ([...form.querySelectorAll(FIELDS)].some(field => isEdited(field) && !("noSave" in field.dataset))) await save(form);
  });
});

let isPointerDown = false;
document.addEventListener("pointerdown", () => isPointerDown = true);
for (const name of ["pointerup", "pointercancel"]) document.addEventListener(name, () => setTimeout(() => isPointerDown = false));
async function pointerUp() {
  while (isPointerDown) await new Promise(resolve => setTimeout(resolve, 20));
}

document.addEventListener("click", event => {
  const link = event.target.closest("a[href]");
  if (link?.matches(".line > a")) {
    event.preventDefault();
    startComment(link.parentElement);
  } else if (link && pending && !link.hasAttribute("download")) {
    event.preventDefault();
    enqueue(() => leave(link.href));
  }
});

document.addEventListener("keydown", event => {
  const {target, key} = event;
  if (target.matches("input:not([type=checkbox]), textarea")) {
    const isDone = key === "Enter" && (event.ctrlKey || event.metaKey) && target.matches("textarea");
    if (isDone && !("onChange" in target.form.dataset)) target.form.requestSubmit();
    else if (isDone || key === "Escape") target.blur();
    return;
  }
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const control = () => document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (!control() && !(pending && key === "u")) return;
  event.preventDefault();
  if (control()?.matches(FIELDS)) {
    control().focus();
    if (control().matches("input")) control().select();
  } else {
    enqueue(() => control()?.href ? leave(control().href) : control() && save(control().form, control()));
  }
});

function startComment(line) {
  const form = document.querySelector("#new-comment").content.firstElementChild.cloneNode(true);
  const {file, cell} = line.parentElement.dataset;
  for (const [name, value] of Object.entries({file, cell, line: line.firstElementChild.textContent})) form.elements[name].value = value;
  form.addEventListener("reset", () => form.remove());
  line.after(form);
  form.elements.text.focus();
}

// While an answer is open, "Next unmarked" takes other markers past it.
const hold = document.querySelector("[data-hold]")?.dataset.hold;
if (hold) setInterval(() => document.hidden || fetch(hold, {method: "POST"}).catch(() => {}), 45_000);

// A page that Back restores may be out of date.
addEventListener("pageshow", event => event.persisted && location.reload());
addEventListener("beforeprint", () => document.querySelectorAll(".cause details").forEach(panel => panel.open = true));

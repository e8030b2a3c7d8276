// The view is in the address, and the server renders it. This places the HTML and sends edits.

import { attachBrush } from "./brush.js";
import { closeDrawer, markPinned, openDrawer, reorder, showMore } from "./drawer.js";
import { ask, post, say } from "./requests.js";

const DONE = {
  pin: "Pinned.", drop: "Dropped.", swap: "Swapped.",
  forget: "That edit is taken back.", retitle: "Retitled.", undo: "Undone.",
};
const $ = (selector) => document.querySelector(selector);
const view = () => new URLSearchParams(location.search);
let loaded = null;

function go(changes) {
  const next = view();
  for (const [name, value] of Object.entries(changes)) {
    if (value === "") next.delete(name);
    else next.set(name, value);
  }
  history.pushState(null, "", `?${next}`);
  return load();
}

async function load() {
  loaded = location.search;
  closeDrawer();
  say("");
  $("#search").elements.query.value = view().get("query") ?? "";
  if ($("#group")) $("#group").value = view().get("group") ?? 0;
  await Promise.all([showEdits(), showView()]);
}

async function showView() {
  try {
    if (await show("preview")) await show("summary");
  } catch (error) {
    // What was on show belongs to another view.
    const back = Object.assign(document.createElement("button"), { textContent: "Show all posts" });
    back.dataset.clear = "start end query";
    $("#view").replaceChildren(Object.assign(document.createElement("p"), { textContent: error.message }), back);
    throw error;
  }
}

async function show(part) {
  $("#view").ariaBusy = "true";
  const html = await ask("view", part, view()).finally(() => ($("#view").ariaBusy = "false"));
  if (html === null) return false;
  replaceKeepingPlace($("#view"), html);
  document.title = `${$("h1").textContent} · mbsum`;
  attachBrush({
    onBar: (bar) => {
      const order = part === "summary" ? "best" : "time";
      return openDrawer(bar.name, `${view()}&after=${bar.start}&before=${bar.end}&order=${order}`);
    },
    onStretch: (start, end) => go({ start, end }),
  });
  return true;
}

async function showEdits() {
  const html = await ask("edits", "edits", view());
  if (html === null) return;
  replaceKeepingPlace($("#edits"), html);
  $("#undo").disabled = !$("[data-can-undo]");
  markPinned(new Set([...$("#edits").querySelectorAll(".pinned ~ button")].map((b) => b.dataset.id)));
}

// The keyboard's focus goes to the same control, or else to what now stands in its entry's place.
function replaceKeepingPlace(parent, html) {
  const focused = parent.contains(document.activeElement) ? document.activeElement : null;
  const folds = [...parent.querySelectorAll("details[id]:not(#your-edits)")];
  const around = focused?.parentElement.closest("[id]").id;
  parent.innerHTML = html;
  for (const { id, open } of folds) document.getElementById(id)?.toggleAttribute("open", open);
  if (!focused) return;
  const same = [...parent.querySelectorAll("[data-key]")].find(
    ({ dataset }) => dataset.id === focused.dataset.id && dataset.key === focused.dataset.key,
  );
  const nearby = around === parent.id ? null : document.getElementById(around);
  const target = same ?? document.getElementById(focused.id) ?? nearby?.querySelector(".tools button, summary");
  (target ?? parent.querySelector("button"))?.focus({ preventScroll: true });
}

async function edit(action, details) {
  say("");
  await post("edits", view(), { action, ...details });
  if (action === "swap") closeDrawer();
  const [, isShown] = await Promise.all([showEdits(), show("summary")]);
  if (isShown) say(DONE[action]);
}

async function download({ export: format, suffix }) {
  $("#export").open = false;
  $("#export summary").focus();
  const text = await ask("export", `export/${format}`, view());
  if (text === null) return;
  const href = URL.createObjectURL(new Blob([text]));
  Object.assign(document.createElement("a"), { href, download: `timeline.${suffix}` }).click();
}

function act(button) {
  const data = button.dataset;
  const [id, instead_of] = [data.id, data.insteadOf].map((id) => decodeURIComponent(id ?? ""));
  if ("edit" in data) return edit(data.edit, { id, instead_of });
  if ("open" in data) return openDrawer(data.title, `${view()}&${data.open}`);
  if ("clear" in data) return go(Object.fromEntries(data.clear.split(" ").map((name) => [name, ""])));
  if ("start" in data) return go({ start: data.start, end: data.end });
  if ("order" in data) return reorder(data.order);
  if ("offset" in data) return showMore(button);
  if ("export" in data) return download(data);
  if (button.id === "retitle") {
    $("#title").hidden = !$("#title").hidden;
    $("#title input").focus();
  }
}

document.addEventListener("click", ({ target }) => {
  if (!target.closest("#export")) $("#export").open = false;
  if (target.closest("button")) act(target.closest("button"));
});
document.addEventListener("submit", (event) => {
  event.preventDefault();
  const { query, title } = Object.fromEntries(new FormData(event.target));
  if (title === undefined) return go({ query: query.trim() });
  $("#retitle").focus();
  return edit("retitle", { title });
});
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") $("#export").open = false;
  if (event.target.matches("input, select")) return;
  if (event.key === "/") $("#search input").focus();
  else if (event.key === "z" && (event.ctrlKey || event.metaKey)) $("#undo").click();
  else return;
  event.preventDefault();
});
$("#group")?.addEventListener("change", ({ target }) => go({ group: target.value }));
// A link within the page also makes a step in the history.
addEventListener("popstate", () => location.search === loaded || load());
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  say(event.reason.message, "failed");
});
load();

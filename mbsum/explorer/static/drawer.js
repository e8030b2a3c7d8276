// The panel that lists the posts behind something.

import { abandon, ask } from "./requests.js";

const drawer = document.querySelector("#drawer");
const title = document.querySelector("#drawer-title");
const listing = document.querySelector("#listing");
const fitsBeside = matchMedia("(min-width: 78rem)");
const status = document.querySelector("#status");
let asked;

export async function openDrawer(name, parameters) {
  asked = new URLSearchParams(parameters);
  title.textContent = name;
  listing.replaceChildren();
  if (!drawer.open && fitsBeside.matches) drawer.show();
  else if (!drawer.open) {
    drawer.showModal();
    // Outside a modal dialog, nothing is seen or read aloud.
    drawer.append(status);
  }
  title.focus();
  const html = await ask("posts", "posts", asked);
  if (html !== null) listing.innerHTML = html;
}

export function closeDrawer() {
  abandon("posts");
  drawer.close();
}

export async function reorder(order) {
  asked.set("order", order);
  await openDrawer(title.textContent, asked);
  listing.querySelector(`[data-order="${order}"]`)?.focus();
}

export async function showMore(button) {
  const html = await ask("posts", "posts", `${asked}&offset=${button.dataset.offset}`);
  if (html === null) return;
  button.insertAdjacentHTML("afterend", html);
  button.nextElementSibling?.focus();
  button.remove();
}

export function markPinned(ids) {
  for (const button of listing.querySelectorAll('[data-edit="pin"], [data-edit="forget"]')) {
    const isPinned = ids.has(button.dataset.id);
    button.dataset.edit = isPinned ? "forget" : "pin";
    button.textContent = isPinned ? "Unpin" : "Pin";
  }
}

drawer.addEventListener("close", () => drawer.open || document.body.append(status));
document.querySelector("#close").addEventListener("click", closeDrawer);
document.addEventListener("keydown", (event) => event.key === "Escape" && closeDrawer());

// Asking the server, and telling the user what it is doing meanwhile.

const POLL_MILLISECONDS = 150;
const SHOWN_MILLISECONDS = 4000;
const status = document.querySelector("#status");
const latest = new Map();
let fading;

export function say(message, kind = "") {
  clearTimeout(fading);
  if (status.textContent !== message) status.textContent = message;
  status.className = kind;
  if (message && !kind) fading = setTimeout(() => say(""), SHOWN_MILLISECONDS);
}

async function send(address, options) {
  const response = await fetch(address, options).catch(() => {
    throw new Error("The explorer has stopped. Start it again, and open its new address.");
  });
  // Unlike response.text(), this keeps the byte-order mark that Excel needs in a CSV file.
  const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(await response.arrayBuffer());
  if (response.status >= 500) throw new Error("That failed. The terminal says why.");
  if (!response.ok) throw new Error(text);
  return { text, isPending: response.status === 202 };
}

// The answer, or null if a later request for the same purpose has replaced this one.
export async function ask(purpose, path, parameters) {
  const turn = Symbol();
  latest.set(purpose, turn);
  const isCurrent = () => latest.get(purpose) === turn;
  let waited = false;
  try {
    while (isCurrent()) {
      const { text, isPending } = await send(`${path}?${parameters}`);
      if (!isPending) return isCurrent() ? text : null;
      if (isCurrent() && status.className !== "failed") say(`${text}…`, "busy");
      waited = true;
      await new Promise((resume) => setTimeout(resume, POLL_MILLISECONDS));
    }
  } catch (error) {
    if (isCurrent()) throw error;
  } finally {
    if (waited && status.className === "busy") say("");
  }
  return null;
}

export function abandon(purpose) {
  latest.delete(purpose);
}

export function post(path, parameters, content) {
  const headers = { "Content-Type": "application/json" };
  return send(`${path}?${parameters}`, { method: "POST", headers, body: JSON.stringify(content) });
}

// Choosing a bar or a stretch of the chart, by pointer or keyboard.

const DRAG_PIXELS = 6;

export function attachBrush({ onBar, onStretch }) {
  const brush = document.querySelector("#brush");
  if (!brush) return;
  const bars = JSON.parse(brush.dataset.bars);
  const band = brush.firstElementChild;
  const readout = document.querySelector("#readout");
  const hint = readout.textContent;
  let cursor = bars.reduce((best, bar, at) => (bar.posts > bars[best].posts ? at : best), 0);
  let anchor = cursor;
  let pressedAt = null;

  const chosen = () => bars.slice(Math.min(anchor, cursor), Math.max(anchor, cursor) + 1);

  function show() {
    const run = chosen();
    const [first, last] = [run[0], run.at(-1)];
    const posts = run.reduce((sum, bar) => sum + bar.posts, 0);
    const name = first === last ? first.name : `${first.name} … ${last.name}`;
    band.hidden = false;
    band.style.left = `${100 * first.left}%`;
    band.style.width = `${100 * (last.left + last.width - first.left)}%`;
    readout.textContent = `${name}: ${posts.toLocaleString("en")} post${posts === 1 ? "" : "s"}`;
  }

  function hide() {
    pressedAt = null;
    band.hidden = true;
    readout.textContent = hint;
  }

  function choose() {
    const run = chosen();
    if (run.length === 1) onBar(run[0]);
    else onStretch(run[0].start, run.at(-1).end);
  }

  function barAt(event) {
    const { left, width } = brush.getBoundingClientRect();
    return Math.max(bars.findLastIndex((bar) => bar.left <= (event.clientX - left) / width), 0);
  }

  brush.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    brush.setPointerCapture(event.pointerId);
    pressedAt = event.clientX;
    anchor = cursor = barAt(event);
    show();
  });
  brush.addEventListener("pointermove", (event) => {
    // A finger that only taps still moves a little.
    if (pressedAt !== null && Math.abs(event.clientX - pressedAt) < DRAG_PIXELS) cursor = anchor;
    else cursor = barAt(event);
    if (pressedAt === null) anchor = cursor;
    show();
  });
  // Not on pointerup: the click that follows a tap would land on whatever that had opened.
  brush.addEventListener("click", () => pressedAt === null && anchor === cursor && choose());
  brush.addEventListener("pointerup", () => {
    if (pressedAt !== null && anchor !== cursor) choose();
    pressedAt = null;
  });
  for (const name of ["pointercancel", "pointerleave", "blur"]) brush.addEventListener(name, hide);
  brush.addEventListener("focus", show);

  brush.addEventListener("keydown", (event) => {
    const steps = { ArrowLeft: -1, ArrowRight: 1, PageUp: -10, PageDown: 10 };
    const step = { ...steps, Home: -bars.length, End: bars.length }[event.key];
    if (step) {
      cursor = Math.min(Math.max(cursor + step, 0), bars.length - 1);
      if (!event.shiftKey) anchor = cursor;
      show();
    } else if (event.key === "Enter") choose();
    else return;
    event.preventDefault();
  });
}

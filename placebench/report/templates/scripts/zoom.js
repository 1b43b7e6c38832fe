// Pans and zooms by drag, pinch, wheel, keys and buttons. A point is drawn at `k * point + (x, y)`.

import { element } from "./dom.js";

const STEP = 2;
const KEY_PX = 60;
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/** `home` gives the first view. Unless it `takesWheel`, the wheel scrolls the page until the map is zoomed. */
export function zoomable(box, { home, least, most, takesWheel, onChange }) {
  let at = home();
  let dragged = 0;
  const pointers = new Map();
  const middle = () => [box.clientWidth / 2, box.clientHeight / 2];
  const place = (event) => {
    const { left, top } = box.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };
  function go(to) {
    at = to;
    box.classList.toggle("zoomed", takesWheel || at.k > home().k);
    onChange(at);
  }
  function zoom(by, [x, y] = middle()) {
    const k = Math.min(most, Math.max(least, at.k * by));
    if (k === least && !takesWheel) return go(home());
    go({ k, x: x - ((x - at.x) * k) / at.k, y: y - ((y - at.y) * k) / at.k });
  }
  const pan = (x, y) => go({ k: at.k, x: at.x + x, y: at.y + y });
  const isOnMap = (event) => !event.target.closest("button");

  function onMove(event) {
    const before = pointers.get(event.pointerId);
    if (!before) return;
    const now = place(event);
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    const apart = (one, two) => Math.hypot(one[0] - two[0], one[1] - two[1]);
    pointers.set(event.pointerId, now);
    dragged += apart(now, before);
    if (other) zoom(apart(now, other) / (apart(before, other) || 1), other);
    else if (dragged > 4 && box.classList.contains("zoomed")) pan(now[0] - before[0], now[1] - before[1]);
  }
  function onWheel(event) {
    if (!event.ctrlKey && !box.classList.contains("zoomed")) return;
    event.preventDefault();
    zoom(STEP ** Math.max(-1, Math.min(1, -event.deltaY / (event.deltaMode ? 8 : 200))), place(event));
  }
  function onKey(event) {
    if (Object.hasOwn(ARROWS, event.key)) pan(...ARROWS[event.key].map((way) => way * KEY_PX));
    else if ("+=-".includes(event.key) && !event.ctrlKey && !event.metaKey)
      zoom(event.key === "-" ? 1 / STEP : STEP);
    else return;
    event.preventDefault();
  }

  box.tabIndex = 0;
  box.classList.add("zoomable");
  box.onpointerdown = (event) => {
    dragged = 0;
    if (isOnMap(event)) pointers.set(event.pointerId, place(event));
  };
  box.onpointerup = box.onpointercancel = box.onpointerleave = (event) => pointers.delete(event.pointerId);
  box.onpointermove = onMove;
  box.onkeydown = onKey;
  box.ondblclick = (event) => isOnMap(event) && zoom(STEP, place(event));
  box.addEventListener("wheel", onWheel, { passive: false });
  // The end of a drag is no click on what lies beneath.
  box.addEventListener("click", (event) => dragged > 4 && isOnMap(event) && event.stopPropagation(), true);
  const button = (text, ariaLabel, onclick) =>
    element("button", { ariaLabel, title: ariaLabel, onclick }, text);
  box.append(
    element(
      "div",
      { className: "zoom" },
      button("+", "Zoom in", () => zoom(STEP)),
      button("−", "Zoom out", () => zoom(1 / STEP)),
      button("⌂", "Show all", () => go(home())),
    ),
  );
  return { go, now: () => at };
}

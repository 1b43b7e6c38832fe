import { all, element, facts } from "./dom.js";
import { write } from "./format.js";

const box = document.body.appendChild(
  element("div", { className: "tooltip", role: "tooltip", hidden: true }),
);

/** A row as [label, text], for just the columns that its figure names. */
export function describe(row, tips) {
  return Object.entries(tips).map(([name, { label, form }]) => {
    if (row[name] === null || row[name] === undefined) return [label, ""];
    const hasInterval = name === "value" && Number.isFinite(row.ci_low) && Number.isFinite(row.ci_high);
    const interval = hasInterval ? ` (${write(row.ci_low, form)} to ${write(row.ci_high, form)})` : "";
    return [label, write(row[name], form) + interval];
  });
}

export function showTooltip(event, pairs, hint) {
  box.replaceChildren(facts(pairs), hint ? element("p", { className: "note" }, hint) : "");
  box.hidden = !all("dd", box).length;
  const fit = (at, size, room) => `${Math.max(4, at + size + 20 > room ? at - size - 12 : at + 12)}px`;
  box.style.left = fit(event.clientX, box.offsetWidth, innerWidth);
  box.style.top = fit(event.clientY, box.offsetHeight, innerHeight);
}

export function hideTooltip() {
  box.hidden = true;
}

addEventListener("scroll", hideTooltip, { passive: true });

// The theme, the menu and printing.

import { change } from "./address.js";
import { all } from "./dom.js";

const A4_WIDTH_PX = 700;
const toggle = document.querySelector("button.theme");
const system = matchMedia("(prefers-color-scheme: dark)");
let chosen;

/** A chosen theme stays while the reader follows links. */
export function showTheme(view) {
  chosen = ["dark", "light"].includes(view.theme) ? view.theme : chosen;
  const theme = chosen ?? (system.matches ? "dark" : "light");
  document.documentElement.dataset.theme = theme;
  toggle.ariaPressed = theme === "dark";
  toggle.onclick = () => change({ theme: theme === "dark" ? "light" : "dark" });
  if (chosen && view.theme !== chosen) queueMicrotask(() => change({ theme: chosen }));
}

system.onchange = () => change({});

function closeMenu(event) {
  const menu = document.querySelector(".menu");
  if (menu && (event.key === "Escape" || (event.type === "click" && !event.target.closest("summary"))))
    menu.open = false;
}
addEventListener("click", closeMenu);
addEventListener("keydown", closeMenu);

// Paper does not scroll, so a wide table is shrunk to fit.
addEventListener("beforeprint", () => {
  for (const table of all(".scroll > table").filter((own) => own.offsetWidth)) {
    table.style.width = "min-content";
    table.style.setProperty("--to-fit", Math.min(1, A4_WIDTH_PX / table.offsetWidth));
    table.style.width = "";
  }
  for (const notes of all("details.note:not(.numbers)")) notes.open = true;
});

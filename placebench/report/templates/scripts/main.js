// Shows the view that the address names.

import { change, current, linkTo } from "./address.js";
import { showAnswers } from "./answers.js";
import { showTheme } from "./appearance.js";
import { sortBoard } from "./boards.js";
import { loadAnswers, loadDataset } from "./data.js";
import { all, dropDown } from "./dom.js";
import { showFigure } from "./figures.js";
import { showItem } from "./item.js";
import { showMatrix } from "./matrix.js";
import { hideTooltip } from "./tooltip.js";

const pages = all("main > [data-page]");
const main = document.querySelector("main");
let latest;

function pageOf(view) {
  const named = (kind, value) => pages.find((page) => page.dataset[kind] === value);
  const kind = ["dataset", "model", "page"].find((own) => view[own]);
  return (kind ? named(kind, view[kind]) : pages[0]) ?? named("page", "unknown");
}

async function show() {
  const view = current();
  const page = pageOf(view);
  const before = latest;
  latest = { view, page };
  main.ariaBusy = true;
  hideTooltip();
  showTheme(view);
  for (const own of pages) own.hidden = own !== page;
  document.title =
    page === pages[0] ? "Placebench report" : `${page.querySelector("h1").textContent} · Placebench`;
  for (const table of all("table.board", page)) sortBoard(table, view.sort);
  if (before && before.page !== page) {
    scrollTo(0, 0);
    page.querySelector("h1").focus({ preventScroll: true });
  }
  if (page.dataset.dataset) await showDataset(page, view, before?.view ?? {});
  else if (page === pages[0]) await showHistory(page.querySelector("figure"), view);
  if (latest.view === view) main.ariaBusy = false;
}

async function showHistory(box, view) {
  const keys = box?.dataset.datasets.split(" ").filter(Boolean) ?? [];
  if (box) box.hidden = !keys.length;
  if (!keys.length) return;
  const key = keys.includes(view["pick.dataset"]) ? view["pick.dataset"] : keys[0];
  const options = keys.map((own) => [own, own]);
  dropDown(box.querySelector(".controls"), "dataset", "Dataset", options, key, (own) =>
    change({ "pick.dataset": own }),
  );
  const data = await loadDataset(key);
  if (latest.view === view) await showFigure(box, data, { "pick.dataset": key });
}

async function showDataset(page, view, before) {
  const tabs = all("[data-tab]", page);
  const tab = tabs.find((own) => own.dataset.tab === view.tab) ?? tabs[0];
  const protocol = view.protocol === "paper" ? "paper" : "standard";
  for (const own of tabs) own.hidden = own !== tab;
  for (const own of all("[data-protocol]", page)) own.hidden = own.dataset.protocol !== protocol;
  for (const link of all("[data-open]", page)) {
    link.href = linkTo({ tab: link.dataset.open, item: "", focus: "" });
    link.ariaCurrent = link.dataset.open === tab.dataset.tab ? "page" : null;
  }
  for (const button of all(".switch button", page)) {
    button.ariaPressed = button.value === protocol;
    button.onclick = () => change({ protocol: button.value });
  }
  const data = await loadDataset(view.dataset);
  const [matrix, browser, item] = [".matrix", ".browser", ".item"].map((own) => tab.querySelector(own));
  const answers = browser && (await loadAnswers(view.dataset));
  if (latest.view !== view) return;
  if (matrix) showMatrix(matrix, data, view);
  if (browser) {
    [browser.hidden, item.hidden] = [Boolean(view.item), !view.item];
    if (view.item) await showItem(item, answers, data, view);
    else showAnswers(browser, answers, data, view);
  }
  for (const badge of all(".matrix .protocol, .browser .protocol, .item .protocol", tab)) {
    badge.classList.toggle("other", protocol === "paper");
  }
  if (
    before.dataset === view.dataset &&
    (before.tab !== view.tab || (view.item && before.item !== view.item))
  ) {
    const { offsetTop, offsetHeight } = page.querySelector("header");
    scrollTo(0, Math.min(scrollY, offsetTop + offsetHeight));
    if (view.item) item.querySelector("h2")?.focus({ preventScroll: true });
  }
  for (const figure of all("figure", tab)) {
    if (latest.view !== view) return;
    await showFigure(figure, data, view);
    await new Promise((resolve) => setTimeout(resolve));
  }
}

let width = innerWidth;
addEventListener("resize", () => {
  if (innerWidth !== width) show();
  width = innerWidth;
});
addEventListener("hashchange", show);
addEventListener("viewchange", show);
show();

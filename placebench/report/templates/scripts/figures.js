// A figure with its drop-downs. Choices are shared, so picking a model turns every figure to it.

import { change, linkToItem } from "./address.js";
import { drawChart } from "./chart.js";
import { toRows } from "./data.js";
import { distinct, dropDown, element } from "./dom.js";
import { modelName, taskName, words } from "./format.js";
import { describe } from "./tooltip.js";

const MOST_TABLE_ROWS = 300;
const drawn = new WeakMap();

export async function showFigure(box, data, view) {
  const figure = data.figures[box.dataset.figure];
  figure.allRows ??= toRows(figure.rows);
  const protocol = view.protocol === "paper" ? "paper" : "standard";
  const { rows, chosen } = choose(box, figure, data, { ...view, "pick.protocol": protocol });
  const own = figure.spec.usermeta?.protocol ?? chosen.protocol ?? "standard";
  const badge = box.querySelector(".protocol");
  badge.textContent = own && `${words(own)} protocol`;
  badge.classList.toggle("other", own !== protocol);
  box.querySelector("figcaption").textContent = figure.caption;

  const chart = box.querySelector(".chart");
  const before = drawn.get(box);
  const state = JSON.stringify([chosen, chart.clientWidth, view["pick.dataset"]]);
  if (before?.state === state) return;
  // A map stays where it was, so that models can be compared on one spot.
  const area = JSON.stringify([chosen.city, chart.clientWidth]);
  const now = { state, area, zoom: before?.area === area ? before.zoom : {}, view: before?.view };
  drawn.set(box, now);
  const link = (row) => data.items.has(row.item_id) && linkToItem(row.item_id, row.model);
  const made = rows.length ? await drawChart(chart, figure, rows, link, now.zoom) : {};
  if (drawn.get(box) !== now) return made.view?.finalize();
  now.view?.finalize();
  now.view = made.view;
  const isMarked = Object.hasOwn(data.marks, chosen.model);
  const warning =
    isMarked &&
    element(
      "p",
      { className: "caveat" },
      `This result is not ranked with the others: ${data.marks[chosen.model]}.`,
    );
  const nothing = element("p", { className: "note" }, `Nothing under the ${protocol} protocol.`);
  chart.replaceChildren(...[warning, made.frame ?? nothing].filter(Boolean));
  box.querySelector(".numbers")?.remove();
  if (rows.length) box.append(numbers(rows, figure.tips, link));
}

function choose(box, figure, data, view) {
  let rows = figure.allRows;
  const chosen = {};
  for (const name of figure.choose) {
    let values = distinct(rows, name).map(String);
    if (name === "model") values.sort((one, other) => standing(data, one) - standing(data, other));
    if (name === "protocol") values = ["standard", "paper"];
    const value = values.includes(view[`pick.${name}`]) ? view[`pick.${name}`] : values[0];
    chosen[name] = value;
    rows = rows.filter((row) => String(row[name]) === value);
    if (name === "protocol" || (name === "task" && figure.allRows.every((row) => row.task === "all")))
      continue;
    const text = { model: (own) => modelName(own, data.marks), task: taskName }[name] ?? String;
    const options = values.map((own) => [own, text(own)]);
    dropDown(box.querySelector(".controls"), name, words(name), options, value, (own) =>
      change({ [`pick.${name}`]: own }),
    );
  }
  return { rows, chosen };
}

const standing = (data, model) => [...data.models, model].indexOf(model);

/** The same as a table, for a keyboard or a screen reader. It is filled when opened. */
function numbers(rows, tips, link) {
  const details = element("details", { className: "numbers note" }, element("summary", {}, "As a table"));
  const line = (row) => {
    const [first, ...rest] = describe(row, tips).map(([, text]) => text);
    const cells = [link(row) ? element("a", { href: link(row) }, first || row.item_id) : first, ...rest];
    return element("tr", {}, ...cells.map((own) => element("td", {}, own)));
  };
  const fill = () => {
    const head = element("tr", {}, ...Object.values(tips).map(({ label }) => element("th", {}, label)));
    const body = element("tbody", {}, ...rows.slice(0, MOST_TABLE_ROWS).map(line));
    const table = element("table", { className: "plain" }, element("thead", {}, head), body);
    const cut = rows.length > MOST_TABLE_ROWS ? `The first ${MOST_TABLE_ROWS} of ${rows.length} rows.` : "";
    details.append(element("div", { className: "scroll" }, table), cut);
  };
  details.addEventListener("toggle", fill, { once: true });
  return details;
}

// Who beats whom: each pair of ranked models.

import { change } from "./address.js";
import { toRows } from "./data.js";
import { distinct, dropDown, element } from "./dom.js";
import { taskName, write } from "./format.js";

const MOST_WITH_NUMBERS = 12;

export function showMatrix(box, data, view) {
  const pairs = toRows(data.comparisons);
  const tasks = distinct(pairs, "task");
  box.hidden = !tasks.length;
  if (box.hidden) return;
  const task = tasks.includes(view["pick.task"]) ? view["pick.task"] : tasks[0];
  if (tasks.length > 1) {
    const options = tasks.map((own) => [own, taskName(own)]);
    dropDown(box.querySelector(".controls"), "task", "Task", options, task, (own) =>
      change({ "pick.task": own }),
    );
  }
  if (box.dataset.task === task) return;
  box.dataset.task = task;

  const models = toRows(data.places).filter((row) => row.task === task);
  const found = new Map();
  for (const pair of pairs.filter((own) => own.task === task)) {
    found.set(`${pair.model} ${pair.other_model}`, pair);
    found.set(`${pair.other_model} ${pair.model}`, mirrored(pair));
  }
  const verdict = box.querySelector(".verdict");
  verdict.textContent = "Point at a cell for its interval and p-value.";
  const cell = (pair) => {
    if (!pair) return element("td", { className: "self" });
    const [className, sign] = pair.is_significant
      ? pair.value > 0
        ? ["wins", "▲"]
        : ["loses", "▼"]
      : ["tie", ""];
    const text =
      models.length > MOST_WITH_NUMBERS ? sign || "·" : `${sign} ${signed(pair.value, data.column)}`;
    const ariaLabel = sentence(pair, data.column);
    const tell = () => verdict.replaceChildren(ariaLabel);
    return element("td", { className, ariaLabel, title: ariaLabel, onpointerenter: tell }, text);
  };
  const heading = ({ model }, at) =>
    element("th", { scope: "col", title: model, ariaLabel: model }, `${at + 1}`);
  const line = ({ model }, at) =>
    element(
      "tr",
      {},
      element("th", { scope: "row", className: "model" }, element("b", {}, `${at + 1}`), model),
      ...models.map((other) => cell(found.get(`${model} ${other.model}`))),
    );
  const head = element(
    "thead",
    {},
    element("tr", {}, element("td", { className: "model" }), ...models.map(heading)),
  );
  box
    .querySelector(".scroll")
    .replaceChildren(element("table", {}, head, element("tbody", {}, ...models.map(line))));
}

const opposite = (value) => (value === null ? null : -value);

const mirrored = (pair) => ({
  ...pair,
  model: pair.other_model,
  other_model: pair.model,
  value: -pair.value,
  ci_low: opposite(pair.ci_high),
  ci_high: opposite(pair.ci_low),
});

const signed = (value, column) => (value > 0 ? "+" : "") + write(value, column.form);

function sentence(pair, column) {
  const decided = pair.value > 0 ? "beats" : "loses to";
  const verb = pair.is_significant ? decided : "cannot be told apart from";
  const interval =
    pair.ci_low === null ? "" : ` (${signed(pair.ci_low, column)} to ${signed(pair.ci_high, column)})`;
  const p =
    pair.p_value === null ? "" : pair.p_value < 0.001 ? ", p < 0.001" : `, p = ${write(pair.p_value)}`;
  return `${pair.model} ${verb} ${pair.other_model}: ${signed(pair.value, column)}${interval}${p}.`;
}

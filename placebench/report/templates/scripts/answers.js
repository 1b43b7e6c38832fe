// The list of answers: search, filters and order.

import { change, linkToItem } from "./address.js";
import { picture } from "./data.js";
import { distinct, dropDown, element, facts } from "./dom.js";
import { modelName, write } from "./format.js";

const PAGE = 20;
const OUTCOMES = { right: "Right", partly: "Partly right", wrong: "Wrong", miss: "No answer" };
const ORDERS = { worst: "Worst first", best: "Best first", id: "By item" };

const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const field = (answer, name) => answer[name] ?? answer.item[name];

/** Its reply as [label, text]. */
export const linesOf = (answer) => (answer.lines.startsWith("[") ? JSON.parse(answer.lines) : []);

export const titleOf = (item) => item.name || item.item_id;

export function badge(answer) {
  const text = answer.outcome === "miss" ? OUTCOMES.miss : answer.badge || OUTCOMES[answer.outcome];
  return (
    text &&
    element("span", { className: `outcome ${answer.outcome}`, title: OUTCOMES[answer.outcome] ?? "" }, text)
  );
}

/** An answer that has no error, such as a refusal, comes last either way. */
export const byError = (sign) => (one, other) =>
  (one.error === null) - (other.error === null) || sign * (one.error - other.error);

/** Baselines would fill the top of the worst answers, so they are listed only when chosen, or alone. */
const hiddenModels = (data) =>
  data.answers.some((answer) => !data.baselines.includes(answer.model)) ? data.baselines : [];

/** The answers that the view asks for, in its order. */
export function select(data, view) {
  const wanted = ["model", "outcome", ...Object.keys(data.filters)].filter((name) => view[`only.${name}`]);
  const terms = fold(view.q ?? "")
    .split(/\s+/)
    .filter(Boolean);
  const hidden = view["only.model"] ? [] : hiddenModels(data);
  const found = data.answers.filter(
    (answer) =>
      !hidden.includes(answer.model) &&
      wanted.every((name) => field(answer, name) === view[`only.${name}`]) &&
      terms.every((term) => searchable(answer).includes(term)),
  );
  const byItem = (one, other) => one.item.item_id.localeCompare(other.item.item_id, "en", { numeric: true });
  return found.sort(view.order === "id" ? byItem : byError(view.order === "best" ? 1 : -1));
}

function searchable(answer) {
  const names = ["item_id", "name", "model", "question", "truth", "answer", "verdict"];
  answer.text ??= fold([...names.map((name) => field(answer, name)), ...linesOf(answer).flat()].join("\n"));
  return answer.text;
}

export function showAnswers(box, data, { models, marks }, view) {
  showControls(box.querySelector(".controls"), data, models, marks, view);
  const found = select(data, view);
  const shown = Math.min(found.length, Number(view.shown) || PAGE);
  const [kept, answered] = [data.items.length, data.n_items].map((count) => write(count, "count"));
  const sample = `Here are ${kept} of the ${answered} items: each model's extremes, and a seeded sample of the rest.`;
  box.querySelector(".sample").textContent = data.items.length < data.n_items ? sample : "";
  box.querySelector(".count").textContent = found.length
    ? `Showing ${write(shown, "count")} of ${write(found.length, "count")} answers.`
    : "No answer matches.";
  box.querySelector(".answers").replaceChildren(...found.slice(0, shown).map((answer) => row(answer, marks)));
  const more = box.querySelector(".more");
  more.hidden = shown === found.length;
  more.onclick = () => change({ shown: shown + 2 * PAGE });
}

function showControls(controls, data, models, marks, view) {
  const set = (name) => (value) => change({ [name]: value, shown: "" });
  if (!controls.children.length) {
    const input = element("input", { type: "search", name: "q", placeholder: "A place, an id or a clue" });
    input.oninput = () => set("q")(input.value);
    controls.append(element("label", { className: "search" }, element("span", {}, "Search"), input));
  }
  const search = controls.querySelector("input");
  if (search.value !== (view.q ?? "")) search.value = view.q ?? "";
  const order = Object.hasOwn(ORDERS, view.order) ? view.order : "worst";
  dropDown(controls, "order", "Order", Object.entries(ORDERS), order, set("order"));

  data.options ??= optionsOf(data, models, marks);
  for (const [name, label, options] of data.options) {
    const value = view[`only.${name}`] ?? "";
    // A link may name a value that this report lacks; the list is then empty, and this says why.
    const stray = value && !options.some(([own]) => own === value) ? [[value, value]] : [];
    if (!options.length && !value) continue;
    const every = name === "model" && hiddenModels(data).length ? "All but baselines" : "All";
    dropDown(controls, name, label, [["", every], ...options, ...stray], value, set(`only.${name}`));
  }
}

function optionsOf(data, models, marks) {
  const outcomes = distinct(data.answers, "outcome");
  const values = (name) => [...new Set(data.answers.map((answer) => field(answer, name)))].filter(Boolean);
  const sorted = (name) => values(name).sort((one, other) => one.localeCompare(other, "en"));
  return [
    ["model", "Model", models.map((model) => [model, modelName(model, marks)])],
    ...Object.entries(data.filters).map(([name, label]) => [
      name,
      label,
      sorted(name).map((own) => [own, own]),
    ]),
    ["outcome", "Outcome", Object.entries(OUTCOMES).filter(([own]) => outcomes.includes(own))],
  ];
}

function row(answer, marks) {
  const { item } = answer;
  const href = linkToItem(item.item_id, answer.model);
  const src = picture(item.picture);
  const heading = element(
    "p",
    { className: "heading" },
    element("a", { href }, titleOf(item)),
    item.name && element("small", {}, item.item_id),
    badge(answer),
  );
  const lines = facts([
    ["Model", modelName(answer.model, marks)],
    ["Asked", answer.question],
    ["Truth", answer.truth],
    ["Answer", answer.answer],
    ["Verdict", answer.verdict],
  ]);
  const thumbnail =
    src && element("a", { href, tabIndex: -1, ariaHidden: true }, element("img", { src, alt: "" }));
  return element("li", { className: "sheet answer" }, thumbnail, element("div", {}, heading, lines));
}

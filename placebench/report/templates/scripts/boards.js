import { change } from "./address.js";
import { all } from "./dom.js";

const label = (heading) => heading.textContent.trim();

/** `sort` is a heading, which sorts best first; with a leading `-`, the other way. */
export function sortBoard(table, sort = "Place") {
  const headings = all("thead th", table);
  const heading = headings.find((own) => [label(own), `-${label(own)}`].includes(sort)) ?? headings[0];
  const isReversed = sort === `-${label(heading)}`;
  const sign = (heading.dataset.first === "ascending") === isReversed ? -1 : 1;
  for (const own of headings) {
    own.ariaSort = own === heading ? (sign > 0 ? "ascending" : "descending") : null;
    own.onclick = () => change({ sort: own === heading && !isReversed ? `-${label(own)}` : label(own) });
  }
  const value = (row, at = heading.cellIndex) => row.cells[at].dataset.value;
  // A sample or a stale result stays below the ranked ones, whatever it scored.
  const tier = (row) => 2 * row.classList.contains("unranked") + (value(row) === undefined);
  const byName = (one, other) => sign * value(one).localeCompare(value(other), "en", { numeric: true });
  const byValue = (one, other) =>
    tier(one) - tier(other) || sign * (value(one) - value(other)) || value(one, 0) - value(other, 0);
  const body = table.tBodies[0];
  const rows = [...body.rows].sort(heading.classList.contains("model") ? byName : byValue);
  if (rows.some((row, at) => row !== body.rows[at])) body.append(...rows);
}

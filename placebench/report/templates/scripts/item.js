// One item: its picture, its map, and every model's answer with its clues.

import { linkTo } from "./address.js";
import { badge, byError, linesOf, select, titleOf } from "./answers.js";
import { picture } from "./data.js";
import { distinct, element, facts } from "./dom.js";
import { modelName } from "./format.js";
import { drawMap } from "./map.js";

export async function showItem(box, data, { marks }, view) {
  const item = data.items.find((own) => own.item_id === view.item);
  const steps = element("nav", { className: "steps", ariaLabel: "Items" }, ...links(item, data, view));
  if (!item)
    return box.replaceChildren(
      steps,
      element("p", { className: "sheet empty" }, "This report lacks that item."),
    );
  const answers = data.answers.filter((answer) => answer.item === item).sort(byError(1));
  const guesses = answers.filter((answer) => answer.lat !== null);
  const frame = (item.true_lat !== null || guesses.length > 0) && element("div", { className: "sheet map" });
  let map;
  const card = (answer) => {
    const number = guesses.indexOf(answer) + 1;
    const onclick = () => {
      map?.show(answer);
      frame.scrollIntoView({ block: "nearest" });
    };
    const pin =
      number > 0 &&
      element("button", { className: "pin", title: "Show it on the map", onclick }, `${number}`);
    const heading = element(
      "p",
      { className: "heading" },
      pin,
      element("b", {}, modelName(answer.model, marks)),
      badge(answer),
    );
    const given = facts([
      ["Answer", answer.answer],
      ["Verdict", answer.verdict],
    ]);
    return element(
      "li",
      { className: `sheet ${answer.model === view.focus ? "focus" : ""}` },
      heading,
      given,
      clues(answer),
    );
  };
  const task = (name) => {
    const own = answers.filter((answer) => answer.task === name);
    const asked = facts([
      ["Asked", own[0].question],
      ["Truth", own.find((answer) => answer.truth)?.truth],
    ]);
    return element(
      "section",
      { className: "task" },
      asked,
      element("ol", { className: "replies" }, ...own.map(card)),
    );
  };
  box.replaceChildren(
    steps,
    element("h2", { tabIndex: -1 }, titleOf(item), " ", item.name && element("small", {}, item.item_id)),
    element("div", { className: "exhibit" }, photo(item), frame),
    element(
      "p",
      { className: "note" },
      element("span", { className: "protocol" }, "Standard protocol"),
      " The best answer is first.",
    ),
    ...distinct(answers, "task").sort().map(task),
  );
  if (frame) map = await drawMap(frame, item, guesses, view.focus, data.items);
}

/** Back to the list, and to this item's neighbours in it. */
function links(item, data, view) {
  const items = distinct(select(data, view), "item");
  const at = items.indexOf(item);
  const step = (to, text) =>
    at >= 0 && to && element("a", { href: linkTo({ item: to.item_id, focus: "" }) }, text);
  const back = element("a", { href: linkTo({ item: "", focus: "" }) }, "← All answers");
  return [back, step(items[at - 1], "Previous"), step(items[at + 1], "Next")];
}

function photo(item) {
  const src = picture(item.picture);
  if (!src)
    return (
      item.picture && element("p", { className: "sheet empty note" }, "Its picture is not in this report.")
    );
  const image = element("img", { src, alt: `The picture of ${titleOf(item)}` });
  return element(
    "div",
    { className: "sheet photo" },
    image,
    item.credit && element("p", { className: "note" }, item.credit),
  );
}

function clues(answer) {
  if (answer.lines === "-")
    return element("p", { className: "note" }, "Its reply is left out, to keep this file small.");
  const line = ([label, text]) => element("p", {}, label && element("b", {}, `${label}. `), text);
  return answer.lines && element("div", { className: "clues" }, ...linesOf(answer).map(line));
}

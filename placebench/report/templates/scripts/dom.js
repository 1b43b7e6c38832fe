// Text from users and models is only ever set as text, never as HTML.

export const all = (selector, within = document) => [...within.querySelectorAll(selector)];

export const distinct = (rows, name) => [...new Set(rows.map((row) => row[name]))];

/** Children that are empty or false are left out. */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

export function shape(tag, attributes = {}, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** Updates the drop-down of this name in place, so that it keeps the focus. Options are [value, text]. */
export function dropDown(controls, name, label, options, value, onPick) {
  let select = all("select", controls).find((own) => own.name === name);
  if (!select) {
    select = element("select", { name });
    controls.append(element("label", {}, element("span", {}, label), select));
  }
  const listed = JSON.stringify(options);
  if (select.listed !== listed) {
    select.replaceChildren(...options.map(([own, text]) => new Option(text, own)));
    select.listed = listed;
  }
  select.value = value;
  select.onchange = () => onPick(select.value);
}

export const facts = (pairs) =>
  element(
    "dl",
    {},
    ...pairs.flatMap(([label, text]) => (text ? [element("dt", {}, label), element("dd", {}, text)] : [])),
  );

const fixed = (value, decimals) =>
  value.toLocaleString("en-US", {
    minimumFractionDigits: decimals,
    maximumFractionDigits: decimals,
    signDisplay: "negative",
  });

/** As the tables write it: see `Column.write`. */
export function write(value, form = "number") {
  if (typeof value !== "number") return String(value);
  if (form === "share") return `${fixed(100 * value, 1)}%`;
  if (form === "count") return fixed(value, 0);
  if (form === "money") return `$${value >= 1 || value <= 0 ? fixed(value, 2) : value.toPrecision(3)}`;
  return fixed(value, 3 - [1, 10, 100].filter((step) => Math.abs(value) >= step).length);
}

export const words = (name) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");

export const taskName = (task) => (task === "all" ? "All" : words(task));

/** With why its result cannot be taken at face value, if so. */
export const modelName = (model, marks) =>
  Object.hasOwn(marks, model) ? `${model} (${marks[model]})` : model;

const loaded = new Map();

/** One of the page's packed blocks, unpacked at its first use. */
export function load(id, prepare = (value) => value) {
  if (!loaded.has(id)) loaded.set(id, unzip(document.getElementById(id).textContent).then(prepare));
  return loaded.get(id);
}

function unzip(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/** From columns, in which each text is written once. */
export function toRows(columns) {
  const entries = Object.entries(columns);
  return entries[0][1].at.map((_, row) =>
    Object.fromEntries(
      entries.map(([name, { at, texts }]) => [name, texts ? (texts[at[row]] ?? null) : at[row]]),
    ),
  );
}

export const loadDataset = (key) =>
  load(`dataset.${key}`, (data) => ({ ...data, items: new Set(data.items) }));

export const loadAnswers = (key) =>
  load(`answers.${key}`, (data) => {
    const items = toRows(data.items);
    const answers = toRows(data.answers).map((answer) => ({ ...answer, item: items[answer.item] }));
    return { ...data, items, answers };
  });

export const picture = (name) => document.getElementById(`picture.${name}`)?.textContent;

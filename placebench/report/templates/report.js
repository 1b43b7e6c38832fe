// Text from users and models is only ever set as text, never as HTML.
const data = JSON.parse(document.getElementById("data").textContent);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const feature = (geometry) => ({ type: "Feature", geometry });
const distinct = (rows, name) => [...new Set(rows.map((row) => row[name]))];
const PAGE = 12;

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function unpack(columns) {
  const entries = Object.entries(columns);
  return entries[0][1].at.map((_, row) =>
    Object.fromEntries(entries.map(([name, { at, texts }]) => [name, texts ? (texts[at[row]] ?? null) : at[row]])),
  );
}

function chooser(name, values, chosen, onChange) {
  const options = values.map((value) => new Option(value || "all", value, false, value === chosen));
  const select = element("select", { name, onchange: () => onChange(select.value) }, ...options);
  return element("label", {}, name, select);
}

function sortBy(heading) {
  const table = heading.closest("table");
  const isText = heading.classList.contains("model");
  const first = heading.cellIndex < 2 ? "ascending" : "descending";
  const order = heading.ariaSort ? (heading.ariaSort === "ascending" ? "descending" : "ascending") : first;
  all("thead th", table).forEach((other) => (other.ariaSort = other === heading ? order : null));
  const rows = [...table.tBodies[0].rows].sort((one, other) => {
    const [a, b] = [one, other].map((row) => row.cells[heading.cellIndex].dataset.value);
    if (a === "" || b === "") return (a === "") - (b === "");
    return (isText ? a.localeCompare(b) : a - b) * (order === "ascending" ? 1 : -1);
  });
  table.tBodies[0].append(...rows);
}

// The figures of one panel share their choices, so that picking a model turns all of them to it.
const choices = new Map();
const views = new Map();
const inSight = new Set();

function draw(figure) {
  const panel = figure.closest(".panel");
  const { models, figures } = data.panels[panel.dataset.key];
  const { spec, choose, shapes, rows: packed } = figures[figure.dataset.figure];
  const chart = figure.querySelector(".chart");
  const chosen = choices.get(panel) ?? choices.set(panel, {}).get(panel);
  const state = JSON.stringify([chosen, document.body.dataset.protocol, figure.clientWidth]);
  if (!figure.clientWidth || figure.dataset.state === state) return;
  figure.dataset.state = state;

  let rows = unpack(packed);
  const controls = [];
  for (const name of choose) {
    let values = distinct(rows, name);
    if (name === "model") values = models.filter((model) => values.includes(model));
    const wish = name === "protocol" ? document.body.dataset.protocol : chosen[name];
    const value = values.includes(wish) || name === "protocol" ? wish : values[0];
    rows = rows.filter((row) => row[name] === value);
    if (name === "protocol" || !values.length) continue;
    controls.push(chooser(name, values, value, (picked) => ((chosen[name] = picked), redraw())));
  }
  figure.querySelector(".controls").replaceChildren(...controls);
  views.get(figure)?.then((drawn) => drawn.finalize());
  if (!rows.length) return chart.replaceChildren(element("p", { className: "note" }, "Nothing under this protocol."));
  if (Object.keys(shapes).length) rows = rows.map((row) => ({ ...feature(shapes[row.shape]), ...row }));

  const { aspect = 0.6, least_width = 0 } = spec.usermeta ?? {};
  const width = Math.max(chart.clientWidth, least_width);
  const whole = {
    data: { name: "rows" },
    width,
    height: Math.round(width * aspect),
    padding: 8,
    autosize: { type: "fit-x", contains: "padding" },
    ...spec,
    datasets: { rows, land: spec.projection ? data.land.map(feature) : [] },
  };
  const config = structuredClone(data.theme);
  config.axis.labelLimit = Math.min(260, width * 0.4);
  const canvas = element("div");
  chart.replaceChildren(canvas);
  const tooltip = { formatTooltip: describe };
  views.set(figure, vegaEmbed(canvas, whole, { config, tooltip, renderer: "svg", actions: false }));
}

function describe(row, escape) {
  const isShown = ([name, value]) => value !== null && typeof value !== "object" && !/^(_|type$|shape$)/.test(name);
  const lines = Object.entries(row).filter(isShown);
  return lines.map(([name, value]) => `${escape(name)}: <b>${escape(String(value))}</b>`).join("<br>");
}

const redraw = () => inSight.forEach(draw);
const watcher = new IntersectionObserver(
  (entries) => {
    entries.forEach(({ target, isIntersecting }) => inSight[isIntersecting ? "add" : "delete"](target));
    redraw();
  },
  { rootMargin: "1500px" },
);

function answerCard(row, pictures) {
  const facts = ["question", "truth", "answer", "verdict"].filter((name) => row[name]);
  const parts = [
    pictures[row.image_id] && element("img", { src: pictures[row.image_id], alt: `The picture of ${row.item_id}` }),
    element("div", {}, row.outcome && element("span", { className: `outcome ${row.outcome}` }, row.outcome), element("b", {}, row.model)),
    element("dl", {}, ...facts.flatMap((name) => [element("dt", {}, name), element("dd", {}, row[name])])),
    row.reply && element("details", {}, element("summary", {}, "Reply and reasoning"), element("pre", {}, row.reply)),
    element("p", { className: "note" }, [row.item_id, row.credit].filter(Boolean).join(" · ")),
  ];
  return element("div", { className: "answer" }, ...parts.filter(Boolean));
}

function startBrowser(browser) {
  const { answers, pictures, models } = data.panels[browser.closest(".panel").dataset.key];
  const rows = unpack(answers);
  const answering = models.filter((model) => rows.some((row) => row.model === model));
  const wanted = { model: answering[0], place: "", outcome: "" };
  const more = browser.querySelector(".more");
  let shown = PAGE / 2;
  function show() {
    const found = rows.filter((row) => Object.entries(wanted).every(([name, value]) => !value || row[name] === value));
    browser.querySelector(".answers").replaceChildren(...found.slice(0, shown).map((row) => answerCard(row, pictures)));
    browser.querySelector(".count").textContent = `Showing ${Math.min(shown, found.length)} of ${found.length}.`;
    more.hidden = found.length <= shown;
  }
  for (const name of Object.keys(wanted)) {
    const values = name === "model" ? answering : distinct(rows, name).filter(Boolean).sort();
    const pick = (value) => ((wanted[name] = value), (shown = PAGE / 2), show());
    if (values.length) browser.querySelector(".controls").append(chooser(name, ["", ...values], wanted[name], pick));
  }
  more.onclick = () => ((shown += PAGE), show());
  show();
}

function openPanel(key) {
  const suite = all(".panel").find((panel) => panel.dataset.key === key).closest(".suite");
  all(".panel", suite).forEach((panel) => (panel.hidden = panel.dataset.key !== key));
  all(".tabs button", suite).forEach((tab) => (tab.ariaPressed = tab.dataset.open === key));
}

function useProtocol(protocol) {
  document.body.dataset.protocol = protocol;
  all("[data-choose-protocol]").forEach((button) => (button.ariaPressed = button.dataset.chooseProtocol === protocol));
  redraw();
}

all(".board thead th").forEach((heading) => (heading.onclick = () => sortBy(heading)));
all("[data-open]").forEach((opener) => (opener.onclick = () => openPanel(opener.dataset.open)));
all("[data-choose-protocol]").forEach((button) => (button.onclick = () => useProtocol(button.dataset.chooseProtocol)));
all("figure").forEach((figure) => watcher.observe(figure));
all(".browser").forEach(startBrowser);
addEventListener("resize", redraw);

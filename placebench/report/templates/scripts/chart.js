// Draws one Vega-Lite spec.

import { load } from "./data.js";
import { element } from "./dom.js";
import { describe, hideTooltip, showTooltip } from "./tooltip.js";
import { zoomable } from "./zoom.js";

const theme = document.getElementById("theme").textContent;
const feature = (geometry) => ({ type: "Feature", geometry });
const MOST_ZOOM = 4096;

/** `link` gives a row's address, if it has one. `zoom` is where a map was left. Returns Vega's view. */
export async function drawChart(box, figure, rows, link, zoom) {
  const { spec, shapes, tips } = figure;
  const { aspect = 0.6, least_width: leastWidth = 0 } = spec.usermeta ?? {};
  const width = Math.max(box.clientWidth, leastWidth);
  const hasShapes = Object.keys(shapes).length > 0;
  const whole = {
    data: { name: "rows" },
    width,
    height: Math.max(220, Math.round(width * aspect)),
    padding: 8,
    autosize: { type: "fit-x", contains: "padding" },
    ...spec,
    datasets: {
      rows: rows.map((row) => ({ ...(hasShapes && feature(shapes[row.shape])), ...row })),
      land: spec.projection ? (await load("world")).land.map(feature) : [],
    },
  };
  const canvas = element("div", { role: "img", ariaLabel: figure.title });
  const { view } = await vegaEmbed(canvas, whole, {
    config: { ...JSON.parse(theme), aria: false },
    patch: spec.projection ? withZoom : undefined,
    renderer: "svg",
    actions: false,
    defaultStyle: false,
    tooltip: (_, event, item, value) => {
      const address = value && link(item.datum);
      canvas.classList.toggle("linked", Boolean(address));
      if (value) showTooltip(event, describe(item.datum, tips), address && "Select to open it.");
      else hideTooltip();
    },
  });
  view.addEventListener("click", (_, item) => {
    const address = item?.datum && link(item.datum);
    if (address) location.hash = address;
  });
  const frame = element("div", {}, canvas);
  if (spec.projection) {
    const onChange = (to) => view.signal("zoom", Object.assign(zoom, to) && to).runAsync();
    const home = () => ({ k: 1, x: 0, y: 0 });
    const map = zoomable(frame, { home, least: 1, most: MOST_ZOOM, takesWheel: false, onChange });
    if (zoom.k) map.go({ ...zoom });
  }
  return { view, frame };
}

/** Vega-Lite fits a projection to the chart; this fits it to a larger box that can move. */
function withZoom(spec) {
  spec.signals = [...(spec.signals ?? []), { name: "zoom", value: { k: 1, x: 0, y: 0 } }];
  for (const projection of spec.projections) {
    projection.size = undefined;
    projection.extent = { signal: "[[zoom.x, zoom.y], [zoom.x + zoom.k * width, zoom.y + zoom.k * height]]" };
  }
  for (const mark of spec.marks) mark.clip = true;
  return spec;
}

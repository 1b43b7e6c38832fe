// An item's map, in Web Mercator: the truth, each guess, and the towns around.

import { linkToItem } from "./address.js";
import { load } from "./data.js";
import { shape } from "./dom.js";
import { write } from "./format.js";
import { hideTooltip, showTooltip } from "./tooltip.js";
import { zoomable } from "./zoom.js";

const EQUATOR_KM = 40075;
const RINGS_KM = [1, 25, 200];
const MOST_TOWNS = 24;
// The outlines are good to some tens of kilometres, so closer in they would put a port in the sea.
const MOST_LAND_PX = 24000;
const LAND_UNITS = 1000;
const MOST_NEIGHBOURS = 300;
const NEIGHBOURS_IN_SIGHT = 8;
// Its positions are whole degrees.
const isPrivate = document.body.classList.contains("private");

/** Into a square of side 1. */
function project(lon, lat) {
  const radians = (Math.max(-85, Math.min(85, lat)) * Math.PI) / 180;
  return [lon / 360 + 0.5, 0.5 - Math.asinh(Math.tan(radians)) / (2 * Math.PI)];
}

const ringsOf = ({ type, coordinates }) =>
  ({ Polygon: coordinates, MultiPolygon: coordinates?.flat() })[type] ?? [];
const pathOf = (rings, toPoint) => rings.map((ring) => `M${ring.map(toPoint).join("L")}Z`).join("");

export async function drawMap(box, item, guesses, focus, items) {
  const world = await load("world");
  const truth = item.true_lat === null ? null : project(item.true_lon, item.true_lat);
  const centre = truth ?? project(guesses[0].lon, guesses[0].lat);
  // The copy of a point that is nearest, which may lie across the date line.
  const near = ([x, y], to = centre[0]) => [x + Math.round(to - x), y];
  const points = new Map(guesses.map((guess) => [guess, near(project(guess.lon, guess.lat))]));
  const outlineOf = (own) =>
    ringsOf(JSON.parse(own.outline || "{}")).map((ring) => ring.map((corner) => near(project(...corner))));
  const outline = outlineOf(item);
  const neighbours = nearest(item, items).map((own) => [own, outlineOf(own)]);
  world.path ??= pathOf(world.land.flatMap(ringsOf), (corner) =>
    project(...corner).map((own) => (own * LAND_UNITS).toFixed(2)),
  );
  world.points ??= world.towns.map(([name, lon, lat]) => [name, project(lon, lat)]);
  const land = shape(
    "g",
    { class: "land" },
    ...[-1, 0, 1].map((copy) =>
      shape("path", { d: world.path, transform: `translate(${copy * LAND_UNITS})` }),
    ),
  );
  const above = shape("g");
  box.append(shape("svg", { role: "img", "aria-label": "The truth and the guesses on a map" }, land, above));

  function fit(shown) {
    const ends = (axis) => [
      Math.min(...shown.map((own) => own[axis])),
      Math.max(...shown.map((own) => own[axis])),
    ];
    const [[left, right], [top, bottom]] = [ends(0), ends(1)];
    const least = (isPrivate ? 1000 : 0.3) / EQUATOR_KM;
    const [width, height] = [box.clientWidth, box.clientHeight];
    const k = Math.min(
      (width - 100) / Math.max(right - left, least),
      (height - 100) / Math.max(bottom - top, least),
    );
    return { k, x: width / 2 - (k * (left + right)) / 2, y: height / 2 - (k * (top + bottom)) / 2 };
  }
  function draw({ k, x, y }) {
    const onScreen = (point) => [k * point[0] + x, k * point[1] + y];
    const pixelsPerKm = (at) => (k * Math.cosh(2 * Math.PI * (at - 0.5))) / EQUATOR_KM;
    box.classList.toggle("close", k > MOST_LAND_PX);
    land.setAttribute("transform", `translate(${x} ${y}) scale(${k / LAND_UNITS})`);
    const [here, middle] = [truth && onScreen(truth), (box.clientWidth / 2 - x) / k];
    const pins = [...points].map(([guess, point], at) =>
      pin(guess, onScreen(point), at + 1, guess.model === focus),
    );
    const line = (point) => shape("path", { class: "error", d: `M${here}L${onScreen(point)}` });
    above.replaceChildren(
      ...neighbours.map(([own, rings]) => neighbour(own, pathOf(rings, onScreen))),
      ...towns(box, world.points, (point) => onScreen(near(point, middle))),
      ...(truth && points.size && !isPrivate ? rings(here, pixelsPerKm(truth[1])) : []),
      ...(truth ? [...points.values()].map(line) : []),
      shape("path", { class: "region", d: pathOf(outline, onScreen) }),
      ...pins
        .reverse()
        .sort((one, other) => one.classList.contains("focus") - other.classList.contains("focus")),
      ...(truth ? [flag(here, points.size ? "Truth" : "")] : []),
      scaleBar(box, pixelsPerKm((box.clientHeight / 2 - y) / k)),
    );
  }
  const around = neighbours.slice(0, NEIGHBOURS_IN_SIGHT).flatMap(([, rings]) => rings.flat());
  const home = () => fit([centre, ...points.values(), ...outline.flat(), ...around]);
  const map = zoomable(box, { home, least: 200, most: 2 ** 26, takesWheel: true, onChange: draw });
  new ResizeObserver(() => box.clientWidth && map.go(home())).observe(box);
  return { show: (guess) => map.go(fit([centre, points.get(guess)])) };
}

/** The other regions of its city. */
function nearest(item, items) {
  const apart = (own) => Math.hypot(own.true_lat - item.true_lat, own.true_lon - item.true_lon);
  const others = items.filter((own) => own !== item && own.outline && own.place === item.place);
  return others.sort((one, other) => apart(one) - apart(other)).slice(0, MOST_NEIGHBOURS);
}

function neighbour(item, d) {
  const made = shape("g", { class: "neighbour" }, shape("title", {}, item.name), shape("path", { d }));
  made.onclick = () => location.assign(linkToItem(item.item_id));
  return made;
}

const placed = (className, [x, y], ...children) =>
  shape("g", { class: className, transform: `translate(${x} ${y})` }, ...children);

const flag = (at, label) =>
  placed("truth", at, shape("path", { d: "M0,0L-7,-14A8,8 0 1 1 7,-14Z" }), shape("text", { y: -31 }, label));

function pin(guess, at, number, isFocus) {
  const made = placed(
    `guess ${isFocus ? "focus" : ""}`,
    at,
    shape("circle", { r: 10 }),
    shape("text", { y: 4 }, `${number}`),
  );
  const tips = { Model: guess.model, Guess: guess.answer, Error: guess.badge };
  made.onpointerenter = (event) => showTooltip(event, Object.entries(tips));
  made.onpointerleave = hideTooltip;
  return made;
}

const rings = (at, pixelsPerKm) =>
  RINGS_KM.map((km) => [km, km * pixelsPerKm])
    .filter(([, r]) => r > 24 && r < 2000)
    .map(([km, r]) => placed("ring", at, shape("circle", { r }), shape("text", { y: r + 13 }, `${km} km`)));

/** The largest that are in sight, and clear of each other. */
function towns(box, all, onScreen) {
  const [width, height] = [box.clientWidth, box.clientHeight];
  const shown = [];
  for (const [name, point] of all) {
    const [x, y] = onScreen(point);
    if (x < 0 || y < 8 || x > width - 7 * name.length || y > height - 30) continue;
    if (shown.every(([, at]) => Math.abs(at[0] - x) > 120 || Math.abs(at[1] - y) > 34))
      shown.push([name, [x, y]]);
    if (shown.length === MOST_TOWNS) break;
  }
  return shown.map(([name, at]) =>
    placed("town", at, shape("circle", { r: 2 }), shape("text", { x: 5, y: 4 }, name)),
  );
}

function scaleBar(box, pixelsPerKm) {
  const power = 10 ** Math.floor(Math.log10(120 / pixelsPerKm));
  const km = power * [5, 2, 1].find((own) => own * power * pixelsPerKm <= 120.01);
  const text = km < 1 ? `${Math.round(1000 * km)} m` : `${write(km, "count")} km`;
  return placed(
    "scale",
    [12, box.clientHeight - 12],
    shape("path", { d: `M0,-5V0H${km * pixelsPerKm}V-5` }),
    shape("text", { x: 4, y: -6 }, text),
  );
}

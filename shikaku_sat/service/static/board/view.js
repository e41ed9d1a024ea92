// The board on screen: the picture, the row and column numbers, the cursor and the legend.

import { byId, element, onClicks, setAvailable, svgElement } from "../dom.js";
import { spanning } from "../puzzle.js";
import { SHOWN, shownFrame } from "../shown.js";
import { redo, state, timelineInUse, undo, update, watch } from "../state.js";
import { READABLE, RULER, camera, cellsInView, frameSize, reveal, zoom } from "./camera.js";
import { UNIT, outlined, paint } from "./painter.js";
import { LAYERS, currentPalette, darkScheme, legendOf } from "./palette.js";

export const ZOOM_STEP = 1.5;
// In pixels, on a ruler.
const ROOM_FOR_A_NUMBER = 22;

let isDue = false, lastShown = null;

export function setUpView() {
  watch([...SHOWN, "puzzle", "cursor", "anchor", "camera"], drawSoon);
  watch(SHOWN, drawLegend);
  watch(SHOWN, revealFrame);
  watch(["history", "tab"], () => {
    setAvailable("undo", timelineInUse().past.length);
    setAvailable("redo", timelineInUse().future.length);
  });
  // On a phone, the buttons that bring another puzzle are far below the board.
  watch(["opened"], () => state.opened && byId("frame").scrollIntoView({ block: "nearest" }));
  new ResizeObserver(drawSoon).observe(byId("frame"));
  darkScheme.addEventListener("change", drawSoon);
  darkScheme.addEventListener("change", drawLegend);
  onClicks({ undo, redo, "zoom-in": () => zoom(ZOOM_STEP), "zoom-out": () => zoom(1 / ZOOM_STEP), fit: () => update({ camera: null }) });
}

// A frame that the user has asked for is brought into view. A quiet one comes unasked, and moves nothing.
function revealFrame() {
  const frame = shownFrame(), isNew = frame !== lastShown;
  lastShown = frame;
  if (frame.isQuiet || !isNew) return;
  reveal(LAYERS.flatMap(({ key }) => frame[key] ?? []), READABLE);
  // Once the caption is there too. If the two do not fit on a phone, the board comes first.
  queueMicrotask(() => ["caption", "frame"].forEach(id => byId(id).scrollIntoView({ block: "nearest" })));
}

function drawSoon() {
  if (isDue) return;
  isDue = true;
  requestAnimationFrame(() => {
    isDue = false;
    draw();
  });
}

function draw() {
  const palette = currentPalette(), { pixels, x, y } = camera(), window = cellsInView();
  const chosen = spanning(state.anchor ?? state.cursor, state.cursor);
  const picture = svgElement("g", { transform: `translate(${x} ${y}) scale(${pixels / UNIT})` },
    paint(state.puzzle, shownFrame(), palette, window, pixels),
    outlined([chosen], palette.cursor, 3, { pixels }, "cursor"));
  byId("board").replaceChildren(picture, rulers(window, palette), ...(state.anchor ? [areaTag(chosen, palette)] : []));
}

function rulers(window, palette) {
  const { pixels, x, y } = camera(), { width, height } = frameSize();
  const every = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000].find(step => step * pixels >= ROOM_FOR_A_NUMBER) ?? 2000;
  const numbers = (first, count) => Array.from({ length: count }, (_, n) => first + n + 1).filter(number => number % every === 0);
  // They lie along the board's edge, or along the frame's once that is out of view. The 2 spare its outline.
  const left = Math.max(RULER, x) - 2, top = Math.max(RULER, y) - 2;
  const cols = numbers(window.left, window.width).map(number => ({ number, x: x + (number - 0.5) * pixels, y: top - 6 })).filter(each => each.x > left);
  const rows = numbers(window.top, window.height).map(number => ({ number, x: left - 12, y: y + (number - 0.5) * pixels + 4 })).filter(each => each.y > top);
  return svgElement("g", { fill: palette.faint, "font-size": 11, "text-anchor": "middle", "data-layer": "rulers" },
    svgElement("path", { d: `M0 0H${width}V${top}H${left}V${height}H0z`, fill: palette.paper }),
    [...cols, ...rows].map(({ number, ...place }) => svgElement("text", place, String(number))));
}

// The area so far, above the rectangle, where a finger does not hide it.
function areaTag({ top, left, height, width }, palette) {
  const { pixels, x, y } = camera();
  const place = { x: x + (left + width / 2) * pixels, y: Math.max(14, y + top * pixels - 6) };
  const halo = { stroke: palette.paper, "stroke-width": 6, "paint-order": "stroke" };
  return svgElement("text", { ...place, ...halo, fill: palette.cursor, "font-weight": 700, "text-anchor": "middle" }, `${height} × ${width} = ${height * width}`);
}

function drawLegend() {
  const entries = legendOf(shownFrame(), currentPalette()).map(({ name, fill = "none", stroke = "none", isDashed }) => {
    const sample = svgElement("rect", { x: 1, y: 1, width: 13, height: 13, fill, stroke, "stroke-width": 2, "stroke-dasharray": isDashed ? 3 : 0 });
    return element("li", {}, svgElement("svg", { width: 15, height: 15, "aria-hidden": true }, sample), name);
  });
  byId("legend").replaceChildren(...entries);
}

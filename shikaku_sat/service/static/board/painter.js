// A puzzle and a frame as SVG elements, for the screen and for a download alike. One cell is UNIT wide.

import { svgElement } from "../dom.js";
import { HOLE, clueParts, overlap } from "../puzzle.js";
import { LAYERS } from "./palette.js";

export const UNIT = 32;
// On smaller cells, in pixels, numbers cannot be read and become dots, and the lattice would be a grey blur.
const LEAST_FOR_NUMBERS = 9, LEAST_FOR_LATTICE = 5;
// The width and height of the frame around a clue that demands a shape.
const BADGES = { s: [0.62, 0.62], w: [0.8, 0.46], t: [0.46, 0.8] };

// Only what lies in `window`, a rectangle of cells, is painted. `pixels` is the size of a cell on screen.
export function paint(puzzle, frame, palette, window, pixels) {
  const pen = { palette, pixels, inView: rectangles => rectangles.filter(each => overlap(each, window)) };
  const whole = { top: 0, left: 0, height: puzzle.rows, width: puzzle.cols };
  const done = pen.inView(typeof frame.done === "function" ? frame.done() : frame.done ?? []);
  const contents = contentsOf(puzzle, window);
  return [
    filled([whole], palette.paper),
    ...shaded(done, frame, puzzle, pen),
    ...tinted(frame, window, pen),
    filled(contents.filter(each => each.text === HOLE), palette.hole, "holes"),
    ...(pixels >= LEAST_FOR_LATTICE ? [lattice(window, pen)] : []),
    outlined([...done, ...pen.inView(frame.outlined ?? [])], palette.ink, Math.min(2.5, pixels / 9), pen, "borders"),
    outlined([whole], palette.ink, 2, pen),
    ...LAYERS.filter(layer => layer.stroke && frame[layer.key]).map(layer => nested(pen.inView(frame[layer.key]), layer, pen)),
    ...clues(contents.filter(each => each.text !== HOLE), pen),
    ...(frame.weights && pixels >= 2 * LEAST_FOR_NUMBERS ? [weightLabels(frame.weights, window, pen)] : []),
  ];
}

function* cellsIn({ top, left, height, width }) {
  for (let row = top; row < top + height; row++) {
    for (let col = left; col < left + width; col++) yield { top: row, left: col, height: 1, width: 1 };
  }
}

function contentsOf(puzzle, window) {
  const contents = [];
  for (const cell of cellsIn(window)) {
    const text = puzzle.cells[cell.top * puzzle.cols + cell.left];
    if (text) contents.push({ ...cell, text });
  }
  return contents;
}

function outline(rectangles) {
  const at = cells => Math.round(10 * UNIT * cells) / 10;
  return rectangles.map(({ top, left, height, width }) => `M${at(left)} ${at(top)}h${at(width)}v${at(height)}h${at(-width)}z`).join("");
}

function filled(rectangles, colour, layer = "") {
  return svgElement("path", { d: outline(rectangles), fill: colour, "data-layer": layer, "data-count": rectangles.length });
}

// The thickness is in pixels on screen.
export function outlined(rectangles, colour, thickness, { pixels }, layer = "") {
  const path = filled(rectangles, "none", layer);
  path.setAttribute("stroke", colour);
  path.setAttribute("stroke-width", thickness * UNIT / pixels);
  return path;
}

function shaded(done, frame, puzzle, { palette }) {
  // Beside colours that mean something, others would confuse.
  if (frame.regions || LAYERS.some(({ key, fill }) => fill && frame[key]?.length)) return [filled(done, palette.quiet, "done")];
  const shadeAt = new Int8Array(puzzle.rows * puzzle.cols).fill(-1);
  const byShade = palette.shades.map(() => []);
  for (const rectangle of done) {
    const { top, left, height, width } = rectangle;
    const around = { top: top - 1, left: left - 1, height: height + 2, width: width + 2 };
    const taken = new Set(Array.from(cellsIn(around), cell => shadeAt[cell.top * puzzle.cols + cell.left]));
    // Starting from its place keeps a rectangle's shade when the view moves.
    const choices = byShade.map((_, turn) => (5 * top + left + turn) % byShade.length);
    const shade = choices.find(each => !taken.has(each)) ?? choices[0];
    for (const cell of cellsIn(rectangle)) shadeAt[cell.top * puzzle.cols + cell.left] = shade;
    byShade[shade].push(rectangle);
  }
  return byShade.map((rectangles, shade) => filled(rectangles, palette.shades[shade], "done"));
}

function tinted(frame, window, { palette, inView }) {
  const layers = LAYERS.filter(({ key, fill }) => fill && frame[key]).map(({ key, fill }) => filled(inView(frame[key]), palette[fill], key));
  const regions = (frame.regions ?? []).map((cells, index) => filled(inView(cells), palette.regions[index % palette.regions.length], "regions"));
  if (!frame.weights) return [...regions, ...layers];
  const withSign = sign => [...cellsIn(window)].filter(cell => Math.sign(frame.weights[cell.top][cell.left]) === sign);
  return [filled(withSign(1), palette.blue, "weights"), filled(withSign(-1), palette.orange, "weights")];
}

function lattice({ top, left, height, width }, { palette, pixels }) {
  const across = Array.from({ length: height + 1 }, (_, n) => `M${left * UNIT} ${(top + n) * UNIT}h${width * UNIT}`);
  const down = Array.from({ length: width + 1 }, (_, n) => `M${(left + n) * UNIT} ${top * UNIT}v${height * UNIT}`);
  return svgElement("path", { d: [...across, ...down].join(""), stroke: palette.lattice, "stroke-width": UNIT / pixels });
}

// Each lies a little further in, so that those which share a side stay apart.
function nested(rectangles, { key, stroke, isDashed }, pen) {
  const inset = ({ top, left, height, width }, index) => {
    const by = 0.08 + 0.06 * (index % 5);
    return { top: top + by, left: left + by, height: height - 2 * by, width: width - 2 * by };
  };
  const path = outlined(rectangles.map(inset), pen.palette[stroke], 2, pen, key);
  if (isDashed) path.setAttribute("stroke-dasharray", 5 * UNIT / pen.pixels);
  return path;
}

function clues(contents, pen) {
  const centred = ({ top, left }, width, height) => ({ top: top + (1 - height) / 2, left: left + (1 - width) / 2, height, width });
  if (pen.pixels < LEAST_FOR_NUMBERS) return [filled(contents.map(cell => centred(cell, 0.45, 0.45)), pen.palette.faint, "clues")];
  const badges = [], numbers = [];
  for (const cell of contents) {
    const { area, shape } = clueParts(cell.text);
    if (shape) badges.push(centred(cell, ...BADGES[shape]));
    const size = shape ? Math.min(0.4, 1.45 * BADGES[shape][0] / area.length) : Math.min(0.56, 1.35 / area.length);
    numbers.push(label(area, cell.left + 0.5, cell.top + 0.5, size));
  }
  return [outlined(badges, pen.palette.ink, 1.2, pen, "shapes"), labels(numbers, pen.palette.ink, "clues")];
}

function weightLabels(weights, window, { palette }) {
  const weighed = [...cellsIn(window)].filter(cell => weights[cell.top][cell.left]);
  return labels(weighed.map(cell => label(weights[cell.top][cell.left], cell.left + 0.5, cell.top + 0.86, 0.24)), palette.ink, "weight-labels");
}

function label(text, x, y, size) {
  // From the middle of a digit down to its baseline is about a third of its size.
  return svgElement("text", { x: x * UNIT, y: (y + 0.36 * size) * UNIT, "font-size": size * UNIT }, String(text));
}

function labels(texts, colour, layer) {
  const font = { "font-family": "system-ui, Helvetica, Arial, sans-serif", "font-weight": 600, "text-anchor": "middle" };
  return svgElement("g", { ...font, fill: colour, "data-layer": layer, "data-count": texts.length }, texts);
}

// Which part of the board is in view. A camera is {pixels, x, y}: a cell's size, and where the board's corner is.

import { byId } from "../dom.js";
import { asRectangle } from "../puzzle.js";
import { state, update } from "../state.js";

// In pixels: the strip for the row and column numbers, and the largest cell when fitting and when zooming.
export const RULER = 26;
// The smallest cell, in pixels, at which a number or a step can be read with ease.
export const READABLE = 18;
const MARGIN = 3, LARGEST_FITTED = 72, LARGEST = 120;

export function frameSize() {
  return { width: byId("frame").clientWidth, height: byId("frame").clientHeight };
}

function room() {
  const { width, height } = frameSize();
  return { width: Math.max(1, width - RULER - MARGIN), height: Math.max(1, height - RULER - MARGIN) };
}

function fittedPixels() {
  return Math.min(LARGEST_FITTED, room().width / state.puzzle.cols, room().height / state.puzzle.rows);
}

// A board smaller than the frame is centred, and a larger one cannot be dragged out of it.
export function camera() {
  const { pixels, x, y } = state.camera ?? { pixels: fittedPixels(), x: 0, y: 0 };
  const within = (offset, length, space) => RULER + (length <= space ? (space - length) / 2 : Math.min(0, Math.max(space - length, offset - RULER)));
  return { pixels, x: within(x, pixels * state.puzzle.cols, room().width), y: within(y, pixels * state.puzzle.rows, room().height) };
}

// Points count from the frame's corner. The cell may be off the board.
export function cellUnder(point) {
  const { pixels, x, y } = camera();
  return { row: Math.floor((point.y - y) / pixels), col: Math.floor((point.x - x) / pixels) };
}

export function cellsInView() {
  const { width, height } = frameSize();
  const first = cellUnder({ x: 0, y: 0 }), last = cellUnder({ x: width, y: height });
  const top = Math.max(0, first.row), left = Math.max(0, first.col);
  return { top, left, height: Math.min(state.puzzle.rows, last.row + 1) - top, width: Math.min(state.puzzle.cols, last.col + 1) - left };
}

export function pan(across, down) {
  const { pixels, x, y } = camera();
  if (state.camera) update({ camera: { pixels, x: x + across, y: y + down } });
}

// What is under the point stays there.
export function zoom(factor, point = { x: frameSize().width / 2, y: frameSize().height / 2 }) {
  const { pixels, x, y } = camera();
  const wanted = Math.min(LARGEST, pixels * factor), grown = wanted / pixels;
  const closer = { pixels: wanted, x: point.x - (point.x - x) * grown, y: point.y - (point.y - y) * grown };
  update({ camera: wanted > 1.001 * fittedPixels() ? closer : null });
}

// Bring the board into the window, and the cursor into the board's frame.
export function revealCursor(leastPixels = 0) {
  byId("frame").scrollIntoView({ block: "nearest" });
  reveal([asRectangle(state.cursor)], leastPixels);
}

// Bring the rectangles to the middle, unless they are in view at a size of at least `leastPixels`.
export function reveal(rectangles, leastPixels = 0) {
  if (!rectangles.length) return;
  const least = pick => rectangles.reduce((found, each) => Math.min(found, pick(each)), Infinity);
  const top = least(each => each.top), bottom = -least(each => -each.top - each.height);
  const left = least(each => each.left), right = -least(each => -each.left - each.width);
  const now = camera(), { width, height } = frameSize();
  const pixels = Math.min(Math.max(now.pixels, leastPixels), room().width / (right - left), room().height / (bottom - top));
  const isInView = now.x + left * pixels >= RULER - 1 && now.x + right * pixels <= width && now.y + top * pixels >= RULER - 1 && now.y + bottom * pixels <= height;
  if (Math.abs(pixels - now.pixels) < 0.01 && isInView) return;
  const centred = { pixels, x: (RULER + width - (left + right) * pixels) / 2, y: (RULER + height - (top + bottom) * pixels) / 2 };
  update({ camera: pixels > fittedPixels() ? centred : null });
}

// Mouse and fingers on the board. One draws in Play and otherwise pans; two, or a wheel, always move the view.

import { byId } from "../dom.js";
import { finishRectangle, moveCursor } from "../edits.js";
import { state, update } from "../state.js";
import { camera, cellUnder, pan, zoom } from "./camera.js";
import { focusBoard } from "./keys.js";

// In pixels. A finger that moves less is still tapping.
const SLOP = 6;
// In Play it draws only once it has moved half a cell, or this far. Else a tap near a border would draw across it.
const MOST_BEFORE_DRAWING = 24;
const ZOOM_PER_WHEEL_PIXEL = 0.002;

// Where each pointer that is down was last seen, and what they are doing: "tapping", "drawing" or "moving".
// In Play, one that has moved too far for a tap and not far enough to draw is "slipping".
const points = new Map();
let gesture = null;

export function setUpPointer() {
  const board = byId("board");
  board.addEventListener("pointerdown", press);
  board.addEventListener("pointermove", move);
  board.addEventListener("pointerup", release);
  board.addEventListener("pointercancel", event => {
    points.delete(event.pointerId);
    update({ anchor: null });
  });
  // It would take the focus from the board's input.
  board.addEventListener("mousedown", event => event.preventDefault());
  board.addEventListener("wheel", event => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    zoom(Math.exp(-pixels * ZOOM_PER_WHEEL_PIXEL), pointOf(event));
  }, { passive: false });
}

function pointOf(event) {
  const corner = byId("frame").getBoundingClientRect();
  return { x: event.clientX - corner.left, y: event.clientY - corner.top };
}

function isOnBoard({ row, col }) {
  return row >= 0 && col >= 0 && row < state.puzzle.rows && col < state.puzzle.cols;
}

function press(event) {
  byId("board").setPointerCapture(event.pointerId);
  points.set(event.pointerId, pointOf(event));
  const cell = cellUnder(pointOf(event));
  if (points.size > 1 || event.button !== 0 || event.shiftKey || !isOnBoard(cell)) {
    gesture = "moving";
    update({ anchor: null });
    return;
  }
  gesture = "tapping";
  if (state.tab === "play") {
    moveCursor(cell);
    update({ anchor: state.cursor });
  }
}

function move(event) {
  const before = points.get(event.pointerId), now = pointOf(event);
  if (!before || (gesture === "tapping" && distance(before, now) < SLOP)) return;
  if (state.tab === "play" && gesture !== "moving") return draw(before, now);
  points.set(event.pointerId, now);
  gesture = "moving";
  const other = [...points.values()].find(point => point !== now);
  // What lay between the fingers stays between them: it is zoomed where it was, and then follows.
  if (other) zoom(distance(now, other) / Math.max(1, distance(before, other)), { x: (before.x + other.x) / 2, y: (before.y + other.y) / 2 });
  pan((now.x - before.x) / points.size, (now.y - before.y) / points.size);
}

function draw(start, now) {
  const isFar = distance(start, now) >= Math.min(camera().pixels / 2, MOST_BEFORE_DRAWING);
  gesture = isFar || gesture === "drawing" ? "drawing" : "slipping";
  if (gesture === "drawing") moveCursor(cellUnder(now));
}

function release(event) {
  if (!points.delete(event.pointerId) || gesture === "moving") return;
  if (state.tab !== "play") moveCursor(cellUnder(pointOf(event)));
  else if (state.anchor) finishRectangle({ mayErase: gesture === "tapping" });
  focusBoard();
}

function distance(one, other) {
  return Math.hypot(one.x - other.x, one.y - other.y);
}

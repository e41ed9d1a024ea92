// Mouse and fingers on the board. One draws in Play and otherwise pans; two, or a wheel, always move the view.

import { byId } from "../dom.js";
import { finishRectangle, moveCursor } from "../edits.js";
import { state, update } from "../state.js";
import { cellUnder, pan, zoom } from "./camera.js";

// In pixels. A finger that moves less is still tapping.
const SLOP = 6;
const ZOOM_PER_WHEEL_PIXEL = 0.002;

// Where each pointer that is down was last seen, and what they are doing: "tapping", "drawing" or "moving".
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
  } else if (state.tab === "play") {
    gesture = "drawing";
    moveCursor(cell);
    update({ anchor: state.cursor });
  } else {
    gesture = "tapping";
  }
}

function move(event) {
  const before = points.get(event.pointerId), now = pointOf(event);
  if (!before || (gesture === "tapping" && distance(before, now) < SLOP)) return;
  points.set(event.pointerId, now);
  if (gesture === "drawing") return moveCursor(cellUnder(now));
  gesture = "moving";
  const other = [...points.values()].find(point => point !== now);
  // What lay between the fingers stays between them: it is zoomed where it was, and then follows.
  if (other) zoom(distance(now, other) / Math.max(1, distance(before, other)), { x: (before.x + other.x) / 2, y: (before.y + other.y) / 2 });
  pan((now.x - before.x) / points.size, (now.y - before.y) / points.size);
}

function release(event) {
  if (!points.delete(event.pointerId) || gesture === "moving") return;
  if (gesture === "tapping") moveCursor(cellUnder(pointOf(event)));
  else if (state.anchor) finishRectangle();
  byId("keys").focus({ preventScroll: true });
}

function distance(one, other) {
  return Math.hypot(one.x - other.x, one.y - other.y);
}

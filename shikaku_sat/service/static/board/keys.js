// The keyboard on the board, by way of one unseen input, and what a screen reader says of the cursor.

import { byId } from "../dom.js";
import { eraseRectangle, finishRectangle, moveCursor, typeKey } from "../edits.js";
import { solve } from "../jobs/solving.js";
import { HOLE, SHAPES, asRectangle, cellAt, clueParts, nameCell, overlap, spanning } from "../puzzle.js";
import { redo, state, undo, update, watch } from "../state.js";
import { reveal, zoom } from "./camera.js";
import { ZOOM_STEP } from "./view.js";

const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const ZOOMS = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP };

export function setUpKeys() {
  const keys = byId("keys");
  keys.addEventListener("keydown", event => {
    if (!event.ctrlKey && !event.metaKey && pressed(event)) event.preventDefault();
  });
  // A phone's keyboard sends text, and no keys.
  keys.addEventListener("input", () => {
    const text = keys.value;
    keys.value = "";
    if (state.tab === "edit") [...text].forEach(typeKey);
  });
  document.addEventListener("keydown", undoOrRedo);
  watch(["tab"], () => keys.setAttribute("inputmode", state.tab === "edit" ? "numeric" : "none"));
  watch(["puzzle", "drawn", "cursor", "anchor", "tab"], describeCursor);
}

// Whether the key was ours.
function pressed({ key, shiftKey }) {
  const isPlaying = state.tab === "play";
  if (Object.hasOwn(MOVES, key)) {
    if (isPlaying && shiftKey && !state.anchor) update({ anchor: state.cursor });
    moveCursor({ row: state.cursor.row + MOVES[key][0], col: state.cursor.col + MOVES[key][1] });
    reveal([asRectangle(state.cursor)]);
  } else if (Object.hasOwn(ZOOMS, key)) {
    zoom(ZOOMS[key]);
    reveal([asRectangle(state.cursor)]);
  } else if (key === "Backspace" || key === "Delete") {
    if (isPlaying) eraseRectangle();
    else if (state.tab === "edit") typeKey(key);
  } else if (isPlaying && (key === " " || key === "Enter")) {
    if (state.anchor) finishRectangle();
    else update({ anchor: state.cursor });
  } else if (key === "Escape") {
    update({ anchor: null });
  } else if (key === "Enter") {
    solve();
  } else {
    return false;
  }
  return true;
}

function undoOrRedo(event) {
  // A text field has an undo of its own.
  if (!(event.ctrlKey || event.metaKey) || event.target.matches("textarea, input:not(#keys)")) return;
  const key = event.key.toLowerCase();
  if (key !== "z" && key !== "y") return;
  event.preventDefault();
  if (key === "y" || event.shiftKey) redo();
  else undo();
}

function describeCursor() {
  const text = cellAt(state.puzzle, state.cursor), { area, shape } = clueParts(text);
  const content = text === HOLE ? "a hole" : `${SHAPES[shape] ?? ""} ${area}`.trim() || "empty";
  const around = state.anchor ? spanning(state.anchor, state.cursor) : state.drawn.find(each => overlap(each, asRectangle(state.cursor)));
  const rectangle = state.tab === "play" && around ? `, ${state.anchor ? "drawing" : "in"} a rectangle of ${around.height} by ${around.width}` : "";
  const description = `${nameCell(state.cursor)}: ${content}${rectangle}`;
  byId("keys").setAttribute("aria-label", `Board, ${description}`);
  byId("spoken").textContent = description;
}

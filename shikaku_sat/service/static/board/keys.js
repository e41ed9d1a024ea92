// The keyboard on the board, by way of one unseen input, and what a screen reader says of the cursor.

import { byId } from "../dom.js";
import { eraseRectangle, finishRectangle, moveCursor, typeKey } from "../edits.js";
import { load } from "../jobs/loading.js";
import { solve } from "../jobs/solving.js";
import { HOLE, SHAPES, asRectangle, cellAt, clueParts, nameCell, overlap, spanning } from "../puzzle.js";
import { redo, state, undo, update, watch } from "../state.js";
import { READABLE, revealCursor, zoom } from "./camera.js";
import { ZOOM_STEP } from "./view.js";

const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const ZOOMS = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP };

export function setUpKeys() {
  const keys = byId("keys");
  keys.addEventListener("keydown", event => {
    if (event.ctrlKey || event.metaKey || !pressed(event)) return;
    event.preventDefault();
    revealCursor();
  });
  // A phone's keyboard sends text, and no keys.
  keys.addEventListener("input", () => {
    const text = keys.value;
    keys.value = "";
    typeOnBoard([...text]);
  });
  document.addEventListener("paste", paste);
  document.addEventListener("keydown", undoOrRedo);
  watch(["tab"], () => keys.setAttribute("inputmode", state.tab === "edit" ? "numeric" : "none"));
  watch(["puzzle", "drawn", "cursor", "anchor", "tab"], describeCursor);
}

export function typeOnBoard(keys) {
  if (state.tab !== "edit") return;
  keys.forEach(typeKey);
  revealCursor(READABLE);
}

function paste(event) {
  const text = event.clipboardData.getData("text");
  if (isInTextField(event) || !text.trim()) return;
  event.preventDefault();
  // The text of one cell is no puzzle.
  if (clueParts(text.trim()).area) return typeOnBoard([...text.trim()]);
  // Undo in Play would not take it back.
  if (state.tab === "play") update({ tab: "edit", anchor: null });
  load({ text, isPasted: true });
}

// A text field has a paste and an undo of its own.
function isInTextField({ target }) {
  return target.matches?.("textarea, input:not(#keys, [type=checkbox], [type=range])");
}

// Whether the key was ours.
function pressed({ key, shiftKey }) {
  const isPlaying = state.tab === "play";
  if (Object.hasOwn(MOVES, key)) {
    if (isPlaying && shiftKey && !state.anchor) update({ anchor: state.cursor });
    moveCursor({ row: state.cursor.row + MOVES[key][0], col: state.cursor.col + MOVES[key][1] });
  } else if (Object.hasOwn(ZOOMS, key)) {
    zoom(ZOOMS[key]);
  } else if (key === "Backspace" || key === "Delete") {
    if (isPlaying) eraseRectangle();
    else if (state.tab === "edit") typeKey(key);
  } else if (isPlaying && (key === " " || key === "Enter")) {
    if (state.anchor) finishRectangle();
    else update({ anchor: state.cursor });
  } else if (key === "Escape") {
    update({ anchor: null, typing: null });
  } else if (key === "Enter") {
    solve();
  } else {
    return false;
  }
  return true;
}

function undoOrRedo(event) {
  if (!(event.ctrlKey || event.metaKey) || isInTextField(event)) return;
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

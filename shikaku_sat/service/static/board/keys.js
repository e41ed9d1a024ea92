// The keyboard on the board, by way of one unseen input, and what a screen reader says of the cursor.

import { byId } from "../dom.js";
import { eraseRectangle, finishRectangle, moveCursor, setCell, typeKey } from "../edits.js";
import { loadPasted } from "../jobs/loading.js";
import { solve } from "../jobs/solving.js";
import { HOLE, SHAPES, asRectangle, cellAt, clueParts, nameCell, overlap, spanning } from "../puzzle.js";
import { openTab } from "../shown.js";
import { redo, state, undo, update, watch } from "../state.js";
import { READABLE, revealCursor, zoom } from "./camera.js";
import { ZOOM_STEP } from "./view.js";

const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const ZOOMS = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP };
const CELL_KEY = /^([\d?#.swtSWT]|Delete|Backspace)$/;
// A clue, a hole, or a mark for an empty cell. Such text is no puzzle.
const ONE_CELL = /^(([1-9]\d{0,6}|\?)[swt]?|#|([^\w\s?#]|[0_x])\3?)$/;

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
  document.addEventListener("keydown", typeFromElsewhere);
  watch(["tab"], () => keys.setAttribute("inputmode", state.tab === "edit" ? "numeric" : "none"));
  watch(["puzzle", "drawn", "cursor", "anchor", "tab"], describeCursor);
}

export function typeOnBoard(keys) {
  if (state.tab !== "edit") return;
  keys.forEach(typeKey);
  revealCursor(READABLE);
}

export function focusBoard() {
  byId("keys").focus({ preventScroll: true });
}

// After a click on a button, the focus is there. What is typed is still meant for the board.
function typeFromElsewhere(event) {
  const isOurs = state.tab === "edit" && CELL_KEY.test(event.key) && !(event.ctrlKey || event.metaKey);
  if (!isOurs || event.target.matches("input, textarea, select")) return;
  event.preventDefault();
  focusBoard();
  typeOnBoard([event.key]);
}

function paste(event) {
  const text = event.clipboardData.getData("text"), word = text.trim().toLowerCase();
  // A spreadsheet may copy a cell as "8", 8.0 or 8,
  const cell = word.replace(/^"(.+)"$/, "$1").replace(/(?<=\d)(\.0+|[,;])$/, "");
  if (isInTextField(event) || !word) return;
  event.preventDefault();
  if (!ONE_CELL.test(cell)) {
    // Undo in Play would not take it back.
    if (state.tab === "play") openTab("edit");
    loadPasted(text);
  } else if (state.tab === "edit") {
    setCell(cell === HOLE || (clueParts(cell).area && !cell.startsWith("0")) ? cell : "");
    revealCursor(READABLE);
  }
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
  } else if (key === "Escape" || (key === "Enter" && state.typing)) {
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

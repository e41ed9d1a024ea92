// What typing in a cell and drawing a rectangle do to the work.

import { HOLE, SHAPES, asRectangle, cellAt, clueParts, isSame, overlap, spanning, withCell } from "./puzzle.js";
import { editPuzzle, makeMove, state, update } from "./state.js";

// The largest board has 6,250,000 cells.
const MOST_DIGITS = 7;
// After a pause this long, a digit starts a new number. People type the digits of one number well within it.
const PAUSE_MILLISECONDS = 1500;

export function moveCursor(cell) {
  const row = Math.max(0, Math.min(state.puzzle.rows - 1, cell.row));
  const col = Math.max(0, Math.min(state.puzzle.cols - 1, cell.col));
  const isNew = row !== state.cursor.row || col !== state.cursor.col;
  update({ cursor: isNew ? { row, col } : state.cursor, typing: null, ...(state.tab === "compare" && { wanted: "clue" }) });
}

export function setCell(text) {
  if (text !== cellAt(state.puzzle, state.cursor)) editPuzzle(withCell(state.puzzle, state.cursor, text));
}

// The digits and backspaces of one number are one step to undo, since each starts from the history before the first.
export function typeKey(key) {
  const shown = cellAt(state.puzzle, state.cursor), time = performance.now();
  const continues = state.typing && time - state.typing.time < PAUSE_MILLISECONDS && /^(\d|Backspace)$/.test(key);
  const text = afterKey(shown, key, continues);
  const history = continues ? state.typing.history : state.history;
  const isOpenNumber = continues ? text !== "" : /^[1-9]$/.test(key);
  const typing = isOpenNumber ? { history, time } : null;
  if (text === shown) update({ typing });
  else editPuzzle(withCell(history.present.puzzle, state.cursor, text), { typing }, history);
}

// A key that means nothing in a cell changes nothing.
function afterKey(text, key, continues) {
  const { area, shape } = clueParts(text), letter = key.toLowerCase();
  if (/^\d$/.test(key)) {
    const digits = continues ? area + key : key;
    return digits === "0" || digits.length > MOST_DIGITS ? text : digits + shape;
  }
  if (Object.hasOwn(SHAPES, letter)) return (area || "?") + (shape === letter ? "" : letter);
  if (key === "?") return `?${shape}`;
  if (key === HOLE) return text === HOLE ? "" : HOLE;
  if (key === "Backspace" && continues && area.length > 1) return area.slice(0, -1) + shape;
  return ["Backspace", "Delete", "."].includes(key) ? "" : text;
}

// From the anchor to the cursor. It replaces those that it overlaps.
// A tap on one cell takes a rectangle away, unless `mayErase` says that it was no clean tap.
export function finishRectangle({ mayErase = true } = {}) {
  const rectangle = spanning(state.anchor, state.cursor);
  const kept = state.drawn.filter(each => !overlap(each, rectangle));
  const { area } = clueParts(cellAt(state.puzzle, state.cursor));
  update({ anchor: null });
  if (!isSame(rectangle, asRectangle(state.cursor))) makeMove([...kept, rectangle]);
  else if (kept.length < state.drawn.length && mayErase) makeMove(kept);
  else if (kept.length === state.drawn.length && ["1", "?"].includes(area)) makeMove([...kept, rectangle]);
}

export function eraseRectangle() {
  const kept = state.drawn.filter(each => !overlap(each, asRectangle(state.cursor)));
  if (kept.length < state.drawn.length) makeMove(kept);
}

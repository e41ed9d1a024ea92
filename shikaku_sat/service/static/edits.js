// What typing in a cell and drawing a rectangle do to the work.

import { HOLE, SHAPES, asRectangle, cellAt, clueParts, isSame, overlap, spanning, withCell } from "./puzzle.js";
import { commit, state, update } from "./state.js";

// The largest board has 6,250,000 cells.
const MOST_DIGITS = 7;

export function moveCursor(cell) {
  const row = Math.max(0, Math.min(state.puzzle.rows - 1, cell.row));
  const col = Math.max(0, Math.min(state.puzzle.cols - 1, cell.col));
  const isNew = row !== state.cursor.row || col !== state.cursor.col;
  update({ cursor: isNew ? { row, col } : state.cursor, isTyping: false });
}

// A key that means nothing in a cell changes nothing.
export function typeKey(key) {
  const before = cellAt(state.puzzle, state.cursor);
  const after = afterKey(before, key), isDigit = /^\d$/.test(key);
  if (after !== before) {
    commit({ puzzle: withCell(state.puzzle, state.cursor, after) }, { amends: isDigit && state.isTyping, isTyping: isDigit });
  } else {
    update({ isTyping: isDigit && key !== "0" });
  }
}

function afterKey(text, key) {
  const { area, shape } = clueParts(text), letter = key.toLowerCase();
  if (/^\d$/.test(key)) {
    const digits = state.isTyping ? area + key : key;
    return digits === "0" || digits.length > MOST_DIGITS ? text : digits + shape;
  }
  if (Object.hasOwn(SHAPES, letter)) return (area || "?") + (shape === letter ? "" : letter);
  if (key === "?") return `?${shape}`;
  if (key === HOLE) return text === HOLE ? "" : HOLE;
  if (key === "Backspace" && state.isTyping && area.length > 1) return area.slice(0, -1) + shape;
  return ["Backspace", "Delete", "."].includes(key) ? "" : text;
}

// From the anchor to the cursor. It replaces those that it overlaps.
export function finishRectangle() {
  const rectangle = spanning(state.anchor, state.cursor);
  const isTap = isSame(rectangle, asRectangle(state.cursor));
  const kept = state.drawn.filter(each => !overlap(each, rectangle));
  // A tap takes a rectangle away, and draws one only around a clue that may be a single cell.
  const draws = !isTap || (kept.length === state.drawn.length && ["1", "?"].includes(clueParts(cellAt(state.puzzle, state.cursor)).area));
  if (draws || kept.length < state.drawn.length) commit({ drawn: draws ? [...kept, rectangle] : kept });
  else update({ anchor: null });
}

export function eraseRectangle() {
  const kept = state.drawn.filter(each => !overlap(each, asRectangle(state.cursor)));
  if (kept.length < state.drawn.length) commit({ drawn: kept });
}

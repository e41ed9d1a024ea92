// Typing by button, the buttons that mend or make a puzzle, and the text box.

import { focusBoard, typeOnBoard } from "../board/keys.js";
import { byId, onClicks, onDataClicks, onSubmit } from "../dom.js";
import { loadBox } from "../jobs/loading.js";
import { fill, generate, repair } from "../jobs/making.js";
import { clueCount, emptyPuzzle, plural, resized } from "../puzzle.js";
import { openPuzzle, state, update, watch } from "../state.js";

export function setUpEditPanel() {
  onDataClicks("key", key => {
    typeOnBoard([key]);
    focusBoard();
  });
  onClicks({
    fill,
    repair: () => repair(false),
    renumber: () => repair(true),
    generate: () => withSize((rows, cols) => generate({ rows, cols, difficulty: byId("difficulty").value || null, shapes: byId("shaped").checked })),
    blank: () => withSize((rows, cols) => openForTyping(emptyPuzzle(rows, cols))),
    resize: () => withSize(resize),
  });
  // Enter in a size field must not replace the board.
  onSubmit("new-form", () => {});
  setUpTextBox();
  followBoardSize();
}

function setUpTextBox() {
  onSubmit("paste-form", async () => {
    const pressed = document.activeElement;
    // The focus stays if the user has gone on to something else meanwhile.
    if (await loadBox() && document.activeElement === pressed) focusBoard();
  });
  byId("text").addEventListener("input", ({ target: { value: text } }) => update({ text, isTextNewer: Boolean(text.trim()) }));
  byId("format").addEventListener("change", ({ target }) => update({ format: target.value }));
  byId("layout").addEventListener("input", ({ target }) => update({ layout: target.value }));
  // A reload brings them back.
  for (const key of ["text", "format", "layout"]) watch([key], () => byId(key).value !== state[key] && (byId(key).value = state[key]));
}

function openForTyping(puzzle, more) {
  openPuzzle(puzzle, more);
  focusBoard();
}

// An edit to a cell leaves the fields alone, since someone may have typed a new size in them.
function followBoardSize() {
  let followed = {};
  watch(["puzzle"], () => {
    const { puzzle: { rows, cols }, opened } = state;
    if (rows === followed.rows && cols === followed.cols && opened === followed.opened) return;
    followed = { rows, cols, opened };
    byId("rows").value = rows;
    byId("cols").value = cols;
  });
}

function resize(rows, cols) {
  const puzzle = resized(state.puzzle, rows, cols), lost = clueCount(state.puzzle) - clueCount(puzzle);
  openForTyping(puzzle, { notice: lost ? `Resizing cut off ${plural(lost, "clue")}, which Undo brings back.` : "" });
}

function withSize(action) {
  if (!byId("new-form").reportValidity()) return;
  const rows = byId("rows").valueAsNumber, cols = byId("cols").valueAsNumber, most = state.limits?.max_cells ?? 100_000;
  if (rows * cols <= most) action(rows, cols);
  else update({ problem: { text: `${rows} × ${cols} is over this server's limit of ${plural(most, "cell")}.` } });
}

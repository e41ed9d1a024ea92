// Typing by button, making a puzzle unique, and new puzzles. None of these can lose the old one: Undo and Back restore it.

import { Failure, ask, sentence } from "../api.js";
import { typeOnBoard } from "../board/keys.js";
import { byId, onClicks, onDataClicks, onSubmit } from "../dom.js";
import { load, runOnPuzzle } from "../jobs/loading.js";
import { run } from "../jobs/runner.js";
import { openPuzzle } from "../navigation.js";
import { asGrid, asRectangle, clueCount, emptyPuzzle, fromJson, plural, resized } from "../puzzle.js";
import { NO_FINDINGS, state, update, watch } from "../state.js";

export function setUpEditPanel() {
  onDataClicks("key", key => {
    typeOnBoard([key]);
    byId("keys").focus({ preventScroll: true });
  });
  onClicks({
    fill,
    move: () => repair(false),
    renumber: () => repair(true),
    generate: () => withSize(generate),
    blank: () => withSize((rows, cols) => openPuzzle(emptyPuzzle(rows, cols))),
    resize: () => withSize(resize),
  });
  // Enter in a size field must not replace the board.
  onSubmit("new-form", () => {});
  onSubmit("paste-form", () => load({ text: byId("text").value }));
  byId("text").addEventListener("input", ({ target: { value: text } }) => update({ unloaded: text.trim() ? { text } : null }));
  byId("format").addEventListener("change", ({ target }) => update({ format: target.value }));
  byId("layout").addEventListener("input", ({ target }) => update({ layout: target.value.trim() }));
  followBoardSize();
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
  openPuzzle(puzzle, { notice: lost ? `Resizing cut off ${plural(lost, "clue")}, which Undo brings back.` : "" });
}

function withSize(action) {
  if (!byId("new-form").reportValidity()) return;
  const rows = byId("rows").valueAsNumber, cols = byId("cols").valueAsNumber, most = state.limits?.max_cells ?? 100_000;
  if (rows * cols <= most) action(rows, cols);
  else update({ problem: { text: `${rows} × ${cols} is over this server's limit of ${plural(most, "cell")}.` } });
}

function generate(rows, cols) {
  const options = { rows, cols, difficulty: byId("difficulty").value || null, shapes: byId("shaped").checked };
  run("Generating…", async task => openLevel(await ask("generate", options, task.signal), "Generated."));
}

function fill() {
  runOnPuzzle("Filling…", async task => {
    if (!task.puzzle.cells.some(text => text.startsWith("?"))) throw new Failure("Put a ? wherever a number should be chosen for you.");
    openLevel(await ask("generate", { pattern: asGrid(task.puzzle) }, task.signal), "Filled.");
  });
}

function openLevel({ puzzles: [level], reason }, done) {
  if (!level) throw new Failure(sentence(reason));
  openUnique(level, `${done} Unique; grade ${level.grade}, score ${level.score}.`);
}

function openUnique(json, text, frames = []) {
  openPuzzle(fromJson(json), { found: { ...NO_FINDINGS, verdict: { status: "unique", text }, frames } });
}

function repair(renumber) {
  runOnPuzzle("Repairing…", async task => {
    const { puzzle, moves, reason, symmetry_broken: broken } = await task.ask("repair", { renumber });
    if (!puzzle) throw new Failure(`Not repaired. ${sentence(reason)}`);
    if (!moves.length) return task.find({ verdict: { status: "unique", text: "It is already unique." } });
    const cost = broken.length ? ` That broke the clues' ${broken.join(" and ")} symmetry.` : "";
    const text = `Unique after ${renumber ? "renumbering" : "moving"} ${plural(moves.length, "clue")}.${cost}`;
    openUnique(puzzle, text, [{ placed: moves.map(({ after }) => asRectangle(after)) }]);
  });
}

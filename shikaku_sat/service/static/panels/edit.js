// Typing by button, making a puzzle unique, and new puzzles. None of these can lose the old one: Undo and Back restore it.

import { Failure, ask, askAbout, sentence } from "../api.js";
import { byId, onClicks, onDataClicks, onSubmit } from "../dom.js";
import { typeKey } from "../edits.js";
import { run } from "../jobs/runner.js";
import { openPuzzle } from "../navigation.js";
import { asGrid, asRectangle, emptyPuzzle, fromJson, plural, resized } from "../puzzle.js";
import { state, update } from "../state.js";

export function setUpEditPanel() {
  onDataClicks("key", key => {
    typeKey(key);
    byId("keys").focus({ preventScroll: true });
  });
  onClicks({
    fill,
    move: () => repair(false),
    renumber: () => repair(true),
    generate: () => withSize(generate),
    blank: () => withSize((rows, cols) => openPuzzle(emptyPuzzle(rows, cols))),
    resize: () => withSize((rows, cols) => openPuzzle(resized(state.puzzle, rows, cols))),
  });
  // Enter in a size field must not replace the board.
  onSubmit("new-form", () => {});
  onSubmit("paste-form", load);
}

function withSize(action) {
  if (!byId("new-form").reportValidity()) return;
  const rows = byId("rows").valueAsNumber, cols = byId("cols").valueAsNumber, most = state.limits?.max_cells ?? 100_000;
  if (rows * cols <= most) action(rows, cols);
  else update({ problem: { text: `${rows} × ${cols} is over this server's limit of ${plural(most, "cell")}.` } });
}

function generate(rows, cols) {
  const options = { rows, cols, difficulty: byId("difficulty").value || null, shapes: byId("shaped").checked };
  run("Generating…", async signal => openLevel(await ask("generate", options, signal), "Generated."));
}

function fill() {
  run("Filling…", async signal => {
    if (!state.puzzle.cells.some(text => text.startsWith("?"))) throw new Failure("Put a ? wherever a number should be chosen for you.");
    openLevel(await ask("generate", { pattern: asGrid(state.puzzle) }, signal), "Filled.");
  });
}

function openLevel({ puzzles: [level], reason }, done) {
  if (!level) throw new Failure(sentence(reason));
  openPuzzle(fromJson(level), { verdict: { status: "unique", text: `${done} Unique; grade ${level.grade}, effort ${level.score}.` } });
}

function repair(renumber) {
  run("Repairing…", async signal => {
    const { puzzle, moves, reason, symmetry_broken: broken } = await askAbout("repair", { renumber }, signal);
    if (!puzzle) throw new Failure(`Not repaired. ${sentence(reason)}`);
    if (!moves.length) return update({ verdict: { status: "unique", text: "It is already unique." } });
    const cost = broken.length ? ` That broke the clues' ${broken.join(" and ")} symmetry.` : "";
    openPuzzle(fromJson(puzzle), {
      verdict: { status: "unique", text: `Unique after ${renumber ? "renumbering" : "moving"} ${plural(moves.length, "clue")}.${cost}` },
      frames: [{ placed: moves.map(({ after }) => asRectangle(after)) }],
    });
  });
}

function load() {
  run("Reading…", async signal => {
    const { text, reason, warnings = [] } = await ask("convert", { puzzle: byId("text").value, format: byId("format").value || null, to: "json" }, signal);
    if (!text) throw new Failure(sentence(reason));
    openPuzzle(fromJson(JSON.parse(text)), warnings.length ? { verdict: { status: "multiple", text: `Loaded. ${warnings.map(sentence).join(" ")}` } } : {});
  });
}

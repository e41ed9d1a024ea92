// New puzzles, and making a puzzle unique. None of these can lose the old one, since Undo restores it.

import { Failure, sentence } from "../api.js";
import { asGrid, asRectangle, fromJson, nameCell, plural } from "../puzzle.js";
import { amendPuzzle, editPuzzle, openPuzzle, reelOf, state, update } from "../state.js";
import { runOnPuzzle } from "./loading.js";
import { run } from "./runner.js";

// The puzzle that was meant is nearly always among so many.
const CHOICES = 12;

// It is about no puzzle that is on the board, so no change there ends it.
export function generate(options) {
  run("generate", "Generating…", async task => {
    const { text } = state, reply = await task.send("generate", options);
    const notice = state.drawn !== task.drawn && state.drawn.length ? "A new puzzle has come. In Edit, Undo brings back your game." : "";
    openLevel(reply, "Generated.", { notice, isTextNewer: state.isTextNewer && state.text !== text });
  }, { tiedTo: [] });
}

export function fill() {
  runOnPuzzle("fill", "Filling…", async task => {
    if (!task.puzzle.cells.some(text => text.startsWith("?"))) throw new Failure("Put a ? wherever a number should be chosen for you.");
    openLevel(await task.send("generate", { pattern: asGrid(task.puzzle) }), "Filled.");
  });
}

function openLevel({ puzzles: [level], reason }, done, more) {
  if (!level) throw new Failure(sentence(reason));
  openPuzzle(fromJson(level), { verdict: { status: "unique", text: `${done} Unique; grade ${level.grade}, score ${level.score}.` }, ...more });
}

// The likeliest repair goes on the board. Next and Previous put another in its place, so all are one step to undo.
export function repair(renumber) {
  // They are still there after a look at the solution.
  if (state.repairs.frames.length && !state.isTextNewer) return update({ wanted: "repairs" });
  runOnPuzzle("repair", "Repairing…", async task => {
    const { puzzle, choices, reason, symmetry_broken: broken } = await task.ask("repair", { renumber, choices: CHOICES });
    if (!puzzle) throw new Failure(`Not repaired. ${sentence(reason)}`);
    if (!choices.length) return task.report({ verdict: { status: "unique", text: "It is already unique." } });
    const findings = index => {
      const { moves } = choices[index];
      const cost = index === 0 && broken.length ? ` That broke the clues' ${broken.join(" and ")} symmetry.` : "";
      const text = `Unique after ${inWords(moves[0]).verb} ${plural(moves.length, "clue")}.${cost}`;
      return { verdict: { status: "unique", text }, repairs: reelOf(frames, index), wanted: "repairs" };
    };
    const total = choices.length < CHOICES ? `${choices.length}, the likeliest first` : `the ${CHOICES} likeliest`;
    const frames = choices.map((choice, index) => ({
      ...frameOfRepair(choice.moves, choices.length > 1 ? `Choice ${index + 1} of ${total}.` : ""),
      choose: () => amendPuzzle(fromJson(choice.puzzle), findings(index)),
    }));
    editPuzzle(fromJson(puzzle), findings(0));
  });
}

function frameOfRepair(moves, heading) {
  const hasLeft = ({ before, after }) => before && (before.row !== after?.row || before.col !== after?.col);
  return {
    changed: moves.filter(move => move.after).map(move => asRectangle(move.after)),
    emptied: moves.filter(hasLeft).map(move => asRectangle(move.before)),
    caption: [heading, ...moves.map(move => inWords(move).told)].join(" ").trim(),
  };
}

function inWords({ before, after }) {
  const named = clue => `the ${clue.area ?? "?"} at ${nameCell(clue)}`;
  if (!before) return { verb: "adding", told: `Added ${named(after)}.` };
  if (!after) return { verb: "removing", told: `Removed ${named(before)}.` };
  if (before.area !== after.area) return { verb: "renumbering", told: `Changed ${named(before)} to ${after.area}.` };
  return { verb: "moving", told: `Moved ${named(before)} to ${nameCell(after)}.` };
}

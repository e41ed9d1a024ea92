// Running several solvers on the puzzle. They go one after another, so that they do not slow each other down.

import { Failure, sentence } from "../api.js";
import { plural } from "../puzzle.js";
import { state, update } from "../state.js";
import { runOnPuzzle } from "./loading.js";
import { keepingProof, verdictOf } from "./solving.js";

export const AUTO = "auto";
// These are at their best when they choose their own encodings.
const CHOOSERS = [AUTO, "portfolio"];

export function encodingsOf(name) {
  return state.backends.find(backend => backend.name === name)?.encodings ?? [];
}

export function nameOf({ backend, encoding }) {
  return encoding ? `${backend}, ${encoding}` : backend;
}

// After an outage, Try again runs the same work once more, which goes on where it was.
export function compare() {
  const chosen = configurations();
  let rows = [], puzzle = null;
  runOnPuzzle("compare", "Comparing…", async task => {
    if (!chosen.length) throw new Failure("Choose at least one backend.");
    if (puzzle !== task.puzzle) [rows, puzzle] = [[], task.puzzle];
    task.report({ comparison: rows });
    task.signal.addEventListener("abort", () => update({ stopSolver: null }));
    for (const configuration of chosen.slice(rows.length)) {
      task.announce(`Comparing: ${nameOf(configuration)}, ${rows.length + 1} of ${chosen.length}…`);
      const { status, cause, reason, stats = {} } = await resultOf(configuration, task);
      rows = [...rows, { ...configuration, status, cause, reason, stats }];
      task.report({ comparison: rows });
    }
    task.report({ verdict: keepingProof(summary(rows)) });
  });
}

// With no encoding ticked, or none that it could use, a backend runs in its default way.
function configurations() {
  return state.rivals.backends.flatMap(backend => {
    const takesThem = state.rivals.encodings.length && encodingsOf(backend).length && !CHOOSERS.includes(backend);
    return (takesThem ? state.rivals.encodings : [null]).map(encoding => ({ backend, encoding }));
  });
}

// A solver that is stopped or refused still gets its row.
async function resultOf(configuration, task) {
  const own = new AbortController();
  task.report({ stopSolver: () => own.abort() });
  try {
    return await task.ask("solve", configuration, AbortSignal.any([task.signal, own.signal]));
  } catch (error) {
    if (task.signal.aborted || error.isPassing) throw error;
    return own.signal.aborted ? { cause: "stopped", reason: "you stopped it before it had a verdict" } : { cause: "cannot run", reason: error.message };
  }
}

function summary(rows) {
  const finished = rows.filter(row => !row.cause);
  if (!finished.length) return { status: "unknown", text: `None finished. ${sentence(rows[0].reason)}` };
  const other = finished.find(row => row.status !== finished[0].status);
  if (other) return { status: "wrong", text: `A bug: ${finished[0].backend} says ${finished[0].status}, but ${other.backend} says ${other.status}.` };
  return verdictOf(finished[0], `${finished.length} of ${plural(rows.length, "solver")} finished, with that verdict.`);
}

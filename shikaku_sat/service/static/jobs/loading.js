// Reading a puzzle from text: what is in the text box, or what was pasted on the board.

import { parseAddress } from "../address.js";
import { Failure, sentence } from "../api.js";
import { fromJson } from "../puzzle.js";
import { openPuzzle, state, update } from "../state.js";
import { run } from "./runner.js";

// The reading that is under way, as a promise of whether it works.
let reading = null;

// Someone who has put a puzzle in the text box and presses Solve means that puzzle, so it is loaded first.
export async function runOnPuzzle(name, label, work) {
  const retry = () => runOnPuzzle(name, label, work);
  const first = state.isTextNewer ? loadBox(retry) : reading?.outcome;
  if (!first || await first) run(name, label, work, { retry });
}

// Whatever is in the box when the reply comes is what counts.
export function loadBox(retry = loadBox) {
  if (reading?.isOfBox) return reading.outcome;
  return load({ isOfBox: true, retry }, async task => {
    for (;;) {
      const { text, format, layout } = state;
      const [{ value, reason }] = await Promise.allSettled([read(text, { format, layout }, task)]);
      task.signal.throwIfAborted();
      if (text !== state.text && !state.text.trim()) return null;
      if (text !== state.text || format !== state.format || layout !== state.layout) continue;
      if (reason) throw reason;
      return value;
    }
  });
}

export function loadPasted(text) {
  update({ isTextNewer: false });
  load({ retry: () => loadPasted(text) }, task => read(text, {}, task));
}

// It outlasts an edit to the puzzle on the board, but not the coming of another.
function load({ isOfBox = false, retry }, reader) {
  const own = reading = { isOfBox };
  own.outcome = run("load", "Reading…", async task => {
    // A reading that is stopped must not be taken for one that is under way.
    task.signal.addEventListener("abort", () => reading === own && (reading = null));
    const found = await reader(task);
    if (found) openPuzzle(found.puzzle, { notice: found.notice }, found.drawn);
    return true;
  }, { tiedTo: ["opened"], retry });
  return own.outcome;
}

async function read(text, { format, layout }, task) {
  // The server reads our own links too, but would drop their rectangles.
  const shared = parseAddress(text.trim().replace(/^[^#\s]*/, ""));
  if (shared) return { ...shared, notice: "" };
  const { text: json, reason, warnings = [] } = await task.send("convert", { puzzle: text, format: format || null, layout: layout?.trim() || null, to: "json" });
  if (!json) throw new Failure(sentence(reason));
  return { puzzle: fromJson(JSON.parse(json)), drawn: [], notice: warnings.map(sentence).join(" ") };
}

// Reading a puzzle from text: what is in the text box, or what was pasted on the board.

import { parseAddress } from "../address.js";
import { Failure, ask, sentence } from "../api.js";
import { openPuzzle } from "../navigation.js";
import { asGrid, fromJson } from "../puzzle.js";
import { state, update } from "../state.js";
import { run } from "./runner.js";

// Someone who has put a puzzle in the text box and presses Solve means that puzzle, so it is loaded first.
export function runOnPuzzle(label, work) {
  if (state.unloaded) load(state.unloaded, () => run(label, work));
  else run(label, work);
}

export function load({ text, isPasted = false }, afterwards) {
  run("Reading…", async task => {
    const unloaded = { text, isPasted };
    update({ unloaded });
    try {
      const { work, notice } = await read(text, isPasted ? {} : state, task.signal);
      // The puzzle that is already there keeps its rectangles.
      const isSame = asGrid(work.puzzle) === asGrid(state.puzzle);
      openPuzzle(work.puzzle, { notice }, isSame && !work.drawn.length ? state.drawn : work.drawn);
    } finally {
      // Text in the box can be seen and mended. A paste cannot, so it must not linger.
      if (isPasted && state.unloaded === unloaded) update({ unloaded: null });
    }
    afterwards?.();
  }, { outlastsEdits: true });
}

async function read(text, { format, layout }, signal) {
  // The server reads our own links too, but would drop their rectangles.
  const shared = parseAddress(text.trim().replace(/^[^#\s]*/, ""));
  if (shared) return { work: shared, notice: "" };
  const { text: json, reason, warnings = [] } = await ask("convert", { puzzle: text, format: format || null, layout: layout || null, to: "json" }, signal);
  if (!json) throw new Failure(sentence(reason));
  return { work: { puzzle: fromJson(JSON.parse(json)), drawn: [] }, notice: warnings.map(sentence).join(" ") };
}

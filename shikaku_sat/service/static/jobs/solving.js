// Solve, Explain and Count, and the verdict that follows each edit.

import { askAbout, sentence } from "../api.js";
import { conflictFrames, differences, explanationFrames, solutionFrames } from "../frames.js";
import { state, update, watch } from "../state.js";
import { run } from "./runner.js";

const VERDICTS = {
  unique: "Unique: it has exactly one solution.",
  multiple: "Ambiguous: it has more than one solution.",
  solved: "Solved, but uniqueness is not settled.",
  unsolvable: "Unsolvable.",
  unknown: "Unknown.",
};
// The live verdict waits for a pause in the typing, and takes little of the server's time.
const PAUSE_MILLISECONDS = 250, LIVE_SECONDS = 3;

export function verdictOf({ status, reason }, more = "") {
  return { status, text: [VERDICTS[status], sentence(reason), more].filter(Boolean).join(" ") };
}

export function milliseconds(seconds) {
  return (1000 * seconds).toLocaleString("en", { maximumSignificantDigits: 3 });
}

// Away from Play, where the board is the player's.
function besidePlay() {
  return state.tab === "play" ? "edit" : state.tab;
}

export function solve() {
  run("Solving…", async signal => {
    const result = await askAbout("solve", { backend: state.backend, encoding: state.encoding || null }, signal);
    const how = result.cause ? "" : `(${result.backend}, ${milliseconds(result.stats.seconds)} ms)`;
    const frames = solutionFrames(result.solutions);
    update({ verdict: verdictOf(result, how), frames, solution: result.solutions[0] ?? null, tab: besidePlay() });
    if (result.status === "unsolvable") update(await whyUnsolvable(result, {}, signal));
  });
}

// Solve gives only the reasons that are quick to find.
async function whyUnsolvable(result, limits, signal) {
  const { conflict, reason } = await askAbout("explain", limits, signal);
  return { verdict: verdictOf(conflict ? { ...result, reason } : result), frames: conflictFrames(conflict) };
}

export function explain() {
  run("Explaining…", async signal => {
    const told = await askAbout("explain", {}, signal);
    const placed = told.steps.map(step => step.placed).filter(Boolean);
    update({
      verdict: verdictOf(told, told.grade ? `Grade: ${told.grade}; effort ${told.score}.` : ""),
      frames: explanationFrames(told),
      solution: told.grade && placed.length ? placed : state.solution,
      tab: "steps",
    });
  });
}

export function count() {
  run("Counting…", async signal => {
    const { count: exact, lower_bound: least, reason } = await askAbout("count", {}, signal);
    const text = exact ? `Exactly ${shortened(exact)} solution${exact === "1" ? "" : "s"}.` : `At least ${shortened(least ?? "0")} solutions. ${sentence(reason)}`;
    const status = { 0: "unsolvable", 1: "unique" }[exact] ?? (exact ? "multiple" : "unknown");
    update({ verdict: { status, text } });
    if (exact && exact !== "0" && !state.solution) update({ solution: (await askAbout("solve", { max_solutions: 1 }, signal)).solutions[0] ?? null });
  });
}

// A count can have thousands of digits.
function shortened(digits) {
  return digits.length <= 40 ? BigInt(digits).toLocaleString("en") : `${digits.slice(0, 12)}… (${digits.length} digits)`;
}

export function setUpLiveVerdict() {
  let timer;
  watch(["puzzle", "limits"], () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      if (state.limits && !state.job && !state.verdict && !state.problem) run(null, judge);
    }, PAUSE_MILLISECONDS);
  });
}

// It marks what is wrong, and does not show the solution.
async function judge(signal) {
  if (state.puzzle.cells.every(text => !text)) return update({ verdict: { text: "Choose a cell, and type a number." } });
  const result = await askAbout("solve", { timeout: LIVE_SECONDS }, signal);
  const [first, second] = result.solutions;
  if (result.cause) return update({ verdict: { text: "No quick verdict. Solve will take longer over it." } });
  const frames = second ? [{ differing: differences(first, second), isLive: true }] : [];
  update({ verdict: verdictOf(result), frames });
  if (first) return;
  const why = await whyUnsolvable(result, { timeout: LIVE_SECONDS }, signal);
  update({ verdict: why.verdict, frames: why.frames.map(frame => ({ ...frame, isLive: true })) });
}

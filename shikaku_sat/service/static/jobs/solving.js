// Solve, Explain and Count, and the verdict that follows each edit.

import { sentence } from "../api.js";
import { conflictFrames, differences, explanationFrames, solutionFrames } from "../frames.js";
import { state, update, watch } from "../state.js";
import { runOnPuzzle } from "./loading.js";
import { run } from "./runner.js";

export const VERDICTS = {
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

// What a picture of the puzzle should show after this result.
export function solutionIn({ status, solutions = [] }) {
  const isSolvable = ["unique", "multiple", "solved"].includes(status);
  return isSolvable ? { wantsSolution: true, solution: solutions[0] ?? state.solution } : {};
}

export function milliseconds(seconds) {
  return (1000 * seconds).toLocaleString("en", { maximumSignificantDigits: 3 });
}

// The tab changes at the press of the button. If it changed with the reply, it could interrupt a game.
function leavePlay() {
  if (state.tab === "play") update({ tab: "edit", anchor: null });
}

export function solve() {
  leavePlay();
  runOnPuzzle("Solving…", async task => {
    const result = await task.ask("solve", { backend: state.backend, encoding: state.encoding || null });
    const how = result.cause ? "" : `(${result.backend}, ${milliseconds(result.stats.seconds)} ms)`;
    task.find({ verdict: verdictOf(result, how), frames: solutionFrames(result.solutions) }, solutionIn(result));
    if (result.status !== "unsolvable") return;
    task.report({ job: `${VERDICTS.unsolvable} Looking for the reason…` });
    task.find(await whyUnsolvable(result, {}, task));
  });
}

// Solve gives only the reasons that are quick to find.
async function whyUnsolvable(result, limits, task) {
  const { conflict, reason } = await task.ask("explain", limits);
  return { verdict: verdictOf(conflict ? { ...result, reason } : result), frames: conflictFrames(conflict) };
}

export function explain() {
  update({ tab: "steps", anchor: null });
  runOnPuzzle("Explaining…", async task => {
    const told = await task.ask("explain");
    const grade = told.grade ? `Grade: ${told.grade}; score ${told.score}.` : "";
    task.find({ verdict: verdictOf(told, grade), frames: explanationFrames(told) }, solutionIn(told));
  });
}

export function count() {
  leavePlay();
  runOnPuzzle("Counting…", async task => {
    const verdict = verdictOfCount(await task.ask("count"));
    task.find({ verdict }, solutionIn(verdict));
  });
}

function verdictOfCount({ count: exact, lower_bound: least, reason }) {
  if (exact) return { status: { 0: "unsolvable", 1: "unique" }[exact] ?? "multiple", text: `Exactly ${solutions(exact)}.` };
  const soFar = Number(least) > 0 ? `At least ${solutions(least)}.` : "Not counted.";
  return { status: "unknown", text: `${soFar} ${sentence(reason)}` };
}

// A count can have thousands of digits.
function solutions(digits) {
  const number = digits.length <= 40 ? BigInt(digits).toLocaleString("en") : `${digits.slice(0, 12)}… (${digits.length} digits)`;
  return `${number} solution${digits === "1" ? "" : "s"}`;
}

export function setUpLiveVerdict() {
  let timer;
  watch(["puzzle", "isConnected", "job"], () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      if (state.isConnected && !state.job && !state.found.verdict && !state.problem) run(null, judge);
    }, PAUSE_MILLISECONDS);
  });
}

// It marks what is wrong, and does not show the solution.
async function judge(task) {
  if (task.puzzle.cells.every(text => !text)) return task.find({ verdict: { text: "Choose a cell, and type a number." } });
  const result = await task.ask("solve", { timeout: LIVE_SECONDS });
  const [first, second] = result.solutions;
  if (result.cause) return task.find({ verdict: { text: "No quick verdict. Solve will take longer over it." } });
  task.find({ verdict: verdictOf(result), frames: second ? [{ differing: differences(first, second), isLive: true }] : [] });
  if (first) return;
  const why = await whyUnsolvable(result, { timeout: LIVE_SECONDS }, task);
  task.find({ ...why, frames: why.frames.map(frame => ({ ...frame, isLive: true })) });
}

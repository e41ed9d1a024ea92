// Solve, Explain and Count, and the verdict that follows each edit.

import { sentence } from "../api.js";
import { conflictFrames, differences, explanationFrames, solutionFrames } from "../frames.js";
import { lookAtMarks } from "../shown.js";
import { reelOf, state, watch } from "../state.js";
import { runOnPuzzle } from "./loading.js";
import { Task } from "./task.js";

export const VERDICTS = {
  unique: "Unique: it has exactly one solution.",
  multiple: "Ambiguous: it has more than one solution.",
  solved: "Solved, but uniqueness is not settled.",
  unsolvable: "Unsolvable.",
  unknown: "Unknown.",
};
const PROVEN = ["unique", "multiple", "unsolvable"];
// The live verdict waits for a pause in the typing, and takes little of the server's time.
const PAUSE_MILLISECONDS = 250, LIVE_SECONDS = 3;
// If the server's queue is full, it asks again after as long as the server suggests.
const BUSY = "The server is busy. The verdict will follow.", BUSY_MILLISECONDS = 1000;

export function verdictOf({ status, reason }, more = "") {
  return { status, text: [VERDICTS[status], sentence(reason), more].filter(Boolean).join(" ") };
}

// A job that was cut short adds what it has to say to a verdict that is proven, and does not replace that.
export function keepingProof(verdict) {
  const { status } = state.verdict ?? {};
  if (!PROVEN.includes(status) || !["unknown", "solved"].includes(verdict.status)) return verdict;
  return { status, text: `${VERDICTS[status]} ${verdict.text.replace(VERDICTS[verdict.status], "").trim()}` };
}

export function milliseconds(seconds) {
  return (1000 * seconds).toLocaleString("en", { maximumSignificantDigits: 3 });
}

export function solve() {
  lookAtMarks();
  runOnPuzzle("solve", "Solving…", async task => {
    const result = await task.ask("solve", { backend: state.backend, encoding: state.encoding || null });
    const how = result.cause ? "" : `(${result.backend}, ${milliseconds(result.stats.seconds)} ms)`;
    task.report({ verdict: keepingProof(verdictOf(result, how)) });
    if (result.solutions.length) task.report({ marks: reelOf(solutionFrames(result.solutions)) });
    if (result.status !== "unsolvable") return;
    task.announce("Looking for the reason…");
    const { verdict, frames } = await whyUnsolvable(result, {}, task);
    task.report({ verdict, marks: reelOf(frames) });
  });
}

// Solve gives only the reasons that are quick to find.
async function whyUnsolvable(result, limits, task) {
  const { conflict, reason } = await task.ask("explain", limits);
  return { verdict: verdictOf(conflict ? { ...result, reason } : result), frames: conflictFrames(conflict) };
}

export function explain(step = 0) {
  runOnPuzzle("explain", "Explaining…", async task => {
    const told = await task.ask("explain"), frames = explanationFrames(told);
    const grade = told.grade ? `Grade: ${told.grade}; score ${told.score}.` : "";
    task.report({ verdict: keepingProof(verdictOf(told, grade)) });
    if (frames.length) task.report({ steps: reelOf(frames, frames[step] ? step : 0) });
  });
}

export function count() {
  runOnPuzzle("count", "Counting…", async task => {
    const counted = verdictOfCount(await task.ask("count"));
    task.report({ verdict: keepingProof(counted) });
    // A player gets it with no colour, which would seem to judge the moves.
    if (state.tab === "play") task.report({ reviewVerdict: { text: counted.text }, review: reelOf([]) });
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
  let timer, task;
  const judgeAfter = pause => {
    task?.cancel();
    clearTimeout(timer);
    timer = setTimeout(async () => {
      const own = task = new Task();
      try {
        await judge(own);
      } catch (error) {
        if (!own.isCurrent || error.isOutage) return;
        // A verdict that is already proven stays.
        if (!state.verdict?.status) own.report({ verdict: { text: error.isPassing ? BUSY : error.message, isPending: error.isPassing } });
        if (error.isPassing) judgeAfter(BUSY_MILLISECONDS);
      }
    }, pause);
  };
  watch(["puzzle", "isConnected", "jobs"], () => {
    task?.cancel();
    clearTimeout(timer);
    // A job may bring a verdict of its own, and must not be slowed down.
    if (state.isConnected && !state.jobs.length && (!state.verdict || state.verdict.isPending)) judgeAfter(PAUSE_MILLISECONDS);
  });
}

// It marks what is wrong, and does not show the solution. While someone types, the view must stay with the cursor.
async function judge(task) {
  const quietly = frames => reelOf(frames.map(frame => ({ ...frame, isQuiet: true })));
  if (task.puzzle.cells.every(text => !text)) return task.report({ verdict: { text: "Choose a cell, and type a number." } });
  const result = await task.ask("solve", { timeout: LIVE_SECONDS });
  const [first, second] = result.solutions;
  if (result.cause) return task.report({ verdict: { text: "No quick verdict. Solve will take longer over it." } });
  task.report({ verdict: verdictOf(result), marks: quietly(second ? [{ differing: differences(first, second) }] : []) });
  if (first) return;
  const { verdict, frames } = await whyUnsolvable(result, { timeout: LIVE_SECONDS }, task);
  task.report({ verdict, marks: quietly(frames) });
}

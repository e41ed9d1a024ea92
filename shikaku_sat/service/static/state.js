// The page's one state. Everything on screen is drawn from it.
//
// Two rules keep it right. Only this file changes the history, and with it the puzzle and the drawn rectangles.
// And whatever is known about those goes in the same moment as they do.

import { parseAddress } from "./address.js";
import { advanced, redone, startingAt, undone } from "./timeline.js";

const SAMPLE = parseAddress("#p=7x7:F4B6E14D2C6G6E4A4_3G");

// What the server said: a verdict, and frames to paint (see frames.js).
export const NO_FINDINGS = { verdict: null, frames: [], frameIndex: 0 };

// These belong to the puzzle on the board.
const ABOUT_THE_PUZZLE = {
  found: NO_FINDINGS,
  // A remark on how it came to be here, such as a guess that was made in reading it.
  notice: "",
  // Whether the user has asked a question whose answer is a solution, and that solution if the answer had it.
  wantsSolution: false,
  solution: null,
  comparison: [],
  excerpt: null,
  link: "",
  exportNote: "",
  // Text that is newer than the board, and so is what Solve should solve: {text, isPasted}.
  unloaded: null,
};

// These belong to the drawn rectangles too.
const ABOUT_THE_MOVES = {
  // The findings of Check and Hint.
  review: NO_FINDINGS,
  // What went wrong with the last job: {text, retry}.
  problem: null,
  // The first corner of a rectangle that is being drawn.
  anchor: null,
  // The number that is being typed (see edits.js).
  typing: null,
};

export const state = {
  // A timeline of puzzles, each with its own timeline of moves. `puzzle` and `drawn` repeat the present of the two.
  history: startingAt(asStep(SAMPLE)),
  puzzle: SAMPLE.puzzle,
  drawn: SAMPLE.drawn,
  ...ABOUT_THE_PUZZLE,
  ...ABOUT_THE_MOVES,
  // The puzzle that last came whole, and not by an edit.
  opened: null,

  tab: "edit",
  cursor: { row: 0, col: 0 },
  // Pixels for a cell, and where the board's corner is; null fits it to the window.
  camera: null,

  // The label of the running job, and in a comparison the way to stop only the solver at work.
  job: null,
  stopSolver: null,

  // Whether `limits` and `backends` are those of the server that is running now, and why it does not answer.
  isConnected: false,
  outage: null,
  token: "",
  needsToken: false,
  backends: [],
  limits: null,

  // How the text box is to be read.
  format: "",
  layout: "",
  backend: "auto",
  encoding: "",
  rivals: { backends: ["auto", "glucose4", "cadical195", "minicard"], encodings: ["cover", "reach"] },
};

const listeners = [];

// The listener runs now, and whenever one of these parts of the state is replaced.
export function watch(keys, listener) {
  listeners.push({ keys, listener });
  listener();
}

export function update(changes) {
  const changed = Object.keys(changes).filter(key => changes[key] !== state[key]);
  Object.assign(state, changes);
  for (const { keys, listener } of listeners) {
    if (keys.some(key => changed.includes(key))) listener();
  }
}

// Play has findings of its own. So a player is not shown the solution, and it is still there on the other tabs.
export function shownSlot() {
  return state.tab === "play" ? "review" : "found";
}

export function shownFindings() {
  return state[shownSlot()];
}

// Another puzzle, as one step to undo. The first of all takes the sample's place.
export function openWork(work, more, { isFirst = false } = {}) {
  show(isFirst ? startingAt(asStep(work)) : advanced(state.history, asStep(work)), { opened: work.puzzle, ...more });
}

// The puzzle with a change. Given an earlier history, it takes the place of the edits since then.
export function editPuzzle(puzzle, more, history = state.history) {
  const { present } = history;
  show(puzzle === present.puzzle ? history : advanced(history, { ...present, puzzle }), more);
}

export function makeMove(drawn) {
  changeMoves(moves => advanced(moves, drawn));
}

// In Play, Undo and Redo go through the moves. Elsewhere they go through the puzzles.
export function timelineInUse() {
  return state.tab === "play" ? state.history.present.moves : state.history;
}

export function undo() {
  travel(undone);
}

export function redo() {
  travel(redone);
}

function travel(direction) {
  if (direction(timelineInUse()) === timelineInUse()) return;
  if (state.tab === "play") changeMoves(direction);
  else show(withPresentMoves(direction(state.history)));
}

// An edit leaves the moves alone, and so must undoing it. Only a puzzle that came whole has moves of its own.
function withPresentMoves(history) {
  const { origin, moves } = state.history.present;
  return history.present.origin === origin ? { ...history, present: { ...history.present, moves } } : history;
}

function asStep({ puzzle, drawn }) {
  return { puzzle, origin: puzzle, moves: startingAt(drawn) };
}

function changeMoves(change) {
  const { present } = state.history;
  show({ ...state.history, present: { ...present, moves: change(present.moves) } });
}

function show(history, more) {
  const { puzzle, moves } = history.present;
  const isResized = puzzle.rows !== state.puzzle.rows || puzzle.cols !== state.puzzle.cols;
  update({
    history,
    puzzle,
    drawn: moves.present,
    ...ABOUT_THE_MOVES,
    ...(puzzle !== state.puzzle && ABOUT_THE_PUZZLE),
    ...(isResized && { cursor: { row: 0, col: 0 }, camera: null }),
    ...more,
  });
}

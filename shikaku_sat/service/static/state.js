// The page's one state. Everything on screen is drawn from it.
//
// Three rules keep it right. Only this file changes the history, and with it the puzzle and the drawn rectangles.
// Whatever is known about those goes in the same moment as they do, and at no other.
// And it holds nothing that can be worked out from the rest; shown.js does that.

import { parseAddress } from "./address.js";
import { areSameRectangles, isSamePuzzle } from "./puzzle.js";
import { advanced, redone, startingAt, undone } from "./timeline.js";

const SAMPLE = parseAddress("#p=7x7:F4B6E14D2C6G6E4A4_3G");

// A reel is frames to paint (see frames.js), and the one that the user has come to.
export function reelOf(frames, index = 0) {
  return { frames, index };
}

const NO_FRAMES = reelOf([]);

// These belong to the puzzle on the board.
const ABOUT_THE_PUZZLE = {
  // The latest thing that the server said of it: {status, text}.
  verdict: null,
  // Its solutions or its faults, its explanation, and the repairs of which it is one.
  marks: NO_FRAMES,
  steps: NO_FRAMES,
  repairs: NO_FRAMES,
  // A remark on how it came to be here, such as a guess that was made in reading it.
  notice: "",
  comparison: [],
  excerpt: null,
  // The kind of link that was asked for, and its text if the server made it: {to, text}.
  link: null,
  exportNote: "",
  // Whether the text box has changed since the board did, and so is what Solve should solve.
  isTextNewer: false,
};

// These belong to the drawn rectangles too.
const ABOUT_THE_MOVES = {
  // The findings of Check and Hint.
  reviewVerdict: null,
  review: NO_FRAMES,
  // What went wrong with the last job: {text, retry}. It has no text if the cause is the `outage`.
  problem: null,
  wasStopped: false,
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
  // What the user last asked to see: "marks", "steps", "repairs", "review", or the candidates of a "clue".
  wanted: "marks",
  cursor: { row: 0, col: 0 },
  // Pixels for a cell, and where the board's corner is; null fits it to the window.
  camera: null,

  // The running Tasks that have a label, and in a comparison the way to stop only the solver at work.
  jobs: [],
  stopSolver: null,

  // Whether `limits` and `backends` are those of the server that is running now.
  isConnected: false,
  // Why the server took no request, as of its latest answer or silence (see api.js).
  outage: null,
  outageStatus: null,
  token: "",
  backends: [],
  limits: null,

  // The text box, and how it is to be read.
  text: "",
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

// Another puzzle, as one step to undo. The puzzle that is already there stays, with all that is known of it.
export function openPuzzle(puzzle, more, drawn = []) {
  if (!isSamePuzzle(puzzle, state.puzzle)) return show(withStep(state.history, asStep({ puzzle, drawn })), { opened: puzzle, ...more });
  if (drawn.length) makeMove(drawn);
  update({ isTextNewer: false, typing: null, ...more });
}

// The work in the address. The first of all takes the sample's place. Back and Forward leave Redo its steps.
export function openAddress(work, more, { isFirst = false } = {}) {
  if (!isFirst && isSamePuzzle(work.puzzle, state.puzzle)) {
    makeMove(work.drawn);
    return update(more);
  }
  const history = isFirst ? startingAt(asStep(work)) : { ...withStep(state.history, asStep(work)), future: state.history.future };
  show(history, { opened: work.puzzle, ...more });
}

// The puzzle with a change. Given an earlier history, it takes the place of the edits since then.
export function editPuzzle(puzzle, more, history = state.history) {
  const { present } = history;
  show(isSamePuzzle(puzzle, present.puzzle) ? history : withStep(history, { ...present, puzzle }), more);
}

// In place of the last edit.
export function amendPuzzle(puzzle, more) {
  show({ ...state.history, present: { ...state.history.present, puzzle } }, more);
}

export function makeMove(drawn) {
  if (!areSameRectangles(drawn, state.drawn)) changeMoves(moves => advanced(moves, drawn, each => each.length));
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

function withStep(history, step) {
  return advanced(history, step, each => each.puzzle.cells.length);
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

// The page's one state. Everything on screen is drawn from it, and nothing else remembers anything.

import { parseAddress } from "./address.js";

const SAMPLE = "#p=7x7:F4B6E14D2C6G6E4A4_3G";
const MOST_UNDOS = 200;

export const state = {
  // The work: what undo brings back, and the address holds.
  ...parseAddress(SAMPLE),
  past: [],
  future: [],

  tab: "edit",
  cursor: { row: 0, col: 0 },
  // Whether a digit would follow one just typed here.
  isTyping: false,
  // The first corner of a rectangle that is being drawn.
  anchor: null,
  // Pixels for a cell, and where the board's corner is; null fits it to the window.
  camera: null,

  // What the server said of the work: a verdict, and frames to paint (see frames.js).
  verdict: null,
  frames: [],
  frameIndex: 0,
  solution: null,
  comparison: [],
  excerpt: null,

  // The label of the running job, and what went wrong with the last, as {text, retry}.
  job: null,
  problem: null,
  // Exports run beside jobs, and have their own place for news.
  exportNote: "",
  link: "",

  token: "",
  needsToken: false,
  backends: [],
  limits: null,
  backend: "auto",
  encoding: "",
  rivals: { backends: ["auto", "glucose4", "cadical195", "minicard"], encodings: ["cover", "reach"] },
};

export const NO_FINDINGS = { verdict: null, frames: [], frameIndex: 0 };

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

// Change the puzzle or the drawn rectangles. `amends` makes it one undo with the change before.
export function commit(work, { amends = false, ...more } = {}) {
  const past = amends ? state.past : [...state.past.slice(1 - MOST_UNDOS), currentWork()];
  show({ ...currentWork(), ...work }, { past, future: [], ...more });
}

export function undo() {
  if (state.past.length) show(state.past.at(-1), { past: state.past.slice(0, -1), future: [...state.future, currentWork()] });
}

export function redo() {
  if (state.future.length) show(state.future.at(-1), { past: [...state.past, currentWork()], future: state.future.slice(0, -1) });
}

function currentWork() {
  return { puzzle: state.puzzle, drawn: state.drawn };
}

// Whatever was found out is about the work as it was, and goes with it.
function show({ puzzle, drawn }, more) {
  const isResized = puzzle.rows !== state.puzzle.rows || puzzle.cols !== state.puzzle.cols;
  update({
    puzzle, drawn, ...NO_FINDINGS, problem: null, anchor: null, isTyping: false,
    ...(puzzle !== state.puzzle && { solution: null, comparison: [], excerpt: null, link: "", exportNote: "" }),
    ...(isResized && { cursor: { row: 0, col: 0 }, camera: null }),
    ...more,
  });
}

// Work for the server, tied to the puzzle that was on the board when it began.
// It asks only about that puzzle, and what it reports is dropped unless that puzzle is still there.

import { ask } from "../api.js";
import { asGrid } from "../puzzle.js";
import { NO_FINDINGS, state, update } from "../state.js";

export class Task {
  #controller = new AbortController();

  // The slot is where its findings go. A "review" is also tied to the drawn rectangles.
  // A task that `outlastsEdits` brings a puzzle of its own, and so is not about the one on the board.
  constructor({ slot = "found", outlastsEdits = false } = {}) {
    this.slot = slot;
    this.outlastsEdits = outlastsEdits;
    this.puzzle = state.puzzle;
    this.drawn = state.drawn;
    this.signal = this.#controller.signal;
  }

  get isCurrent() {
    const isOnBoard = state.puzzle === this.puzzle && (this.slot !== "review" || state.drawn === this.drawn);
    return !this.signal.aborted && (isOnBoard || this.outlastsEdits);
  }

  // This also frees its worker on the server.
  cancel() {
    this.#controller.abort();
  }

  ask(route, options, signal = this.signal) {
    return ask(route, { puzzle: asGrid(this.puzzle), format: "grid", ...options }, signal);
  }

  report(changes) {
    if (this.isCurrent) update(changes);
  }

  find(findings, more) {
    this.report({ [this.slot]: { ...NO_FINDINGS, ...findings }, ...more });
  }
}

// Work for the server, tied to the puzzle that was on the board when it began.
// It asks only about that puzzle, and what it reports is dropped unless that puzzle is still there.

import { ask } from "../api.js";
import { asGrid } from "../puzzle.js";
import { state, update } from "../state.js";

export class Task {
  #controller = new AbortController();
  #tiedTo;

  // `tiedTo` names the parts of the state whose change makes it pointless.
  constructor(tiedTo = ["puzzle"]) {
    this.#tiedTo = tiedTo.map(key => [key, state[key]]);
    this.puzzle = state.puzzle;
    this.drawn = state.drawn;
    this.signal = this.#controller.signal;
    // For the header: what it is doing, and its place if it waits for one of the server's workers.
    this.label = "";
    this.place = null;
  }

  get isCurrent() {
    return !this.signal.aborted && this.#tiedTo.every(([key, value]) => state[key] === value);
  }

  // This also frees its worker on the server.
  cancel() {
    this.#controller.abort();
  }

  ask(route, options, signal) {
    return this.send(route, { puzzle: asGrid(this.puzzle), format: "grid", ...options }, signal);
  }

  // For a request that is not about the puzzle on the board.
  async send(route, body, signal = this.signal) {
    const reply = await ask(route, body, signal, this.label ? place => this.announce(this.label, place) : null);
    this.signal.throwIfAborted();
    return reply;
  }

  announce(label, place = null) {
    Object.assign(this, { label, place });
    update({ jobs: [...state.jobs] });
  }

  report(changes) {
    if (this.isCurrent) update(changes);
  }
}

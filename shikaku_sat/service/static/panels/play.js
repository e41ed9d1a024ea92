// Checking a player's rectangles, and hints.

import { askAbout, sentence } from "../api.js";
import { onClicks } from "../dom.js";
import { stepFrames } from "../frames.js";
import { run } from "../jobs/runner.js";
import { verdictOf } from "../jobs/solving.js";
import { HOLE, isSame, plural } from "../puzzle.js";
import { commit, state, update, watch } from "../state.js";

export function setUpPlayPanel() {
  onClicks({ check: () => review(false), hint: () => review(true), restart: () => state.drawn.length && commit({ drawn: [] }) });
  // The last rectangle needs no press of Check.
  watch(["drawn"], () => state.drawn.length && isCovered() && queueMicrotask(() => review(false)));
}

function isCovered() {
  const covered = state.drawn.reduce((sum, each) => sum + each.height * each.width, 0);
  return covered >= state.puzzle.cells.filter(text => text !== HOLE).length;
}

function review(wantsHint) {
  run(wantsHint ? "Looking for a hint…" : "Checking…", async signal => {
    const { drawn } = state, hint = await askAbout("explain", { hint: true, answer: drawn }, signal);
    const left = state.puzzle.cells.filter(text => text && text !== HOLE).length - drawn.length;
    if (hint.cause || hint.status === "unsolvable") update({ verdict: verdictOf(hint) });
    else if (hint.mistakes.length) update(shownMistakes(hint.mistakes, drawn));
    else if (!left) update({ verdict: { status: "right", text: "Solved. Well done!" } });
    else if (!wantsHint) update({ verdict: { status: "right", text: `No mistakes so far, and ${plural(left, "rectangle")} to go.` } });
    else update({ verdict: { text: `The next rectangle takes ${plural(hint.steps.length, "step")}.` }, frames: stepFrames(hint.steps, () => drawn) });
  });
}

function shownMistakes(mistakes, drawn) {
  const wrong = mistakes.map(each => each.rectangle);
  const done = drawn.filter(each => !wrong.some(other => isSame(each, other)));
  return {
    verdict: { status: "wrong", text: `${plural(wrong.length, "rectangle")} ${wrong.length === 1 ? "is" : "are"} wrong.` },
    frames: mistakes.map(({ reason }) => ({ done, wrong, outlined: wrong, caption: sentence(reason) })),
  };
}

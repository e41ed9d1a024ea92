// Checking a player's rectangles, and hints.

import { sentence } from "../api.js";
import { byId, onClicks, onSubmit } from "../dom.js";
import { hintFrames } from "../frames.js";
import { run } from "../jobs/runner.js";
import { verdictOf } from "../jobs/solving.js";
import { HOLE, asRectangle, clueCount, isSame, plural } from "../puzzle.js";
import { makeMove, reelOf, state, watch } from "../state.js";

// A review is about the drawn rectangles too.
const OF_THE_MOVES = { tiedTo: ["puzzle", "drawn"] };

export function setUpPlayPanel() {
  onClicks({
    check,
    pointer: () => review("Looking for a clue…", { pointer: true }, pointedAt),
    hint: () => review("Looking for a hint…", { hint: true }, hinted),
    restart: () => makeMove([]),
  });
  onSubmit("answer-form", judgePasted);
  // The last rectangle needs no press of Check.
  watch(["drawn"], () => state.tab === "play" && state.drawn.length && isCovered() && queueMicrotask(check));
}

function isCovered() {
  const covered = state.drawn.reduce((sum, each) => sum + each.height * each.width, 0);
  return covered >= state.puzzle.cells.filter(text => text !== HOLE).length;
}

function check() {
  review("Checking…", { pointer: true }, (_, { puzzle, drawn }) => {
    const left = plural(clueCount(puzzle) - drawn.length, "rectangle");
    return { verdict: { status: "right", text: `No mistakes so far, and ${left} to go.` } };
  });
}

function judgePasted() {
  const asked = { answer: byId("answer").value, answer_layout: byId("answer-layout").value.trim() || null };
  run("review", "Checking…", async task => {
    const reply = await task.ask("check", asked);
    const judged = reply.valid ? "The pasted answer is right." : `The pasted answer is wrong: ${reply.reason}.`;
    const text = [judged, ...(reply.warnings ?? []).map(sentence)].join(" ");
    show({ verdict: reply.cause ? verdictOf(reply) : { status: reply.valid ? "right" : "wrong", text } }, task);
  }, OF_THE_MOVES);
}

function pointedAt({ pointer, reason }, { drawn }) {
  return { verdict: { text: sentence(reason) }, frames: [{ done: drawn, focus: [asRectangle(pointer)] }] };
}

function hinted({ steps }, { drawn }) {
  return { verdict: { text: `The next rectangle takes ${plural(steps.length, "step")}.` }, frames: hintFrames(steps, drawn) };
}

// `ifUnfinished` gives the findings for an answer that is right so far.
function review(label, options, ifUnfinished) {
  run("review", label, async task => {
    const hint = await task.ask("explain", { ...options, answer: task.drawn });
    if (hint.cause || hint.status === "unsolvable") show({ verdict: verdictOf(hint) }, task);
    else if (hint.mistakes.length) show(shownMistakes(hint.mistakes, task.drawn), task);
    else if (!hint.pointer) show({ verdict: { status: "right", text: "Solved. Well done!" } }, task);
    else show(ifUnfinished(hint, task), task);
  }, OF_THE_MOVES);
}

function show({ verdict, frames = [] }, task) {
  task.report({ reviewVerdict: verdict, review: reelOf(frames) });
}

function shownMistakes(mistakes, drawn) {
  const wrong = mistakes.map(each => each.rectangle);
  const done = drawn.filter(each => !wrong.some(other => isSame(each, other)));
  return {
    verdict: { status: "wrong", text: `${plural(wrong.length, "rectangle")} ${wrong.length === 1 ? "is" : "are"} wrong.` },
    frames: mistakes.map(({ reason }) => ({ done, wrong, outlined: wrong, caption: sentence(reason) })),
  };
}

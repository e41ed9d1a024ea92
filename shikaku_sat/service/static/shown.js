// What the board shows. The picture, its caption, its legend, its buttons and a download all ask here, so they agree.

import { asRectangle } from "./puzzle.js";
import { reelOf, state, update } from "./state.js";

// The parts of the state on which that depends.
export const SHOWN = ["tab", "wanted", "marks", "steps", "repairs", "review", "excerpt", "drawn"];

// What each tab is for. Export has no picture of its own, so it keeps that of the tab before.
const WANTED_ON = { edit: "marks", play: "review", steps: "steps", compare: "clue" };

export function openTab(tab) {
  update({ tab, wanted: WANTED_ON[tab] ?? state.wanted, anchor: null, typing: null });
}

// For the press of a button. If the tab changed with the reply, it could interrupt a game.
export function lookAtMarks() {
  if (state.tab === "play") openTab("edit");
  update({ wanted: "marks" });
}

// What was asked for, if it is there. A player sees only the review, and so never a solution.
export function shownSlot() {
  if (state.tab === "play" || state.wanted === "review") return "review";
  if (state.wanted === "clue") return state.excerpt?.candidates ? "clue" : "marks";
  return state[state.wanted].frames.length ? state.wanted : "marks";
}

export function shownReel() {
  if (shownSlot() !== "clue") return state[shownSlot()];
  return reelOf([{ candidates: state.excerpt.candidates, focus: [asRectangle(state.excerpt.cell)], isQuiet: true }]);
}

export function shownFrame() {
  const { frames, index } = shownReel();
  return frames[index] ?? { done: shownSlot() === "review" ? state.drawn : [], isQuiet: true };
}

// A frame that has `choose` is more than a picture, and brings itself about.
export function goTo(slot, index) {
  const frame = state[slot]?.frames[index];
  if (frame?.choose) frame.choose();
  else if (frame) update({ [slot]: reelOf(state[slot].frames, index), wanted: slot });
}

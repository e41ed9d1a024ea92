// The tabs, each of which also decides what the board does.

import { byId, onDataClicks } from "../dom.js";
import { load } from "../jobs/loading.js";
import { state, update, watch } from "../state.js";

const LOOKING = "Drag to move the board; scroll or pinch to zoom.";
const HOW = {
  edit: "Choose a cell and type a number, ? for any area, # for a hole, or s, w or t for a shape. Arrow keys move, Enter solves, and pasting loads a puzzle.",
  play: "Drag to draw a rectangle, and tap one to remove it. With keys: Space, arrows, Space. Two fingers or Shift move the board.",
  steps: LOOKING,
  compare: LOOKING,
  files: LOOKING,
};
const NAMES = Object.keys(HOW);

export function setUpTabs() {
  onDataClicks("tab", open);
  document.querySelector("[role=tablist]").addEventListener("keydown", ({ key }) => {
    const step = { ArrowLeft: NAMES.length - 1, ArrowRight: 1 }[key];
    if (!step) return;
    open(NAMES[(NAMES.indexOf(state.tab) + step) % NAMES.length]);
    byId(`${state.tab}-tab`).focus();
  });
  watch(["tab"], () => {
    for (const name of NAMES) {
      byId(name).hidden = name !== state.tab;
      byId(`${name}-tab`).setAttribute("aria-selected", String(name === state.tab));
      byId(`${name}-tab`).tabIndex = name === state.tab ? 0 : -1;
    }
    byId("how").textContent = HOW[state.tab];
  });
}

function open(tab) {
  // The text box goes out of sight, and the other tabs should be about the puzzle in it.
  if (state.tab === "edit" && tab !== "edit" && state.unloaded && !state.job) load(state.unloaded);
  update({ tab, anchor: null, typing: null });
}

// The tabs, each of which also decides what the board does.

import { byId, onDataClicks } from "../dom.js";
import { state, update, watch } from "../state.js";

const LOOKING = "Drag to move the board; scroll or pinch to zoom.";
const HOW = {
  edit: "Choose a cell and type a number, ? for any area, # for a hole, or s, w or t for a shape. Arrow keys move, and Enter solves.",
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
  // A player does not want to find the solution painted on the board.
  const startsPlay = tab === "play" && state.tab !== "play";
  update({ tab, anchor: null, ...(startsPlay && { frames: state.frames.filter(frame => frame.isLive), frameIndex: 0 }) });
}

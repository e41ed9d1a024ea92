// The tabs, each of which also decides what the board does.

import { byId, onDataClicks } from "../dom.js";
import { loadBox } from "../jobs/loading.js";
import { openTab } from "../shown.js";
import { state, watch } from "../state.js";

const NAMES = ["edit", "play", "steps", "compare", "files"];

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
    byId("keys").setAttribute("aria-describedby", byId(`how-${state.tab}`)?.id ?? "how-steps");
  });
}

function open(tab) {
  // The text box goes out of sight, and the other tabs should be about the puzzle in it.
  if (state.tab === "edit" && tab !== "edit" && state.isTextNewer) loadBox();
  openTab(tab);
}

// What a reload keeps besides the work in the address. It is stored for this tab of the browser alone.

import { byId } from "./dom.js";
import { explain } from "./jobs/solving.js";
import { currentAddress } from "./navigation.js";
import { openTab } from "./shown.js";
import { state, update } from "./state.js";

const KEY = "shikaku-sat";
const ANSWER_FIELDS = ["answer", "answer-layout"];

export function setUpReloading() {
  addEventListener("pagehide", () => unlessRefused(save));
  unlessRefused(restore);
}

// A browser may forbid the storage, or find it full. The page works without it.
function unlessRefused(action) {
  try {
    action();
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
  }
}

// An explanation can be far too long to store, so it is asked for again.
function save() {
  const { text, format, layout, isTextNewer, tab, steps } = state;
  const answer = ANSWER_FIELDS.map(id => byId(id).value), step = steps.frames.length ? steps.index : null;
  sessionStorage.setItem(KEY, JSON.stringify({ box: { text, format, layout }, answer, address: currentAddress(), isTextNewer, tab, step }));
}

function restore() {
  const saved = JSON.parse(sessionStorage.getItem(KEY));
  sessionStorage.removeItem(KEY);
  if (!saved) return;
  update(saved.box);
  ANSWER_FIELDS.forEach((id, index) => byId(id).value = saved.answer[index]);
  if (saved.address !== currentAddress()) return;
  openTab(saved.tab);
  if (saved.step !== null) explain(saved.step);
  update({ isTextNewer: saved.isTextNewer });
}

// Keeping the address and the work in step, so that reload, Back and sharing keep the work.

import { parseAddress, toAddress } from "./address.js";
import { commit, state, update, watch } from "./state.js";

// Another puzzle gets an entry of its own in the history, so that Back returns to this one. An edit does not.
export function openPuzzle(puzzle, more) {
  history.pushState(null, "", toAddress({ puzzle, drawn: [] }));
  commit({ puzzle, drawn: [] }, more);
}

export function setUpNavigation() {
  const isDamaged = location.hash && !readAddress({ amends: true });
  watch(["puzzle", "drawn"], writeAddress);
  if (isDamaged) complain();
  addEventListener("hashchange", () => readAddress() || complain());
}

function readAddress(options) {
  const work = parseAddress(location.hash);
  if (work) commit(work, { ...options, ...(work.drawn.length && { tab: "play" }) });
  return work;
}

function writeAddress() {
  try {
    history.replaceState(null, "", toAddress(state));
  } catch {
    // Safari allows a hundred of these in half a minute.
    setTimeout(writeAddress, 1000);
  }
}

function complain() {
  update({ problem: { text: "The puzzle in this address is cut short or damaged, so another is shown." } });
}

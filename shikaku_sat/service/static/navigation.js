// Keeping the address and the work in step, so that reload, Back and sharing keep the work.

import { parseAddress, toAddress } from "./address.js";
import { openWork, state, update, watch } from "./state.js";

// Another puzzle gets an entry of its own in the browser's history, so that Back returns to this one. An edit does not.
export function openPuzzle(puzzle, more, drawn = []) {
  history.pushState(null, "", toAddress({ puzzle, drawn }));
  openWork({ puzzle, drawn }, more);
}

export function setUpNavigation() {
  const isDamaged = location.hash && !readAddress({ isFirst: true });
  watch(["puzzle", "drawn", "tab"], writeAddress);
  if (isDamaged) complain();
  addEventListener("hashchange", () => readAddress() || complain());
}

function readAddress(options) {
  const work = parseAddress(location.hash);
  if (work) openWork(work, work.opensInPlay && { tab: "play" }, options);
  return work;
}

function writeAddress() {
  try {
    history.replaceState(null, "", toAddress({ puzzle: state.puzzle, drawn: state.drawn, opensInPlay: state.tab === "play" }));
  } catch {
    // Safari allows a hundred of these in half a minute.
    setTimeout(writeAddress, 1000);
  }
}

function complain() {
  update({ problem: { text: "The puzzle in this address is cut short or damaged, so another is shown." } });
}

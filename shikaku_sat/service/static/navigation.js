// Keeping the address and the work in step, so that reload, Back and sharing keep the work.

import { parseAddress, toAddress } from "./address.js";
import { openAddress, state, update, watch } from "./state.js";

// Chromium and Firefox take 200 changes of the address in 10 s, and drop any more. A held key makes 300.
// So after a burst of this many, they come at this pace.
const BURST = 100, MILLISECONDS_EACH = 125;

// `owedUntil` is when the changes so far would be over, at that pace.
let writtenOrigin = null, owedUntil = 0, nextTry = null;

export function setUpNavigation() {
  const isDamaged = location.hash && !readAddress({ isFirst: true });
  writtenOrigin = state.history.present.origin;
  watch(["puzzle", "drawn", "tab"], writeAddress);
  if (isDamaged) complain();
  addEventListener("hashchange", () => readAddress() || complain());
}

export function currentAddress() {
  return toAddress({ puzzle: state.puzzle, drawn: state.drawn, opensInPlay: state.tab === "play" });
}

function readAddress(options) {
  const work = parseAddress(location.hash);
  if (!work) return false;
  // The browser has an entry for this one already.
  writtenOrigin = null;
  openAddress(work, work.opensInPlay ? { tab: "play", wanted: "review" } : {}, options);
  writtenOrigin = state.history.present.origin;
  return true;
}

// Another puzzle gets an entry of its own in the browser's history, so that Back returns to this one. An edit does not.
function writeAddress() {
  const address = currentAddress(), { origin } = state.history.present;
  clearTimeout(nextTry);
  if (location.hash !== address && hasTurn()) {
    try {
      if (writtenOrigin && origin !== writtenOrigin) history.pushState(null, "", address);
      else history.replaceState(null, "", address);
    } catch {
      // Safari takes fewer still, and says so. It is tried again below.
    }
  }
  if (location.hash === address) writtenOrigin = origin;
  else nextTry = setTimeout(writeAddress, MILLISECONDS_EACH);
}

function hasTurn() {
  const now = performance.now();
  if (owedUntil - now > BURST * MILLISECONDS_EACH) return false;
  owedUntil = Math.max(owedUntil, now) + MILLISECONDS_EACH;
  return true;
}

function complain() {
  update({ problem: { text: "The puzzle in this address is cut short or damaged, so another is shown." } });
}

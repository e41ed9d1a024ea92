// Going through frames: the buttons and caption under the board, and the list of steps beside it.

import { byId, element, onClicks, setAvailable } from "../dom.js";
import { SHOWN, goTo, shownFrame, shownReel, shownSlot } from "../shown.js";
import { state, watch } from "../state.js";

// A large board has thousands of steps, so the list holds only those this near to the current one.
const LISTED_EACH_WAY = 40;
const ARROWS = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 };

export function setUpSteps() {
  const goBy = frames => goTo(shownSlot(), shownReel().index + frames);
  onClicks({ previous: () => goBy(-1), next: () => goBy(1) });
  byId("step-list").addEventListener("keydown", event => {
    if (!Object.hasOwn(ARROWS, event.key)) return;
    event.preventDefault();
    goTo("steps", state.steps.index + ARROWS[event.key]);
  });
  byId("position").addEventListener("input", () => goTo("steps", byId("position").valueAsNumber - 1));
  watch(SHOWN, drawStepper);
  watch(["steps", "tab"], drawList);
}

function drawStepper() {
  const { frames, index } = shownReel(), { caption = "" } = shownFrame();
  byId("caption").textContent = caption;
  byId("stepper").classList.toggle("idle", !caption || frames.length < 2);
  setAvailable("previous", index > 0);
  setAvailable("next", index + 1 < frames.length);
}

function drawList() {
  const { frames, index: frameIndex } = state.steps, list = byId("step-list");
  const hasSteps = frames.length > 0, hadFocus = list.contains(document.activeElement);
  byId("no-steps").hidden = hasSteps;
  byId("position-label").hidden = list.hidden = !hasSteps;
  Object.assign(byId("position"), { max: frames.length, value: frameIndex + 1 });
  const first = Math.max(0, frameIndex - LISTED_EACH_WAY);
  const listed = frames.slice(first, frameIndex + LISTED_EACH_WAY);
  list.replaceChildren(...listed.map((frame, offset) => entry(frame, first + offset, first + offset === frameIndex)));
  const current = list.querySelector("[aria-current=step]");
  if (!current) return;
  // Not scrollIntoView, which on a phone would scroll the board off the screen.
  list.scrollTop = current.offsetTop - (list.clientHeight - current.offsetHeight) / 2;
  if (hadFocus) current.focus({ preventScroll: true });
}

// Tab stops only at the current step, and the arrow keys go on from there.
function entry(frame, index, isCurrent) {
  const button = element("button", { class: frame.isWithin ? "within" : "", "aria-current": isCurrent && "step", tabindex: isCurrent ? 0 : -1 }, frame.entry);
  button.addEventListener("click", () => goTo("steps", index));
  return element("li", {}, button);
}

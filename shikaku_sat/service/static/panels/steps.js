// Going through frames: the buttons and caption under the board, and the list of steps beside it.

import { byId, element, onClicks, setAvailable } from "../dom.js";
import { shownFindings, shownSlot, update, watch } from "../state.js";

// A large board has thousands of steps, so the list holds only those this near to the current one.
const LISTED_EACH_WAY = 40;
const ARROWS = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 };

export function setUpSteps() {
  onClicks({ previous: () => goBy(-1), next: () => goBy(1) });
  byId("step-list").addEventListener("keydown", event => {
    if (!Object.hasOwn(ARROWS, event.key)) return;
    event.preventDefault();
    goBy(ARROWS[event.key]);
  });
  byId("position").addEventListener("input", () => goTo(byId("position").valueAsNumber - 1));
  watch(["found", "review", "tab"], drawStepper);
  watch(["found", "tab"], drawList);
}

function goBy(steps) {
  goTo(shownFindings().frameIndex + steps);
}

function goTo(frameIndex) {
  const findings = shownFindings();
  if (findings.frames[frameIndex]) update({ [shownSlot()]: { ...findings, frameIndex } });
}

function drawStepper() {
  const { frames, frameIndex } = shownFindings();
  byId("stepper").hidden = byId("caption").hidden = !frames[frameIndex]?.caption;
  byId("caption").textContent = frames[frameIndex]?.caption ?? "";
  setAvailable("previous", frameIndex > 0);
  setAvailable("next", frameIndex + 1 < frames.length);
}

function drawList() {
  const { frames, frameIndex } = shownFindings(), list = byId("step-list");
  const hasSteps = Boolean(frames[0]?.entry), hadFocus = list.contains(document.activeElement);
  byId("no-steps").hidden = hasSteps;
  byId("position-label").hidden = list.hidden = !hasSteps;
  Object.assign(byId("position"), { max: frames.length, value: frameIndex + 1 });
  const first = Math.max(0, frameIndex - LISTED_EACH_WAY);
  const listed = hasSteps ? frames.slice(first, frameIndex + LISTED_EACH_WAY) : [];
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
  button.addEventListener("click", () => goTo(index));
  return element("li", {}, button);
}

// Going through frames: the buttons and caption under the board, and the list of steps beside it.

import { byId, element, onClicks, setAvailable } from "../dom.js";
import { state, update, watch } from "../state.js";

// A large board has thousands of steps, so the list holds only those this near to the current one.
const LISTED_EACH_WAY = 40;

export function setUpSteps() {
  onClicks({ previous: () => goTo(state.frameIndex - 1), next: () => goTo(state.frameIndex + 1) });
  byId("position").addEventListener("input", () => goTo(byId("position").valueAsNumber - 1));
  watch(["frames", "frameIndex"], drawStepper);
  watch(["frames", "frameIndex", "tab"], drawList);
}

function goTo(frameIndex) {
  if (state.frames[frameIndex]) update({ frameIndex });
}

function drawStepper() {
  const { frames, frameIndex } = state;
  byId("stepper").hidden = !frames[frameIndex]?.caption;
  byId("caption").textContent = frames[frameIndex]?.caption ?? "";
  setAvailable("previous", frameIndex > 0);
  setAvailable("next", frameIndex + 1 < frames.length);
}

function drawList() {
  const { frames, frameIndex } = state, list = byId("step-list");
  const hasSteps = Boolean(frames[0]?.entry), hadFocus = list.contains(document.activeElement);
  byId("no-steps").hidden = hasSteps;
  byId("position-label").hidden = list.hidden = !hasSteps;
  Object.assign(byId("position"), { max: frames.length, value: frameIndex + 1 });
  const first = Math.max(0, frameIndex - LISTED_EACH_WAY);
  const listed = hasSteps ? frames.slice(first, frameIndex + LISTED_EACH_WAY) : [];
  list.replaceChildren(...listed.map((frame, offset) => entry(frame, first + offset)));
  const current = list.querySelector("[aria-current=step]");
  if (!current) return;
  // Not scrollIntoView, which on a phone would scroll the board off the screen.
  list.scrollTop = current.offsetTop - (list.clientHeight - current.offsetHeight) / 2;
  if (hadFocus) current.focus({ preventScroll: true });
}

function entry(frame, index) {
  const button = element("button", { class: frame.isWithin ? "within" : "", "aria-current": index === state.frameIndex && "step" }, frame.entry);
  button.addEventListener("click", () => goTo(index));
  return element("li", {}, button);
}

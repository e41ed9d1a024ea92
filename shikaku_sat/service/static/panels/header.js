// The main buttons, and the messages beside them.

import { byId, onClicks, onSubmit, setAvailable } from "../dom.js";
import { connect } from "../jobs/connection.js";
import { stop } from "../jobs/runner.js";
import { VERDICTS, count, explain, solve } from "../jobs/solving.js";
import { state, update, watch } from "../state.js";

export function setUpHeader() {
  onClicks({ solve, explain, count, stop, retry: () => state.problem.retry() });
  onSubmit("token-form", () => {
    update({ token: byId("token").value.trim() });
    connect();
  });
  watch(["found", "review", "tab", "job", "notice"], () => {
    const { text, status = "" } = state.job ? { text: state.job } : shownVerdict();
    byId("verdict").textContent = [state.notice, text].filter(Boolean).join(" ");
    byId("verdict").dataset.status = status;
    setAvailable("stop", state.job);
  });
  watch(["problem", "outage", "needsToken"], () => {
    const text = state.problem?.text ?? state.outage;
    byId("trouble").hidden = !text;
    byId("problem").textContent = text;
    byId("retry").hidden = !state.problem?.retry;
    byId("token-form").hidden = !state.needsToken;
  });
  // On a phone the header stays on top of the page, and whatever is scrolled into view must stop below it.
  const header = document.querySelector("header");
  new ResizeObserver(() => document.documentElement.style.setProperty("--header-height", `${header.offsetHeight}px`)).observe(header);
}

// Play does not show the puzzle's marks and steps, so it leaves out the words that go with them too.
function shownVerdict() {
  const { status, text } = state.found.verdict ?? {};
  return state.tab === "play" ? state.review.verdict ?? { status, text: VERDICTS[status] } : { status, text };
}

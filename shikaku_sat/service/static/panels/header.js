// The main buttons, and the messages beside them.

import { needsToken, outageInWords, useToken } from "../api.js";
import { byId, onClicks, onSubmit, setAvailable } from "../dom.js";
import { connect } from "../jobs/connection.js";
import { stop } from "../jobs/runner.js";
import { VERDICTS, count, explain, solve } from "../jobs/solving.js";
import { openTab } from "../shown.js";
import { state, timelineInUse, watch } from "../state.js";

const BACK_AGAIN = "The server answers again, but a request of yours was not done.";

export function setUpHeader() {
  onClicks({ solve, count, stop, retry: () => state.problem.retry() });
  onClicks({ explain: () => { openTab("steps"); explain(); } });
  onSubmit("token-form", () => {
    useToken(byId("token").value.trim());
    connect();
  });
  watch(["verdict", "reviewVerdict", "tab", "notice", "history"], () => {
    const { text, status = "" } = shownVerdict(), { past, isCutShort } = timelineInUse();
    const undoNote = isCutShort && !past.length ? "Undo ends here, since earlier steps took too much memory." : "";
    byId("finding").textContent = [undoNote, state.notice, text].filter(Boolean).join(" ");
    byId("verdict").dataset.status = status;
  });
  watch(["jobs", "wasStopped"], () => {
    const told = [...new Set(state.jobs.map(describe))];
    byId("working").textContent = [state.wasStopped && "Stopped.", ...told].filter(Boolean).join(" ");
    setAvailable("stop", told.length);
  });
  watch(["problem", "outage", "outageStatus"], () => {
    const text = outageInWords() ?? (state.problem && (state.problem.text ?? BACK_AGAIN));
    byId("trouble").hidden = !text;
    byId("problem").textContent = text;
    byId("retry").hidden = !state.problem?.retry || needsToken();
    byId("token-form").hidden = !needsToken();
  });
  keepClearOfHeader();
}

// On a phone the header stays on top of the page, and whatever is scrolled into view must stop below it.
function keepClearOfHeader() {
  const header = document.querySelector("header");
  let height = 0;
  new ResizeObserver(() => {
    const { top } = byId("frame").getBoundingClientRect(), wasClear = top >= height - 1;
    height = header.offsetHeight;
    document.documentElement.style.setProperty("--header-height", `${height}px`);
    // A longer message must not come to cover the board.
    if (wasClear && top < height) byId("frame").scrollIntoView({ block: "nearest" });
  }).observe(header);
}

function describe({ label, place }) {
  return place ? `${label} It is number ${place} in the queue for a free worker.` : label;
}

// Play does not show the puzzle's marks and steps, so it leaves out the words that go with them too.
// Once a rectangle is drawn, "Unique" would read as approval of it.
function shownVerdict() {
  if (state.tab !== "play") return state.verdict ?? {};
  const { status } = state.verdict ?? {};
  if (status === "multiple" || status === "unsolvable") return state.reviewVerdict ?? { status, text: VERDICTS[status] };
  return state.reviewVerdict ?? { text: status === "unique" && !state.drawn.length ? VERDICTS.unique : "" };
}

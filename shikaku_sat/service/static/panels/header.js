// The main buttons, and the messages beside them.

import { byId, onClicks, onSubmit, setAvailable } from "../dom.js";
import { connect, stop } from "../jobs/runner.js";
import { count, explain, solve } from "../jobs/solving.js";
import { state, update, watch } from "../state.js";

export function setUpHeader() {
  onClicks({ solve, explain, count, stop, retry: () => state.problem.retry() });
  onSubmit("token-form", () => {
    update({ token: byId("token").value.trim() });
    connect();
  });
  watch(["verdict", "job"], () => {
    byId("verdict").textContent = state.verdict?.text ?? state.job ?? "";
    byId("verdict").dataset.status = state.verdict?.status ?? "";
    setAvailable("stop", state.job);
  });
  watch(["problem", "needsToken"], () => {
    byId("trouble").hidden = !state.problem;
    byId("problem").textContent = state.problem?.text ?? "";
    byId("retry").hidden = !state.problem?.retry;
    byId("token-form").hidden = !state.needsToken;
  });
}

// One job runs at a time. Another, a change to the work, or Stop ends it, which frees its worker on the server.

import { Failure, ask } from "../api.js";
import { NO_FINDINGS, state, update, watch } from "../state.js";

let running = null;

export function setUpRunner() {
  watch(["puzzle", "drawn"], cancel);
}

// `work` gets a signal for its requests. With no label, the job runs unannounced.
export async function run(label, work) {
  cancel();
  const own = running = new AbortController();
  if (label) update({ job: label, problem: null, excerpt: null, ...NO_FINDINGS });
  try {
    await work(own.signal);
  } catch (error) {
    if (own.signal.aborted) return;
    if (!(error instanceof Failure)) console.error(error);
    update({ problem: { text: error.message, retry: error.isPassing && (() => retry(label, work)) }, ...NO_FINDINGS });
  } finally {
    if (running === own) {
      running = null;
      update({ job: null });
    }
  }
}

async function retry(label, work) {
  update({ problem: null });
  if (!state.limits) await connect();
  if (state.limits) await run(label, work);
}

function cancel() {
  running?.abort();
  running = null;
  update({ job: null });
}

export function stop() {
  if (!state.job) return;
  cancel();
  update({ verdict: state.verdict ?? { text: "Stopped." } });
}

// Learn what the server offers. It is no job, since an edit must not end it.
export async function connect() {
  try {
    const limits = await ask("limits");
    const backends = (await ask("backends")).filter(each => each.available);
    update({ limits, backends, needsToken: false, ...(state.needsToken && { problem: null }) });
  } catch (error) {
    const again = () => {
      update({ problem: null });
      connect();
    };
    update({ problem: { text: error.message, retry: error.isPassing && again } });
  }
}

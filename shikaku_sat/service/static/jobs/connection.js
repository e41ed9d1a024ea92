// Learning what the server offers: at the start, and again whenever it has been away.

import { ask } from "../api.js";
import { state, update, watch } from "../state.js";

// Soon enough to notice a restart before the user does.
const MILLISECONDS_BETWEEN_TRIES = 2000;

let nextTry;

export function setUpConnection() {
  watch(["isConnected"], () => state.isConnected || connect());
}

export async function connect() {
  try {
    const limits = await ask("limits");
    const backends = (await ask("backends")).filter(each => each.available);
    update({ limits, backends, isConnected: true, outage: null, needsToken: false, ...(state.needsToken && { problem: null }) });
  } catch (error) {
    update({ outage: error.message, ...(state.needsToken && { problem: null }) });
    clearTimeout(nextTry);
    if (error.isPassing) nextTry = setTimeout(connect, MILLISECONDS_BETWEEN_TRIES);
  }
}

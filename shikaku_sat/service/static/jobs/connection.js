// Learning what the server offers: at the start, and again whenever it has been away.

import { ask, needsToken } from "../api.js";
import { state, update, watch } from "../state.js";

// Soon enough to notice a restart before the user does.
const MILLISECONDS_BETWEEN_TRIES = 2000;

let nextTry;

export function setUpConnection() {
  connect();
  watch(["isConnected", "outage"], tryLater);
}

export async function connect() {
  try {
    const limits = await ask("limits");
    const backends = (await ask("backends")).filter(each => each.available);
    update({ limits, backends, isConnected: true });
  } catch (error) {
    if (!error.isPassing) update({ problem: { text: error.message } });
    else tryLater();
  }
}

// Only the user can give a token.
function tryLater() {
  clearTimeout(nextTry);
  if (!state.isConnected && !needsToken()) nextTry = setTimeout(connect, MILLISECONDS_BETWEEN_TRIES);
}

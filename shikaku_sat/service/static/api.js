// Calls to the server. Whatever goes wrong becomes an Error whose message says why, and what to do.

import { state, update } from "./state.js";

// A job may take long, so the way to tell a busy server from a frozen one is to ask it how it is.
const SECONDS_BETWEEN_CHECKS = 2, SECONDS_TO_ANSWER_A_CHECK = 5;
const FROZEN = "The server has stopped answering, or is very busy. This page will go on waiting for it.";
const UNREACHABLE = "The server cannot be reached. Check that `shikaku-sat serve` is running, then try again.";

// The requests that have no reply yet.
let waiting = 0, isWatching = false;

export class Failure extends Error {
  // `isPassing` says that the same request may well work later.
  constructor(message, isPassing = false) {
    super(message);
    this.isPassing = isPassing;
  }
}

// Without a body it is a GET.
export async function ask(route, body, signal) {
  const text = body && JSON.stringify(body);
  if (text?.length > state.limits?.max_body) {
    throw new Failure(`This is more than the ${state.limits.max_body.toLocaleString("en")} bytes that the server takes (its --max-body).`);
  }
  waiting += 1;
  watchServer();
  try {
    const response = await fetch(`v1/${route}`, { method: text ? "POST" : "GET", body: text, headers: headers(), signal });
    const reply = parsed(await response.text());
    signal?.throwIfAborted();
    if (!response.ok || !reply) throw refusal(response.status, reply);
    return reply;
  } catch (error) {
    if (signal?.aborted || error instanceof Failure) throw error;
    update({ isConnected: false });
    throw new Failure(UNREACHABLE, true);
  } finally {
    waiting -= 1;
    if (!waiting && state.outage === FROZEN) update({ outage: null });
  }
}

function headers() {
  // A header holds only bytes, so the token goes as its UTF-8.
  const bytes = String.fromCharCode(...new TextEncoder().encode(state.token));
  return { "Content-Type": "application/json", ...(bytes && { Authorization: `Bearer ${bytes}` }) };
}

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

function refusal(status, reply) {
  if (status === 401) {
    update({ needsToken: true });
    return new Failure(state.token ? "That token was not accepted. Check it, and enter it again." : "This server needs an access token.");
  }
  if (reply?.error?.message) return new Failure(sentence(reply.error.message), status === 503);
  update({ isConnected: false });
  return new Failure(`Something in front of the server, such as a proxy, answered with status ${status}. The server may be down or restarting; try again shortly.`, true);
}

// Silence is reported, but it ends no request. The check itself may be held up, by a proxy or by the browser's other tabs.
async function watchServer() {
  if (isWatching) return;
  isWatching = true;
  while (waiting) {
    await new Promise(resolve => setTimeout(resolve, 1000 * SECONDS_BETWEEN_CHECKS));
    const isFrozen = waiting && await isSilent();
    if (isFrozen && waiting) update({ outage: FROZEN });
    else if (state.outage === FROZEN) update({ outage: null });
  }
  isWatching = false;
}

async function isSilent() {
  try {
    await fetch("healthz", { signal: AbortSignal.timeout(1000 * SECONDS_TO_ANSWER_A_CHECK) });
    return false;
  } catch (error) {
    return error.name === "TimeoutError";
  }
}

// The server's messages are clauses.
export function sentence(clause) {
  return clause ? `${clause[0].toUpperCase()}${clause.slice(1)}${/[.?]$/.test(clause) ? "" : "."}` : "";
}

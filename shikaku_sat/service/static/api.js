// Calls to the server. Whatever goes wrong becomes an Error whose message says why, and what to do.

import { asGrid } from "./puzzle.js";
import { state, update } from "./state.js";

// A job may take long, so the way to tell a busy server from a frozen one is to ask it how it is.
const SECONDS_BETWEEN_CHECKS = 2, SECONDS_TO_ANSWER_A_CHECK = 5;
// Behind a proxy that check may reach another replica. A job is read, queued and run within about this many time limits.
const LIMITS_TO_WAIT = 4;
const FROZEN = "The server has stopped answering. Check that it is still running, then try again.";
const UNREACHABLE = "The server cannot be reached. Check that `shikaku-sat serve` is running, then try again.";

export class Failure extends Error {
  // `isPassing` says that the same request may well work later.
  constructor(message, isPassing = false) {
    super(message);
    this.isPassing = isPassing;
  }
}

export function askAbout(route, options, signal) {
  return ask(route, { puzzle: asGrid(state.puzzle), format: "grid", ...options }, signal);
}

// Without a body it is a GET.
export async function ask(route, body, signal) {
  const text = body && JSON.stringify(body);
  if (text?.length > state.limits?.max_body) {
    throw new Failure(`This is more than the ${state.limits.max_body.toLocaleString("en")} bytes that the server takes (its --max-body).`);
  }
  const request = new AbortController();
  signal?.addEventListener("abort", () => request.abort());
  const stopWatching = watchServer(() => request.abort(new Failure(FROZEN, true)));
  try {
    const response = await fetch(`v1/${route}`, { method: text ? "POST" : "GET", body: text, headers: headers(), signal: request.signal });
    const reply = parsed(await response.text());
    if (!response.ok || !reply) throw refusal(response.status, reply);
    return reply;
  } catch (error) {
    if (request.signal.aborted) throw request.signal.reason;
    throw error instanceof Failure ? error : new Failure(UNREACHABLE, true);
  } finally {
    stopWatching();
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
  return new Failure(`Something in front of the server, such as a proxy, answered with status ${status}. The server may be down or restarting; try again shortly.`, true);
}

function watchServer(onFrozen) {
  const check = () => fetch("healthz", { signal: AbortSignal.timeout(1000 * SECONDS_TO_ANSWER_A_CHECK) }).catch(error => {
    if (error.name === "TimeoutError") onFrozen();
  });
  const checks = setInterval(check, 1000 * SECONDS_BETWEEN_CHECKS);
  const deadline = setTimeout(onFrozen, 1000 * (SECONDS_TO_ANSWER_A_CHECK + LIMITS_TO_WAIT * Math.min(state.limits?.timeout ?? 1, 86_400)));
  return () => {
    clearInterval(checks);
    clearTimeout(deadline);
  };
}

// The server's messages are clauses.
export function sentence(clause) {
  return clause ? `${clause[0].toUpperCase()}${clause.slice(1)}${/[.?]$/.test(clause) ? "" : "."}` : "";
}

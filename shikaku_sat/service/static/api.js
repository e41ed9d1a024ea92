// Calls to the server. Whatever goes wrong becomes an Error whose message says why, and what to do.

import { state, update } from "./state.js";

// The kinds of `state.outage`. Only this file sets it, and any later answer ends it.
const OUTAGES = {
  frozen: "The server has stopped answering, or is very busy. This page will go on waiting for it.",
  unreachable: "The server cannot be reached. Check that `shikaku-sat serve` is running.",
  proxy: "Something in front of the server, such as a proxy, answered with status {status}. The server may be down or restarting.",
  noToken: "This server needs an access token.",
  wrongToken: "That token was not accepted. Check it, and enter it again.",
};
// A job may take long, so the way to tell a busy server from a frozen one is to ask it how it is.
const SECONDS_BETWEEN_CHECKS = 2, SECONDS_TO_ANSWER_A_CHECK = 5;
// A browser opens six connections to a server, and those checks need one.
const MOST_AT_ONCE = 5;

// By id, the requests that have no reply yet, each with whom to tell of its place in the server's queue.
const underWay = new Map();
const awaitingATurn = [];
let isWatching = false;

export class Failure extends Error {
  // `isPassing` says that the same request may well work later. An outage is passing too, and has a message of its own.
  constructor(message, { isOutage = false, isPassing = isOutage } = {}) {
    super(message);
    Object.assign(this, { isOutage, isPassing });
  }
}

export function outageInWords() {
  return OUTAGES[state.outage]?.replace("{status}", state.outageStatus);
}

export function needsToken() {
  return state.outage === "noToken" || state.outage === "wrongToken";
}

// What was said of the last token says nothing of this one.
export function useToken(token) {
  update({ token, ...(needsToken() && { outage: "noToken" }) });
}

// Without a body it is a GET.
export async function ask(route, body, signal, onPlace) {
  const text = body && JSON.stringify(body), id = `page-${Math.random().toString(36).slice(2)}`;
  if (text?.length > state.limits?.max_body) {
    throw new Failure(`This is more than the ${state.limits.max_body.toLocaleString("en")} bytes that the server takes (its --max-body).`);
  }
  while (underWay.size >= MOST_AT_ONCE) await new Promise(resolve => awaitingATurn.push(resolve));
  underWay.set(id, onPlace);
  watchServer();
  try {
    const { token } = state;
    const response = await fetch(`v1/${route}`, { method: text ? "POST" : "GET", body: text, headers: { ...headers(), "X-Request-ID": id }, signal });
    const reply = parsed(await response.text());
    signal?.throwIfAborted();
    if (response.status === 401) throw token === state.token ? outage(token ? "wrongToken" : "noToken") : new Failure("", { isOutage: true });
    if (!reply || !(response.ok || reply.error?.message)) throw outage("proxy", response.status);
    update({ outage: null });
    // The server's own words would soon be untrue.
    if (response.status === 503) throw new Failure("That was not done, since the server was busy or restarting.", { isPassing: true });
    if (!response.ok) throw new Failure(sentence(reply.error.message));
    return reply;
  } catch (error) {
    throw signal?.aborted || error instanceof Failure ? error : outage("unreachable");
  } finally {
    underWay.delete(id);
    onPlace?.(null);
    for (const resume of awaitingATurn.splice(0)) resume();
    if (!underWay.size && state.outage === "frozen") update({ outage: null });
  }
}

function outage(kind, outageStatus = null) {
  update({ outage: kind, outageStatus, isConnected: false });
  return new Failure(outageInWords(), { isOutage: true });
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

// Silence is reported, but it ends no request. The check itself may be held up, by a proxy or by the browser's other tabs.
async function watchServer() {
  if (isWatching) return;
  isWatching = true;
  while (underWay.size) {
    await new Promise(resolve => setTimeout(resolve, 1000 * SECONDS_BETWEEN_CHECKS));
    const isFrozen = underWay.size && await isSilent();
    if (isFrozen && underWay.size) update({ outage: "frozen" });
    else if (state.outage === "frozen") update({ outage: null });
    if (!isFrozen) await tellPlaces();
  }
  isWatching = false;
}

function check(path) {
  return fetch(path, { headers: headers(), signal: AbortSignal.timeout(1000 * SECONDS_TO_ANSWER_A_CHECK) });
}

function isSilent() {
  return check("healthz").then(() => false, error => error.name === "TimeoutError");
}

async function tellPlaces() {
  for (const [id, onPlace] of [...underWay]) {
    if (!onPlace || !underWay.has(id)) continue;
    const reply = await check(`v1/queue?request_id=${id}`).then(response => response.json()).catch(() => null);
    if (underWay.has(id)) onPlace(reply?.place ?? null);
  }
}

// The server's messages are clauses.
export function sentence(clause) {
  return clause ? `${clause[0].toUpperCase()}${clause.slice(1)}${/[.?]$/.test(clause) ? "" : "."}` : "";
}

// The clue under the cursor: its candidates on the board, and its clauses here.

import { sentence } from "../api.js";
import { byId, element, onClicks } from "../dom.js";
import { Task } from "../jobs/task.js";
import { cellAt, clueParts, nameCell, plural } from "../puzzle.js";
import { state, update, watch } from "../state.js";

let latest = null;

export function setUpExcerpt() {
  watch(["tab", "cursor", "puzzle", "encoding", "isConnected"], () => {
    if (state.tab !== "compare" || isUpToDate()) return;
    latest?.cancel();
    const isClue = clueParts(cellAt(state.puzzle, state.cursor)).area;
    update({ excerpt: isClue ? { note: state.isConnected ? "Encoding…" : "This waits for the server." } : null });
    if (isClue && state.isConnected) fetchClauses({ cell: state.cursor, asked: state.encoding, pages: [] });
  });
  watch(["excerpt"], draw);
  onClicks({ "more-clauses": () => fetchClauses(state.excerpt) });
}

function isUpToDate() {
  return state.excerpt?.cell === state.cursor && state.excerpt.asked === state.encoding;
}

// The server gives them a page at a time.
async function fetchClauses(earlier) {
  latest?.cancel();
  const task = latest = new Task(), { cell, asked, pages } = earlier;
  const failed = note => task.report({ excerpt: pages.length ? { ...earlier, note } : { note } });
  try {
    const reply = await task.ask("clue", { ...cell, encoding: asked || null, offset: listedIn(pages) });
    if (reply.cause) failed(sentence(reply.reason));
    else task.report({ excerpt: { cell, asked, candidates: reply.candidates, pages: [...pages, reply] } });
  } catch (error) {
    if (!error.isOutage) failed(error.message);
  }
}

function listedIn(pages) {
  return pages.flatMap(page => page.rules).reduce((sum, rule) => sum + rule.clauses.length, 0);
}

function draw() {
  const { cell, pages, note } = state.excerpt ?? { note: "Choose a clue on the board to see its candidates and its clauses." };
  byId("excerpt").replaceChildren(...(pages ? described(cell, pages) : []), ...(note ? [element("p", {}, note)] : []));
  byId("more-clauses").hidden = !pages || listedIn(pages) >= pages[0].clauses;
}

function described(cell, pages) {
  const [{ encoding, candidates, clauses }] = pages, listed = listedIn(pages);
  const summary = `The clue at ${nameCell(cell)} has ${plural(candidates.length, "candidate")}, and is in ${plural(clauses, "clause")} of ${encoding}.`;
  const variables = new Map(pages.flatMap(page => page.variables).map(({ number, meaning }) => [number, meaning]));
  const meanings = [...variables].sort(([one], [other]) => one - other).map(([number, meaning]) => element("li", {}, `x${number}: ${meaning}`));
  const ofRule = rule => element("div", {}, element("h3", {}, sentence(rule.text)), rule.clauses.map(clause => element("code", {}, asLogic(clause))));
  return [
    element("p", {}, summary + (listed < clauses ? ` These are the first ${listed.toLocaleString("en")}.` : "")),
    element("details", {}, element("summary", {}, "What the variables mean"), element("ul", {}, meanings)),
    ...pages.flatMap(page => page.rules).map(ofRule),
  ];
}

function asLogic(clause) {
  return clause.map(literal => (literal > 0 ? `x${literal}` : `¬x${-literal}`)).join(" ∨ ");
}

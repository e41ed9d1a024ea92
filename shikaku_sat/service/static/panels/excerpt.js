// The clue under the cursor: its candidates on the board, and its clauses here. It runs beside any job.

import { sentence } from "../api.js";
import { byId, element } from "../dom.js";
import { Task } from "../jobs/task.js";
import { cellAt, clueParts, nameCell, plural } from "../puzzle.js";
import { state, update, watch } from "../state.js";

let latest = null;

export function setUpExcerpt() {
  watch(["tab", "cursor", "puzzle", "encoding"], fetchExcerpt);
  watch(["excerpt"], draw);
}

async function fetchExcerpt() {
  latest?.cancel();
  const task = latest = new Task(), cell = state.cursor;
  const isWanted = state.tab === "compare" && clueParts(cellAt(state.puzzle, cell)).area;
  update({ excerpt: isWanted ? { note: "Encoding…" } : null });
  if (!isWanted) return;
  try {
    const reply = await task.ask("clue", { ...cell, encoding: state.encoding || null });
    task.report({ excerpt: reply.cause ? { note: sentence(reply.reason) } : { cell, ...reply } });
  } catch (error) {
    task.report({ excerpt: { note: error.message } });
  }
}

function draw() {
  const { note = "Choose a clue on the board to see its candidates and its clauses.", ...excerpt } = state.excerpt ?? {};
  byId("excerpt").replaceChildren(...(excerpt.rules ? described(excerpt) : [element("p", {}, note)]));
}

function described({ cell, encoding, candidates, variables, rules, clauses }) {
  const listed = rules.reduce((sum, rule) => sum + rule.clauses.length, 0);
  const summary = `The clue at ${nameCell(cell)} has ${plural(candidates.length, "candidate")}, and is in ${plural(clauses, "clause")} of ${encoding}.`;
  const meanings = variables.map(({ number, meaning }) => element("li", {}, `x${number}: ${meaning}`));
  return [
    element("p", {}, summary + (listed < clauses ? ` These are the first ${listed}.` : "")),
    element("details", {}, element("summary", {}, "What the variables mean"), element("ul", {}, meanings)),
    ...rules.flatMap(rule => [element("h3", {}, sentence(rule.text)), ...rule.clauses.map(clause => element("code", {}, asLogic(clause)))]),
  ];
}

function asLogic(clause) {
  return clause.map(literal => (literal > 0 ? `x${literal}` : `¬x${-literal}`)).join(" ∨ ");
}

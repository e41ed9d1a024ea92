// Downloads and links. They run beside any job, and leave the verdict and the board alone.

import { toAddress } from "../address.js";
import { Failure, sentence } from "../api.js";
import { UNIT, paint } from "../board/painter.js";
import { LIGHT } from "../board/palette.js";
import { byId, element, onClicks, onDataClicks, svgElement } from "../dom.js";
import { Task } from "../jobs/task.js";
import { state, update, watch } from "../state.js";

const FORMULAS = { dimacs: "puzzle.cnf", opb: "puzzle.opb", smtlib: "puzzle.smt2" };
const FILES = { grid: "puzzle.txt", csv: "puzzle.csv", box: "puzzle-box.txt", json: "puzzle.json", pzprv3: "puzzle-pzprv3.txt" };
// A browser opens six connections to a server. The job, the clue's clauses and the health check need one each.
const MOST_AT_ONCE = 3;

// Each export waits for the one that began this many before it.
const lanes = Array(MOST_AT_ONCE).fill(Promise.resolve());
let latestLink = null;

export function setUpFilesPanel() {
  onDataClicks("formula", to => {
    const options = { to, encoding: state.encoding || null, annotate: byId("annotate").checked };
    exporting(async task => save(FORMULAS[to], await textOf(task, "export", options)));
  });
  onDataClicks("file", to => exporting(async task => save(FILES[to], await textOf(task, "convert", { to }))));
  onDataClicks("link", to => exporting(task => showLink(task, to)));
  onClicks({ svg: () => exporting(async task => save("puzzle.svg", picture(task.puzzle, await frameToSave(task)))) });
  watch(["exportNote", "link"], () => {
    byId("export-note").textContent = state.exportNote;
    byId("link-label").hidden = !state.link;
    byId("link").value = state.link;
  });
}

// A download that was asked for still comes if the puzzle changes meanwhile. A link does not, since it stays on screen.
async function exporting(work) {
  const task = new Task();
  update({ exportNote: "Preparing…", link: "" });
  try {
    task.report({ exportNote: await work(task) });
  } catch (error) {
    task.report({ exportNote: `Not exported. ${error.message}` });
  }
  if (task.isCurrent) byId("export-note").scrollIntoView({ block: "nearest" });
}

function askInTurn(task, route, options) {
  const reply = lanes.shift().then(() => task.ask(route, options));
  lanes.push(reply.catch(() => {}));
  return reply;
}

async function textOf(task, route, options) {
  const { text, reason } = await askInTurn(task, route, options);
  if (!text) throw new Failure(sentence(reason));
  return text;
}

async function showLink(task, to) {
  latestLink?.cancel();
  latestLink = task;
  const { puzzle, drawn } = task;
  const own = { page: { puzzle, drawn }, play: { puzzle, drawn: [], opensInPlay: true } }[to];
  const link = own ? new URL(toAddress(own), location.href).href : (await textOf(task, "convert", { to })).trim();
  task.report({ link });
  if (task.isCurrent) byId("link").select();
  return to === "penpa" && !link.includes("&a=") ? "The link has no answer check, since the puzzle is not unique." : "The link is ready to copy.";
}

// The solution on show; or else a solution, once the user has asked for a verdict; or else what the player has drawn.
async function frameToSave(task) {
  const shown = state.found.frames[state.found.frameIndex];
  if (shown?.differing && shown.done) return shown;
  if (!state.wantsSolution) return { done: task.drawn };
  if (state.solution) return { done: state.solution };
  const { solutions: [done], reason } = await askInTurn(task, "solve", { max_solutions: 1 });
  if (!done) throw new Failure(sentence(reason));
  return { done };
}

function picture(puzzle, frame) {
  const whole = { top: 0, left: 0, height: puzzle.rows, width: puzzle.cols };
  const width = puzzle.cols * UNIT + 4, height = puzzle.rows * UNIT + 4;
  const svg = svgElement("svg", { viewBox: `-2 -2 ${width} ${height}`, width, height, role: "img" },
    svgElement("title", {}, "Shikaku"), paint(puzzle, frame, LIGHT, whole, UNIT));
  return new XMLSerializer().serializeToString(svg);
}

function save(name, text) {
  const href = URL.createObjectURL(new Blob([text]));
  element("a", { download: name, href }).click();
  // Firefox and Safari read it a moment after the click.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return `Saved ${name}.`;
}

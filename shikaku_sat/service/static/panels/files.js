// Downloads and links. They run beside any job, and leave the verdict and the board alone.

import { Failure, askAbout, sentence } from "../api.js";
import { UNIT, paint } from "../board/painter.js";
import { LIGHT } from "../board/palette.js";
import { byId, element, onClicks, onDataClicks, svgElement } from "../dom.js";
import { state, update, watch } from "../state.js";

const FORMULAS = { dimacs: "puzzle.cnf", opb: "puzzle.opb", smtlib: "puzzle.smt2" };
const FILES = { grid: "puzzle.txt", csv: "puzzle.csv", box: "puzzle-box.txt", json: "puzzle.json", pzprv3: "puzzle-pzprv3.txt" };

export function setUpFilesPanel() {
  onDataClicks("formula", to => exporting(() => saveFormula(to)));
  onDataClicks("file", to => exporting(async () => save(FILES[to], await textOf("convert", { to }))));
  onDataClicks("link", to => exporting(() => showLink(to)));
  onClicks({ svg: () => exporting(() => save("puzzle.svg", picture())) });
  watch(["exportNote", "link"], () => {
    byId("export-note").textContent = state.exportNote;
    byId("link-label").hidden = !state.link;
    byId("link").value = state.link;
  });
}

async function exporting(work) {
  update({ exportNote: "Preparing…", link: "" });
  try {
    update({ exportNote: await work() });
  } catch (error) {
    update({ exportNote: `Not exported. ${error.message}` });
  }
  byId("export-note").scrollIntoView({ block: "nearest" });
}

async function textOf(route, options) {
  const { text, reason } = await askAbout(route, options);
  if (!text) throw new Failure(sentence(reason));
  return text;
}

async function saveFormula(to) {
  const options = { to, encoding: state.encoding || null, annotate: byId("annotate").checked };
  return save(FORMULAS[to], await textOf("export", options));
}

async function showLink(to) {
  const link = to === "page" ? location.href : (await textOf("convert", { to })).trim();
  update({ link });
  byId("link").select();
  return to === "penpa" && !link.includes("&a=") ? "The link has no answer check, since the puzzle is not unique." : "The link is ready to copy.";
}

// With the solution on show, or else the last one found, or else what the player has drawn.
function picture() {
  const { puzzle } = state, shown = state.frames[state.frameIndex];
  const frame = shown?.differing && shown.done ? shown : { done: state.solution ?? state.drawn };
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

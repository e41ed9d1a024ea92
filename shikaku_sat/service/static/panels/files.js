// Downloads and links. They leave the verdict and the board alone.

import { toAddress } from "../address.js";
import { Failure, sentence } from "../api.js";
import { UNIT, paint } from "../board/painter.js";
import { LIGHT } from "../board/palette.js";
import { byId, element, onClicks, onDataClicks, svgElement } from "../dom.js";
import { run } from "../jobs/runner.js";
import { shownFrame } from "../shown.js";
import { state, update, watch } from "../state.js";

// Each one's file, and the encoding that it has unless the user has chosen another.
const FORMULAS = {
  dimacs: { file: "puzzle.cnf", usual: "reach" },
  smtlib: { file: "puzzle.smt2", usual: "placement" },
  opb: { file: "puzzle.opb", usual: "cover" },
};
const FILES = { grid: "puzzle.txt", csv: "puzzle.csv", box: "puzzle-box.txt", json: "puzzle.json", pzprv3: "puzzle-pzprv3.txt" };
// These links are worked out anew each time, so they never hold rectangles that have gone.
const OWN_LINKS = {
  page: () => ({ puzzle: state.puzzle, drawn: state.drawn }),
  play: () => ({ puzzle: state.puzzle, drawn: [], opensInPlay: true }),
};

let downloads = 0;

export function setUpFilesPanel() {
  onDataClicks("formula", to => {
    const { file, usual } = FORMULAS[to];
    download(file, "export", { to, encoding: state.encoding || usual, annotate: byId("annotate").checked });
  });
  onDataClicks("file", to => download(FILES[to], "convert", { to }));
  onDataClicks("link", showLink);
  onClicks({ svg: () => tell(save("puzzle.svg", picture(state.puzzle, shownFrame()))) });
  watch(["exportNote", "link", "drawn"], drawLink);
  watch(["encoding"], () => {
    const { dimacs, smtlib, opb } = FORMULAS;
    byId("export-encoding").textContent = state.encoding
      ? `The encoding is ${state.encoding}, which you chose under Solvers.`
      : `The encoding is ${dimacs.usual} for DIMACS, ${smtlib.usual} for SMT-LIB and ${opb.usual} for OPB. You can choose another under Solvers.`;
  });
}

function drawLink() {
  const { to, text } = state.link ?? {};
  const link = OWN_LINKS[to] ? new URL(toAddress(OWN_LINKS[to]()), location.href).href : text ?? "";
  const remark = to === "penpa" && !link.includes("&a=") ? "The link has no answer check, since the puzzle is not unique." : "The link is ready to copy.";
  byId("export-note").textContent = [link && remark, state.exportNote].filter(Boolean).join(" ");
  byId("link-label").hidden = !link;
  byId("link").value = link;
}

function tell(exportNote) {
  update({ exportNote });
  byId("export-note").scrollIntoView({ block: "nearest" });
}

// A download that was asked for still comes if the puzzle changes meanwhile. A link does not, since it stays on screen.
function download(file, route, options) {
  run(`download ${downloads++}`, "Exporting…", async task => {
    const text = await textOf(task, route, options), note = text && save(file, text);
    if (note && task.puzzle === state.puzzle) tell(note);
  }, { tiedTo: [] });
}

function showLink(to) {
  run("link", "Making the link…", async task => {
    update({ link: null });
    const text = OWN_LINKS[to] ? "" : await textOf(task, "convert", { to });
    if (text === null) return;
    update({ link: { to, text: text.trim() } });
    byId("link").select();
    tell("");
  });
}

// Null if the server cannot write this puzzle so. Trouble that may pass goes to the header, which can try again.
async function textOf(task, route, options) {
  update({ exportNote: "" });
  try {
    const { text, reason } = await task.ask(route, options);
    if (!text) throw new Failure(sentence(reason));
    return text;
  } catch (error) {
    if (error.isPassing || !task.isCurrent || task.puzzle !== state.puzzle) throw error;
    tell(`Not exported. ${error.message}`);
    return null;
  }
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

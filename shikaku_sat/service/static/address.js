// The work as the address's fragment, which no server sees: #p=2x3:4A2C&r=0.0.2.2
// In p, a capital letter skips that many empty cells, q is ?, h is a hole, and _ parts two numbers.
// An address opens in Play if it has rectangles, or ends in &play.

import { HOLE, emptyPuzzle } from "./puzzle.js";

// The server's own limit on a board. It keeps a mistyped address from freezing the page.
const MOST_CELLS = 6_250_000;
const LONGEST_RUN = 26;

export function toAddress({ puzzle, drawn, opensInPlay = false }) {
  let body = "", empty = 0;
  for (const text of puzzle.cells) {
    if (text) {
      body += run(empty) || (/^\d/.test(text) && /\d/.test(body.slice(-1)) ? "_" : "");
      body += text.replace("?", "q").replace(HOLE, "h");
    }
    empty = text ? 0 : empty + 1;
  }
  const rectangles = drawn.map(({ top, left, height, width }) => [top, left, height, width].join("."));
  const address = `#p=${puzzle.rows}x${puzzle.cols}:${body}${run(empty)}`;
  if (drawn.length) return `${address}&r=${rectangles.join("_")}`;
  return opensInPlay ? `${address}&play` : address;
}

function run(length) {
  const rest = length % LONGEST_RUN;
  return "Z".repeat(Math.floor(length / LONGEST_RUN)) + (rest ? String.fromCharCode(64 + rest) : "");
}

// Gives {puzzle, drawn, opensInPlay}, or null if the address is damaged.
export function parseAddress(fragment) {
  const parts = fragment.match(/^#p=([1-9]\d{0,3}|10000)x([1-9]\d{0,3}|10000)(?::|%3A)(\w*)(?:&r=([\d._]+))?(&play)?$/);
  if (!parts || parts[1] * parts[2] > MOST_CELLS) return null;
  const puzzle = parseCells(Number(parts[1]), Number(parts[2]), parts[3]);
  const drawn = (parts[4]?.split("_") ?? []).map(each => {
    const [top, left, height, width] = each.split(".").map(Number);
    return { top, left, height, width };
  });
  const fits = each => each.height > 0 && each.width > 0 && each.top + each.height <= puzzle.rows && each.left + each.width <= puzzle.cols;
  return puzzle && drawn.every(fits) ? { puzzle, drawn, opensInPlay: Boolean(drawn.length || parts[5]) } : null;
}

function parseCells(rows, cols, body) {
  const puzzle = emptyPuzzle(rows, cols);
  let index = 0;
  for (const [word, clue, skip] of body.matchAll(/((?:[1-9]\d*|q)[swt]?|h)|([A-Z])|./g)) {
    if (clue) puzzle.cells[index++] = clue.replace("q", "?").replace("h", HOLE);
    else if (skip) index += skip.charCodeAt(0) - 64;
    else if (word !== "_") return null;
  }
  return index === rows * cols ? puzzle : null;
}

// A puzzle is {rows, cols, cells}. Its cells, in reading order, are "" or as a grid has them: "#", "12", "?", "4s".
// It is never changed in place. A rectangle is {top, left, height, width}.

export const HOLE = "#";
export const SHAPES = { s: "square", w: "wide", t: "tall" };

export function emptyPuzzle(rows, cols) {
  return { rows, cols, cells: Array(rows * cols).fill("") };
}

export function cellAt(puzzle, { row, col }) {
  return puzzle.cells[row * puzzle.cols + col];
}

export function withCell(puzzle, { row, col }, text) {
  return { ...puzzle, cells: puzzle.cells.with(row * puzzle.cols + col, text) };
}

export function resized(puzzle, rows, cols) {
  const cells = emptyPuzzle(rows, cols).cells.map((_, index) => {
    const row = Math.floor(index / cols), col = index % cols;
    return row < puzzle.rows && col < puzzle.cols ? cellAt(puzzle, { row, col }) : "";
  });
  return { rows, cols, cells };
}

// The number or ?, and the shape's letter. Both are "" for a cell with no clue.
export function clueParts(text) {
  const [, area = "", shape = ""] = text.match(/^(\d+|\?)([swt]?)$/) ?? [];
  return { area, shape };
}

export function clueCount({ cells }) {
  return cells.filter(text => text && text !== HOLE).length;
}

export function fromJson({ rows, cols, clues, holes }) {
  const puzzle = emptyPuzzle(rows, cols);
  for (const { row, col, area, shape } of clues) puzzle.cells[row * cols + col] = `${area ?? "?"}${shape?.[0] ?? ""}`;
  for (const { row, col } of holes) puzzle.cells[row * cols + col] = HOLE;
  return puzzle;
}

// For the server. A grid is a tenth of the size of JSON, and under its size it has only one reading.
export function asGrid({ rows, cols, cells }) {
  const lines = Array.from({ length: rows }, (_, row) => cells.slice(row * cols, (row + 1) * cols).map(text => text || ".").join(" "));
  return `# ${rows}x${cols}\n${lines.join("\n")}\n`;
}

export function spanning(one, other) {
  const top = Math.min(one.row, other.row), left = Math.min(one.col, other.col);
  return { top, left, height: Math.max(one.row, other.row) - top + 1, width: Math.max(one.col, other.col) - left + 1 };
}

export function asRectangle(cell) {
  return spanning(cell, cell);
}

export function overlap(one, other) {
  return one.top < other.top + other.height && other.top < one.top + one.height
    && one.left < other.left + other.width && other.left < one.left + one.width;
}

export function isSame(one, other) {
  return ["top", "left", "height", "width"].every(key => one[key] === other[key]);
}

export function areSameRectangles(some, others) {
  const keys = rectangles => rectangles.map(({ top, left, height, width }) => [top, left, height, width].join()).sort().join(" ");
  return some.length === others.length && keys(some) === keys(others);
}

export function isSamePuzzle(one, other) {
  return one.rows === other.rows && one.cols === other.cols && one.cells.every((text, index) => text === other.cells[index]);
}

export function nameCell({ row, col }) {
  return `row ${row + 1}, column ${col + 1}`;
}

export function plural(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

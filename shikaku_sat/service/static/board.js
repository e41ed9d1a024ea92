// The grid: an input for each cell, with rectangles painted on.

const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const SHADES = 6;

export function cellsOf({ top, left, height, width }) {
  return Array.from({ length: height * width }, (_, n) => ({ row: top + Math.floor(n / width), col: left + n % width }));
}

export class Board {
  constructor(element, { onEdit, onEnter }) {
    this.element = element;
    this.inputs = [];
    element.addEventListener("input", ({ target }) => {
      target.value = target.value.match(/[?#]$|[0-9]*$/)[0];
      onEdit();
    });
    element.addEventListener("focusin", ({ target }) => {
      // The grid is one tab stop, and arrow keys move within it.
      for (const other of element.querySelectorAll("[tabindex='0']")) other.tabIndex = -1;
      target.tabIndex = 0;
      target.select();
    });
    element.addEventListener("keydown", event => {
      if (event.key === "Enter") onEnter();
      if (!MOVES[event.key]) return;
      event.preventDefault();
      const [down, right] = MOVES[event.key], { row, col } = event.target.dataset;
      this.inputs[Number(row) + down]?.[Number(col) + right]?.focus();
    });
  }

  show({ rows, cols, clues = [], holes = [] }) {
    this.inputs = Array.from({ length: rows }, (_, row) => Array.from({ length: cols }, (_, col) => {
      const input = document.createElement("input");
      Object.assign(input, { maxLength: 7, tabIndex: row + col ? -1 : 0, autocomplete: "off" });
      Object.assign(input.dataset, { row, col });
      input.setAttribute("aria-label", `row ${row + 1}, column ${col + 1}`);
      return input;
    }));
    for (const { row, col, area } of clues) this.inputs[row][col].value = area ?? "?";
    for (const { row, col } of holes) this.inputs[row][col].value = "#";
    this.element.style.setProperty("--cols", cols);
    this.element.replaceChildren(...this.inputs.flat());
    this.paint();
  }

  showPicture(svg) {
    this.inputs = [];
    const image = Object.assign(new Image(), { alt: "The puzzle, too large to edit here" });
    image.src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
    image.onload = () => URL.revokeObjectURL(image.src);
    this.element.replaceChildren(image);
  }

  read() {
    const puzzle = { rows: this.inputs.length, cols: this.inputs[0].length, clues: [], holes: [] };
    this.inputs.forEach((line, row) => line.forEach(({ value }, col) => {
      if (value === "#") puzzle.holes.push({ row, col });
      else if (value === "?" || Number(value)) puzzle.clues.push({ row, col, area: Number(value) || null });
    }));
    return puzzle;
  }

  paint(rectangles = [], marked = []) {
    if (!this.inputs.length) return;
    for (const input of this.inputs.flat()) input.className = input.value === "#" ? "hole" : "";
    rectangles.forEach((rectangle, index) => {
      const { top, left, height, width } = rectangle;
      const around = cellsOf({ top: top - 1, left: left - 1, height: height + 2, width: width + 2 });
      const shades = Array.from({ length: SHADES }, (_, n) => `shade${(index + n) % SHADES}`);
      const isFree = shade => !around.some(({ row, col }) => this.inputs[row]?.[col]?.classList.contains(shade));
      const shade = shades.find(isFree) ?? shades[0];
      for (const { row, col } of cellsOf(rectangle)) {
        const edges = { top: row === top, left: col === left, bottom: row === top + height - 1, right: col === left + width - 1 };
        this.inputs[row][col].classList.add(shade, ...Object.keys(edges).filter(edge => edges[edge]));
      }
    });
    for (const { row, col } of marked) this.inputs[row][col].classList.add("marked");
  }
}

// A frame is what to paint over the puzzle, with a caption. Each of its layers is a list of rectangles:
// `done`, and those in board/palette.js. Only `regions` is a list of such lists.
// `done` may be a function, since a long explanation would otherwise hold every step's board.

import { sentence } from "./api.js";
import { asRectangle, isSame, nameCell, plural } from "./puzzle.js";

// More outlines than this hide the board. A caption says so when some are left out.
const MOST_STRUCK = 24;

export function solutionFrames(solutions) {
  if (solutions.length < 2) return solutions.map(done => ({ done }));
  return solutions.map((done, index) => ({
    done,
    differing: differences(done, solutions[1 - index]),
    caption: `Solution ${index + 1} of the first two.`,
  }));
}

export function differences(solution, other) {
  return solution.filter((rectangle, clue) => !isSame(rectangle, other[clue]));
}

// A lookahead is followed by its chain, and by the contradiction that ends it.
function stepFrames(steps) {
  return steps.flatMap((step, index) => {
    const done = () => placedBy(steps.slice(0, index + 1));
    const layers = { done, placed: placedBy([step]) };
    return framesOfStep(step, index + 1, steps.length, layers);
  });
}

// A hint places nothing. That is left to the player.
export function hintFrames(steps, drawn) {
  return steps.flatMap((step, index) => framesOfStep(step, index + 1, steps.length, { done: drawn, suggested: placedBy([step]) }));
}

function framesOfStep(step, number, total, layers) {
  const heading = `Step ${number} of ${total}`;
  const chain = step.chain.map((link, index) => {
    // The lookahead supposes the rectangle that it then rules out. Nothing that follows from that is really placed.
    const supposed = [...step.removed, ...placedBy(step.chain.slice(0, index + 1))];
    const within = `${number}.${index + 1}`;
    return { ...frameOfStep(link, within, `Supposing that, step ${within}`), done: layers.done, supposed, isWithin: true };
  });
  const ending = step.rule === "lookahead" ? [{ ...contradictionOf(step, `${number}.${chain.length + 1}`), done: layers.done }] : [];
  return [{ ...frameOfStep(step, number, heading), ...layers }, ...chain, ...ending];
}

function contradictionOf(step, number) {
  const place = step.cells.length === 1 ? nameCell(step.cells[0]) : "the marked cells";
  const text = `That is a contradiction at ${place}, so what was supposed is wrong.`;
  return {
    supposed: [...step.removed, ...placedBy(step.chain)],
    wrong: step.cells.map(asRectangle),
    caption: `Supposing that, step ${number}. ${text}`,
    entry: `${number}. ${text}`,
    isWithin: true,
  };
}

function frameOfStep(step, number, heading) {
  const removed = step.placed ? [] : step.removed;
  const leftOut = removed.length > MOST_STRUCK ? ` Only ${MOST_STRUCK} of them are drawn.` : "";
  return {
    focus: step.clues.map(asRectangle),
    cells: step.cells.map(asRectangle),
    struck: removed.slice(0, MOST_STRUCK),
    caption: `${heading} (${step.rule}). ${step.text}${leftOut}`,
    entry: `${number}. ${step.text}`,
  };
}

function placedBy(steps) {
  return steps.map(step => step.placed).filter(Boolean);
}

// None if the cause, such as a wrong sum, lies in no one place.
export function conflictFrames(conflict) {
  const wrong = [...conflict?.clues ?? [], ...conflict?.cells ?? []].map(asRectangle);
  if (conflict?.weights) return [{ weights: conflict.weights }];
  return wrong.length ? [{ wrong }] : [];
}

export function explanationFrames({ conflict, common, free_regions: regions, steps = [], reason }) {
  const overview = regions
    ? [{ done: common, regions: regions.map(cells => cells.map(asRectangle)), caption: `${plural(regions.length, "part")} can vary.` }]
    : conflictFrames(conflict).map(frame => ({ ...frame, caption: sentence(reason) }));
  // A wrong sum needs no steps, and they would point at an innocent place.
  const path = conflict?.kind === "sum" ? [] : stepFrames(steps);
  return [...overview.map(frame => ({ ...frame, entry: frame.caption })), ...path];
}

// A frame is what to paint over the puzzle, with a caption. Each of its layers is a list of rectangles:
//   done, placed, focus, cells, struck, wrong, differing, candidates; and regions, a list of such lists.
// `done` may be a function, since a long explanation would otherwise hold every step's board.

import { sentence } from "./api.js";
import { asRectangle, isSame, plural } from "./puzzle.js";

// More outlines than this hide the board.
const MOST_STRUCK = 12;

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

// A lookahead is followed by its chain. `before` gives the rectangles that are there at the start.
export function stepFrames(steps, before = () => [], within = "") {
  return steps.flatMap((step, index) => {
    const number = `${within}${index + 1}`;
    const done = () => [...before(), ...steps.slice(0, index + 1).map(each => each.placed).filter(Boolean)];
    const frame = {
      done,
      placed: step.placed ? [step.placed] : [],
      focus: step.clues.map(asRectangle),
      cells: step.cells.map(asRectangle),
      struck: step.placed ? [] : step.removed.slice(0, MOST_STRUCK),
      caption: `${within ? `Supposing that, step ${number}` : `Step ${number} of ${steps.length}`} (${step.rule}). ${step.text}`,
      entry: `${number}. ${step.text}`,
      isWithin: Boolean(within),
    };
    return [frame, ...stepFrames(step.chain, () => [...done(), ...step.removed], `${number}.`)];
  });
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

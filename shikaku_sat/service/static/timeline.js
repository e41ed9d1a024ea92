// A value with the values before and after it, for Undo and Redo. A timeline is never changed in place.

// In cells or rectangles, over all the steps; about 200 MB. That is 250 steps of the largest usual board.
const MOST_KEPT = 25_000_000;

export function startingAt(present) {
  return { past: [], present, future: [], isCutShort: false };
}

// `sizeOf` a step says how much memory it takes. The oldest steps go when there is too much.
export function advanced(timeline, next, sizeOf) {
  const past = [...timeline.past, timeline.present];
  let size = past.reduce((sum, step) => sum + sizeOf(step), 0), first = 0;
  while (size > MOST_KEPT && first < past.length - 1) size -= sizeOf(past[first++]);
  return { past: past.slice(first), present: next, future: [], isCutShort: timeline.isCutShort || first > 0 };
}

export function undone(timeline) {
  const { past, present, future } = timeline;
  return past.length ? { ...timeline, past: past.slice(0, -1), present: past.at(-1), future: [...future, present] } : timeline;
}

export function redone(timeline) {
  const { past, present, future } = timeline;
  return future.length ? { ...timeline, past: [...past, present], present: future.at(-1), future: future.slice(0, -1) } : timeline;
}

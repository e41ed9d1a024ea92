// A value with the values before and after it, for Undo and Redo. A timeline is never changed in place.

// Each step may hold a whole board.
const MOST_STEPS = 200;

export function startingAt(present) {
  return { past: [], present, future: [] };
}

export function advanced({ past, present }, next) {
  return { past: [...past.slice(1 - MOST_STEPS), present], present: next, future: [] };
}

export function undone(timeline) {
  const { past, present, future } = timeline;
  return past.length ? { past: past.slice(0, -1), present: past.at(-1), future: [...future, present] } : timeline;
}

export function redone(timeline) {
  const { past, present, future } = timeline;
  return future.length ? { past: [...past, present], present: future.at(-1), future: future.slice(0, -1) } : timeline;
}

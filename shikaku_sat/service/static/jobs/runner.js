// Jobs run side by side, and none ends another's work. One ends early only if it is asked for again, if what it is
// about changes, or at Stop.

import { Failure } from "../api.js";
import { state, update, watch } from "../state.js";
import { Task } from "./task.js";

// By the job's name.
const running = new Map();

export function setUpRunner() {
  watch(["puzzle", "drawn", "opened"], () => {
    for (const [name, task] of running) if (!task.isCurrent) end(name);
  });
}

// `work` gets a Task. This gives what that gives, or false if it fails or is ended.
export async function run(name, label, work, { tiedTo, retry = () => run(name, label, work, { tiedTo }) } = {}) {
  running.get(name)?.cancel();
  const task = Object.assign(new Task(tiedTo), { label });
  running.set(name, task);
  // Another job's Try again may be the only way to go on with it.
  const problem = state.problem?.retry && state.problem.name !== name && isExport(name) ? state.problem : null;
  update({ jobs: [...running.values()], problem, wasStopped: false, typing: null });
  try {
    return await work(task);
  } catch (error) {
    if (task.isCurrent && !(error instanceof Failure)) console.error(error);
    task.report({ problem: { name, text: error.isOutage ? null : error.message, retry: error.isPassing && retry } });
    return false;
  } finally {
    if (running.get(name) === task) end(name);
  }
}

function isExport(name) {
  return name === "link" || name.startsWith("download");
}

function end(name) {
  running.get(name).cancel();
  running.delete(name);
  update({ jobs: [...running.values()] });
}

// A download may only be waiting for the worker of the job that the user means, so it takes a second press.
export function stop() {
  const names = [...running.keys()], jobs = names.filter(name => !name.startsWith("download"));
  (jobs.length ? jobs : names).forEach(end);
  if (names.length) update({ wasStopped: true });
}

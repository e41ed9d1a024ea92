// One job runs at a time. Another, a change to what it is about, or Stop ends it.

import { Failure } from "../api.js";
import { state, update, watch } from "../state.js";
import { Task } from "./task.js";

let running = null;

export function setUpRunner() {
  watch(["puzzle", "drawn"], () => running && !running.isCurrent && cancel());
}

// `work` gets a Task. With no label the job runs unannounced, and keeps quiet about trouble that will pass.
export async function run(label, work, taskOptions) {
  running?.cancel();
  const task = running = new Task(taskOptions);
  if (label) task.find({}, { job: label, stopSolver: null, problem: null, excerpt: null, typing: null });
  try {
    await work(task);
  } catch (error) {
    if (!task.isCurrent || (!label && error.isPassing)) return;
    if (!(error instanceof Failure)) console.error(error);
    task.find({}, { problem: { text: error.message, retry: error.isPassing && (() => run(label, work, taskOptions)) } });
  } finally {
    if (running === task) cancel();
  }
}

function cancel() {
  running.cancel();
  running = null;
  update({ job: null, stopSolver: null });
}

export function stop() {
  if (!state.job) return;
  if (!state[running.slot].verdict) running.find({ verdict: { text: "Stopped." } });
  cancel();
}

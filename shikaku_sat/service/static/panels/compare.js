// Choosing a solver, and running several side by side.

import { Failure, askAbout, sentence } from "../api.js";
import { byId, element, onClicks } from "../dom.js";
import { run } from "../jobs/runner.js";
import { milliseconds, verdictOf } from "../jobs/solving.js";
import { plural } from "../puzzle.js";
import { state, update, watch } from "../state.js";
import { setUpExcerpt } from "./excerpt.js";

const AUTO = "auto";
// These are at their best when they choose their own encodings.
const CHOOSERS = [AUTO, "portfolio"];
const HEADINGS = ["solver", "ms", "conflicts", "variables", "constraints"];

export function setUpComparePanel() {
  byId("backend").addEventListener("change", ({ target: { value: backend } }) => {
    update({ backend, encoding: encodingsOf(backend).includes(state.encoding) ? state.encoding : "" });
  });
  byId("encoding").addEventListener("change", ({ target }) => update({ encoding: target.value }));
  onClicks({ "run-comparison": () => run("Comparing…", compare) });
  watch(["backends", "backend"], drawChoices);
  watch(["backends"], drawRivals);
  watch(["comparison"], drawTable);
  setUpExcerpt();
}

export function encodingsOf(name) {
  return state.backends.find(backend => backend.name === name)?.encodings ?? [];
}

function drawChoices() {
  const option = (name, chosen) => new Option(name || "default", name, false, name === chosen);
  const names = state.backends.length ? state.backends.map(backend => backend.name) : [AUTO];
  byId("backend").replaceChildren(...names.map(name => option(name, state.backend)));
  byId("encoding").replaceChildren(...["", ...encodingsOf(state.backend)].map(name => option(name, state.encoding)));
}

function drawRivals() {
  const tick = (kind, name) => {
    const box = Object.assign(element("input", { type: "checkbox" }), { checked: state.rivals[kind].includes(name) });
    box.addEventListener("change", () => {
      const others = state.rivals[kind].filter(each => each !== name);
      update({ rivals: { ...state.rivals, [kind]: box.checked ? [...others, name] : others } });
    });
    return element("label", { class: "tick" }, box, name);
  };
  byId("rival-backends").replaceChildren(...state.backends.map(({ name }) => tick("backends", name)));
  byId("rival-encodings").replaceChildren(...encodingsOf(AUTO).map(name => tick("encodings", name)));
}

function configurations() {
  return state.rivals.backends.flatMap(backend => {
    const encodings = state.rivals.encodings.filter(name => encodingsOf(backend).includes(name));
    return (CHOOSERS.includes(backend) ? [null] : encodings).map(encoding => ({ backend, encoding }));
  });
}

// One after another, so that they do not slow each other down.
async function compare(signal) {
  const chosen = configurations();
  if (!chosen.length) throw new Failure("Choose a backend, and an encoding that it takes.");
  update({ comparison: [] });
  for (const [index, configuration] of chosen.entries()) {
    update({ job: `Comparing: ${index + 1} of ${chosen.length}…` });
    const { status, cause, reason, stats = {} } = await askAbout("solve", configuration, signal);
    update({ comparison: [...state.comparison, { ...configuration, status, cause, reason, stats }] });
  }
  update({ verdict: summary(state.comparison) });
}

function summary(rows) {
  const finished = rows.filter(row => !row.cause);
  if (!finished.length) return { status: "unknown", text: `None finished. ${sentence(rows[0].reason)}` };
  const other = finished.find(row => row.status !== finished[0].status);
  if (other) return { status: "wrong", text: `A bug: ${finished[0].backend} says ${finished[0].status}, but ${other.backend} says ${other.status}.` };
  return verdictOf(finished[0], `${finished.length} of ${plural(rows.length, "solver")} finished, with that verdict.`);
}

function drawTable() {
  const rows = state.comparison;
  const least = Math.min(...rows.filter(row => !row.cause).map(row => row.stats.seconds));
  const head = element("tr", {}, HEADINGS.map(heading => element("th", { scope: "col" }, heading)));
  const table = element("table", {}, element("thead", {}, head), element("tbody", {}, rows.map(row => tableRow(row, least))));
  byId("comparison").hidden = !rows.length;
  byId("comparison").replaceChildren(table);
}

function tableRow({ backend, encoding, cause, stats }, least) {
  const counts = [stats.conflicts, stats.variables, stats.constraints].map(count => count?.toLocaleString("en") ?? "–");
  const cells = [cause ?? milliseconds(stats.seconds), ...counts];
  const name = element("th", { scope: "row" }, encoding ? `${backend}, ${encoding}` : backend);
  return element("tr", { class: !cause && stats.seconds === least ? "fastest" : "" }, name, cells.map(text => element("td", {}, text)));
}

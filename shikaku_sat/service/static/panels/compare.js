// Choosing a solver, and running several side by side.

import { sentence } from "../api.js";
import { byId, element, onClicks, setAvailable } from "../dom.js";
import { AUTO, compare, encodingsOf, nameOf } from "../jobs/comparing.js";
import { milliseconds } from "../jobs/solving.js";
import { state, update, watch } from "../state.js";
import { setUpExcerpt } from "./excerpt.js";

const HEADINGS = ["solver", "ms", "conflicts", "variables", "constraints"];
// The longest that systems allow by default.
const DOUBLE_CLICK_MILLISECONDS = 500;

export function setUpComparePanel() {
  byId("backend").addEventListener("change", ({ target: { value: backend } }) => {
    update({ backend, encoding: encodingsOf(backend).includes(state.encoding) ? state.encoding : "" });
  });
  byId("encoding").addEventListener("change", ({ target }) => update({ encoding: target.value }));
  onClicks({ "run-comparison": compare });
  setUpStopButton();
  watch(["backends", "backend"], drawChoices);
  watch(["backends"], drawRivals);
  watch(["comparison"], drawTable);
  setUpExcerpt();
}

// It rests after a press, or a double press would stop the next solver too.
function setUpStopButton() {
  let isResting = false;
  const draw = () => setAvailable("stop-solver", state.stopSolver && !isResting);
  const rest = rests => { isResting = rests; draw(); };
  byId("stop-solver").addEventListener("click", ({ detail: clicks }) => {
    if (!state.stopSolver || isResting || clicks > 1) return;
    state.stopSolver();
    rest(true);
    setTimeout(() => rest(false), DOUBLE_CLICK_MILLISECONDS);
  });
  watch(["stopSolver"], draw);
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

function drawTable() {
  const rows = state.comparison;
  const least = Math.min(...rows.filter(row => !row.cause).map(row => row.stats.seconds));
  const head = element("tr", {}, HEADINGS.map(heading => element("th", { scope: "col" }, heading)));
  const table = element("table", {}, element("thead", {}, head), element("tbody", {}, rows.map(row => tableRow(row, least))));
  byId("comparison").hidden = !rows.length;
  byId("comparison").replaceChildren(table);
}

function tableRow(row, least) {
  const { cause, reason, stats } = row, name = element("th", { scope: "row" }, nameOf(row));
  if (cause) return element("tr", {}, name, element("td", { colspan: HEADINGS.length - 1, class: "why" }, sentence(`${cause}: ${reason}`)));
  const counts = [stats.conflicts, stats.variables, stats.constraints].map(count => count?.toLocaleString("en") ?? "–");
  const cells = [milliseconds(stats.seconds), ...counts].map(text => element("td", {}, text));
  return element("tr", { class: stats.seconds === least ? "fastest" : "" }, name, cells);
}

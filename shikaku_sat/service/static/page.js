// The controls, and the calls to the API.

import { Board, cellsOf } from "./board.js";

const EDITABLE_CELLS = 3600;
const VERDICTS = {
  unique: "Unique: this is the only solution.",
  multiple: "Ambiguous: there is more than one solution.",
  solved: "Solved, but uniqueness is not settled.",
  unsolvable: "Unsolvable.",
  unknown: "Unknown.",
};

const byId = id => document.getElementById(id);
const board = new Board(byId("board"), { onEdit: reset, onEnter: () => act(solve) });
let backends = [], largePuzzle = null, solutions = [], frames = [], pasted = false;
let running = new AbortController();

async function api(route, body) {
  const headers = { "Content-Type": "application/json" };
  if (byId("token").value) headers.Authorization = `Bearer ${byId("token").value}`;
  const request = body ? { method: "POST", body: JSON.stringify(body), signal: running.signal } : {};
  const response = await fetch(`v1/${route}`, { headers, ...request });
  if (response.status === 401) byId("token-form").hidden = false;
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.error.message);
  return reply;
}

async function textFrom(route, body) {
  const reply = await api(route, body);
  if (!reply.text) throw new Error(reply.reason);
  return reply.text;
}

// A new action drops the one before it, which frees its worker on the server.
async function act(action) {
  running.abort();
  running = new AbortController();
  byId("problem").hidden = true;
  try {
    await action();
  } catch (error) {
    if (error.name === "AbortError") return;
    say("");
    Object.assign(byId("problem"), { textContent: error.message, hidden: false });
  }
}

function say(text, status = "") {
  byId("verdict").textContent = text;
  byId("verdict").dataset.status = status;
}

function sayVerdict({ status, reason }, extra = "") {
  const why = reason ? ` ${reason[0].toUpperCase()}${reason.slice(1)}.` : "";
  say(VERDICTS[status] + why + extra, status);
}

function reset() {
  running.abort();
  running = new AbortController();
  solutions = [];
  say("");
  showFrames([]);
}

function showFrames(list) {
  frames = list;
  byId("stepper").hidden = !frames.some(frame => frame.caption);
  byId("position").max = frames.length;
  showFrame(1);
}

function showFrame(number) {
  const { rectangles, marked, caption = "" } = frames[number - 1] ?? {};
  byId("position").value = number;
  byId("caption").textContent = caption;
  byId("previous").ariaDisabled = number <= 1;
  byId("next").ariaDisabled = number >= frames.length;
  board.paint(rectangles?.(), marked);
}

function step(by) {
  const number = Number(byId("position").value) + by;
  if (frames[number - 1]) showFrame(number);
}

async function show(puzzle) {
  pasted = false;
  largePuzzle = puzzle.rows * puzzle.cols > EDITABLE_CELLS ? puzzle : null;
  reset();
  if (largePuzzle) board.showPicture(await textFrom("convert", { puzzle, to: "svg" }));
  else board.show(puzzle);
}

async function load() {
  await show(JSON.parse(await textFrom("convert", { puzzle: byId("text").value, to: "json" })));
}

async function currentPuzzle() {
  if (pasted) await load();
  return largePuzzle ?? board.read();
}

async function ask(route, options = {}) {
  const puzzle = await currentPuzzle();
  reset();
  say("Working…");
  return api(route, { puzzle, ...options });
}

const picture = async () => textFrom("convert", { puzzle: await currentPuzzle(), to: "svg", answer: solutions.length ? solutions : null });

async function solve() {
  const result = await ask("solve", { backend: byId("backend").value, encoding: byId("encoding").value || null });
  solutions = result.solutions ?? [];
  sayVerdict(result, result.cause ? "" : ` (${result.backend}, ${(1000 * result.stats.seconds).toFixed(1)} ms)`);
  if (largePuzzle) return board.showPicture(await picture());
  const differs = clue => new Set(solutions.map(each => JSON.stringify(each[clue]))).size > 1;
  showFrames(solutions.map((solution, index) => ({
    rectangles: () => solution,
    marked: solution.filter((_, clue) => differs(clue)).flatMap(cellsOf),
    caption: solutions.length > 1 ? `Solution ${index + 1} of the 2 found. Striped rectangles differ between them.` : "",
  })));
}

async function explain() {
  const { steps = [], conflict, common, free_regions: free, ...result } = await ask("explain");
  sayVerdict(result, result.grade ? ` Grade: ${result.grade}.` : "");
  const path = steps.map((step, index) => ({
    rectangles: () => steps.slice(0, index + 1).map(each => each.placed).filter(Boolean),
    marked: [...step.clues, ...step.cells],
    caption: `Step ${index + 1} of ${steps.length} (${step.rule}). ${step.text}`,
  }));
  if (conflict) path.unshift({ marked: [...conflict.clues, ...conflict.cells], caption: "Stripes mark the clues and cells involved." });
  if (free) path.unshift({ rectangles: () => common, marked: free.flat(), caption: "Every solution has these rectangles. Striped cells are free." });
  showFrames(path);
}

async function count() {
  const { count, lower_bound: least = 0, reason } = await ask("count");
  say(count ? `Exactly ${count} solution${count === "1" ? "" : "s"}.` : `At least ${least} solutions; ${reason}.`);
}

async function create(event) {
  const size = { rows: byId("rows").valueAsNumber, cols: byId("cols").valueAsNumber };
  if (event.submitter?.id === "blank") return show(size);
  say("Working…");
  const { puzzles, text, reason } = await api("generate", { ...size, difficulty: byId("difficulty").value || null });
  if (!puzzles?.length) throw new Error(reason);
  byId("text").value = text;
  await show(puzzles[0]);
}

function download(name, text) {
  const link = Object.assign(document.createElement("a"), { download: name, href: URL.createObjectURL(new Blob([text])) });
  link.click();
  URL.revokeObjectURL(link.href);
}

function listEncodings() {
  const chosen = byId("encoding").value;
  const { encodings } = backends.find(backend => backend.name === byId("backend").value);
  byId("encoding").replaceChildren(new Option("default", ""), ...encodings.map(name => new Option(name, name, false, name === chosen)));
}

async function listBackends() {
  backends = (await api("backends")).filter(backend => backend.available);
  byId("token-form").hidden = true;
  byId("backend").replaceChildren(...backends.map(({ name }) => new Option(name)));
  listEncodings();
}

const clicks = {
  solve, explain, count,
  dimacs: async () => download("puzzle.cnf", await textFrom("export", { puzzle: await currentPuzzle(), encoding: byId("encoding").value || null })),
  svg: async () => download("puzzle.svg", await picture()),
};
for (const [id, action] of Object.entries(clicks)) byId(id).addEventListener("click", () => act(action));
for (const [id, action] of Object.entries({ "paste-form": load, "new-form": create, "token-form": listBackends })) {
  byId(id).addEventListener("submit", event => {
    event.preventDefault();
    act(() => action(event));
  });
}
byId("previous").addEventListener("click", () => step(-1));
byId("next").addEventListener("click", () => step(1));
byId("position").addEventListener("input", () => step(0));
byId("backend").addEventListener("change", listEncodings);
// Solve takes up pasted text without a press of Load, unless the grid was edited since.
byId("text").addEventListener("input", () => { pasted = byId("text").value.trim() !== ""; });
byId("board").addEventListener("input", () => { pasted = false; });

const sample = [[0, 1, 4], [0, 4, 3], [1, 5, 4], [2, 0, 3], [2, 3, 6], [3, 2, 4], [4, 4, 4], [5, 1, 4], [5, 5, 4]];
board.show({ rows: 6, cols: 6, clues: sample.map(([row, col, area]) => ({ row, col, area })) });
act(listBackends);

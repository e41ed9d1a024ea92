// What a game would write, against the types that openapi-typescript makes from the server's own document.
import createClient from "openapi-fetch";
import type { components, paths } from "./api.js";

type Schemas = components["schemas"];

export async function play(baseUrl: string, token: string) {
  const api = createClient<paths>({ baseUrl, headers: { Authorization: `Bearer ${token}` } });

  const pack = await api.POST("/v1/generate", { body: { rows: 6, cols: 7, count: 2, seed: 1, difficulty: "medium" } });
  if (pack.error) throw new Error(pack.error.error.message);
  const levels: Schemas["Level"][] = pack.data.puzzles;
  const grade: "easy" | "medium" | "hard" | "expert" | null = levels[0].grade;

  const solved = await api.POST("/v1/solve", { body: { puzzle: levels[0] } });
  if (solved.error) throw new Error(solved.error.error.message);
  const cells: number = solved.data.solutions[0].reduce((sum, each) => sum + each.height * each.width, 0);
  // @ts-expect-error The statuses are an enum, so a misspelt one does not compile.
  const misspelt = solved.data.status === "uniqe";

  const checked = await api.POST("/v1/check", { body: { puzzle: levels[0], answer: solved.data.solutions[0] } });
  const hint = await api.POST("/v1/explain", { body: { puzzle: "2 . 4\n. . .", pointer: true } });
  const batch = await api.POST("/v1/batch", { body: { puzzles: [...levels, "nonsense"] } });
  const refused = await api.POST("/v1/solve", { body: { puzzle: "2 .\n. . 2\n. . 2" } });
  const stranger = await createClient<paths>({ baseUrl }).GET("/v1/backends");
  // @ts-expect-error A body must have its puzzle.
  const withoutPuzzle: Schemas["SolveBody"] = { backend: "glucose" };

  return {
    grade,
    cells,
    misspelt,
    valid: checked.data?.valid,
    pointsAtAClue: typeof hint.data?.pointer?.row === "number",
    statuses: batch.data?.results.map((each) => each.status),
    errors: [refused.error?.error.code, stranger.error?.error.code],
  };
}

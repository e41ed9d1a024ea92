// The board's colours, and how each layer of a frame is painted and named in the legend.

export const LIGHT = {
  paper: "#ffffff", ink: "#1d232b", faint: "#56606b", lattice: "#c3cad2", hole: "#59616b", cursor: "#0b62a4",
  shades: ["#cfe3f7", "#d5efd0", "#fdf2c4", "#e2d9f3", "#fde0c8", "#cdeeea"],
  regions: ["#9fccf5", "#ffc58a", "#bfe5b8", "#e3b8f0", "#ffe27a", "#9fe0da"],
  quiet: "#e4e7eb", green: "#a9dfa0", blue: "#8fc3f2", yellow: "#ffdf6b", pink: "#ffb3ad", orange: "#ffc58a", red: "#c62828",
  violet: "#e2d9f3", advice: "#18692f",
};
const DARK = {
  paper: "#14181d", ink: "#e6eaef", faint: "#a6b0bb", lattice: "#3a444f", hole: "#77818c", cursor: "#7cbcf2",
  shades: ["#23405a", "#27492c", "#4f4719", "#3f3360", "#573721", "#1d4a47"],
  regions: ["#235b8c", "#85501c", "#2f6636", "#6b3a7d", "#6f6114", "#1d6661"],
  quiet: "#2b333c", green: "#2c6e37", blue: "#1f62a0", yellow: "#7a6410", pink: "#8a302a", orange: "#85501c", red: "#ff8078",
  violet: "#3f3360", advice: "#7fd694",
};

export const darkScheme = matchMedia("(prefers-color-scheme: dark)");
export const currentPalette = () => (darkScheme.matches ? DARK : LIGHT);

// In the order of painting.
export const LAYERS = [
  { key: "placed", name: "placed now", fill: "green" },
  { key: "changed", name: "changed by the repair", fill: "green" },
  { key: "emptied", name: "where a clue was", stroke: "red", isDashed: true },
  { key: "suggested", name: "for you to draw next", stroke: "advice", isDashed: true },
  { key: "supposed", name: "only supposed", fill: "violet", stroke: "faint", isDashed: true },
  { key: "differing", name: "can be cut another way", fill: "orange" },
  { key: "wrong", name: "at fault", fill: "pink" },
  { key: "cells", name: "the cells in question", fill: "yellow" },
  { key: "focus", name: "the clue in question", fill: "blue" },
  { key: "struck", name: "ruled out", stroke: "red", isDashed: true },
  { key: "candidates", name: "candidates", stroke: "cursor" },
];

// What this frame shows, as layers are described above.
export function legendOf(frame, palette) {
  const entries = LAYERS.filter(({ key }) => frame[key]?.length)
    .map(({ name, fill, stroke, isDashed }) => ({ name, fill: palette[fill], stroke: palette[stroke], isDashed }));
  if (frame.regions) entries.push({ name: "each colour varies by itself", fill: palette.regions[0] });
  if (frame.regions && frame.done.length) entries.push({ name: "in every solution", fill: palette.quiet });
  if (frame.weights) entries.push({ name: "weight above 0", fill: palette.blue }, { name: "weight below 0", fill: palette.orange });
  return entries;
}

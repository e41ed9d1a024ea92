"""`survey`: the statistics of a set of puzzles."""

import shikaku_sat as library
from shikaku_sat.cli import options as o
from shikaku_sat.cli.io.batch import Batch, in_worker
from shikaku_sat.cli.io.outputs import check_outputs, destination
from shikaku_sat.cli.io.progress import progress_bar, with_progress
from shikaku_sat.cli.io.streams import Exit
from shikaku_sat.cli.io.terminal import say, say_json, show_table, warn
from shikaku_sat.formats.reading import ReadOptions
from shikaku_sat.generation.publishing.survey import common_sizes
from shikaku_sat.puzzle.model import plural


def survey(
    puzzles: o.Puzzles,
    plots: o.Plots = None,
    jobs: o.Jobs = 1,
    timeout: o.Timeout = 10,
    memory: o.Memory = None,
    format: o.Format = None,
    layout: o.Layout = None,
    strict: o.Strict = False,
    as_json: o.Json = False,
) -> Exit:
    """Describe a set of puzzles: their solutions, their grades, and their clues' values and places.

    Example: shikaku-sat survey instances/unique --plots plots
    """
    batch = Batch(puzzles, ReadOptions(format, layout, strict), timeout)
    check_outputs(batch.files(), folder=plots)
    subjects, code = batch.readable()
    if not subjects:
        return code
    with in_worker(jobs), progress_bar("puzzles") as advance:
        counted = with_progress(subjects, len(subjects), advance)
        result = library.survey(counted, jobs=jobs, timeout=timeout, memory=memory)
    unknown = result.solution_counts.get("unknown", 0) + result.grades.get("unknown", 0)
    code = max(code, Exit.CUT_SHORT if unknown else Exit.DONE)
    if plots:
        result.save_plots(destination(plots, code))
    if as_json:
        say_json(result.to_json())
    else:
        _show_survey(result)
    if unknown:
        warn(f"note: a limit ran out on {plural(unknown, 'puzzle')}")
    return code


def _show_survey(result: library.Survey) -> None:
    say(f"{plural(result.puzzles, 'puzzle')}, {result.density:.3f} clues per cell")
    for names in result.twins:
        say(f"Twins under rotation and mirroring: {', '.join(names)}")
    say()
    for headings, counts in (
        (("solutions", "puzzles"), result.solution_counts),
        (("grade", "puzzles"), result.grades),
        (("clue", "clues"), common_sizes(result.clue_sizes)),
    ):
        total = max(1, sum(counts.values()))
        show_table("", (*headings, "share"), ((key, str(n), f"{n / total:.1%}") for key, n in counts.items()))
    say("Clues per 100 cells, across the board")
    for row in result.heat_map:
        say("".join(f"{100 * share:4.0f}" for share in row))
    say()
    leans = [
        (
            lean.axis,
            f"to the {lean.towards}" if lean.biased else "none",
            f"{lean.offset:+.4f}",
            f"{lean.z:+.2f}",
            f"{lean.p:.2g}",
        )
        for lean in result.bias
    ]
    show_table("", ("axis", "bias", "offset", "z", "p"), leans, text_columns=2)
    for measure, relation in result.ambiguity.items():
        name, strength = measure.replace("_", " "), relation["correlation"]
        bands = [
            (f"{b['from']:.3g} to {b['to']:.3g}", str(b["puzzles"]), f"{b['ambiguous']:.1%}") for b in relation["bands"]
        ]
        title = f"Ambiguity by {name}" + ("" if strength is None else f" (correlation {strength:+.2f})")
        show_table(title, (name, "puzzles", "ambiguous"), bands)

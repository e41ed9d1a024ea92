"""`count`: the number of each puzzle's solutions."""

from functools import partial

import shikaku_sat as library
from shikaku_sat.cli import options as o
from shikaku_sat.cli.io.batch import Batch, one_by_one
from shikaku_sat.cli.io.progress import showing_stages
from shikaku_sat.cli.io.streams import Exit, exit_for
from shikaku_sat.cli.io.terminal import say, say_json
from shikaku_sat.formats.reading import ReadOptions


@showing_stages
def count(
    puzzles: o.Puzzles,
    jobs: o.Jobs = 1,
    timeout: o.Timeout = 60,
    memory: o.Memory = 4096,
    format: o.Format = None,
    layout: o.Layout = None,
    strict: o.Strict = False,
    as_json: o.Json = False,
) -> Exit:
    """Count solutions exactly, or give a lower bound if a limit runs out.

    Example: shikaku-sat count instances/dominoes
    """
    batch = Batch(puzzles, ReadOptions(format, layout, strict), timeout)

    def show(result: library.Count) -> Exit:
        line = result.to_json()
        if as_json:
            say_json(line)
        elif result.cause:
            say(f"{result.name}: at least {line['lower_bound']}; gave up, as {result.reason}")
        else:
            say(f"{result.name}: {line['count']} {'solution' if result.count == 1 else 'solutions'}")
        return exit_for(result.cause)

    work = one_by_one(partial(library.count, timeout=timeout, memory=memory))
    return batch.run_in_workers(work, show, library.Count if as_json else None, jobs)

"""convert, generate and repair."""

from contextlib import nullcontext
from typing import Annotated

from typer import Argument, Option

import shikaku_sat as library
from shikaku_sat.cli import options as o
from shikaku_sat.cli.batch import Batch, in_worker, line_on_failure, one_puzzle
from shikaku_sat.cli.exits import Exit, exit_for
from shikaku_sat.cli.outputs import PuzzleWriter
from shikaku_sat.cli.terminal import progress_bar, say, say_json, show_board, warn
from shikaku_sat.errors import CutShortError, UsageError
from shikaku_sat.puzzle.model import Cell, Puzzle, name_cell, name_clue, plural


def convert(
    puzzles: o.Puzzles,
    to: o.PuzzleFormat = None,
    output: o.Output = None,
    picture: o.Picture = None,
    format: o.Format = None,
    as_json: o.Json = False,
) -> Exit:
    """Write puzzles in another format, or as a picture.

    Example: shikaku-sat convert instances/examples/small-5x5.txt --to puzzlink
    """
    batch = Batch(puzzles, format)
    writer = PuzzleWriter(to, as_json, output, picture, batch.files())

    def convert_one(puzzle: Puzzle) -> Exit:
        writer.add(puzzle)
        return Exit.DONE

    code = batch.each(convert_one)
    writer.finish()
    return code


def generate(
    size: Annotated[str | None, Argument(metavar="ROWSxCOLS", help="Such as 10x15; a --mask has its own.")] = None,
    count: Annotated[int, Option(metavar="N", help="How many puzzles.")] = 1,
    seed: Annotated[int | None, Option(metavar="N", help="The same seed gives the same puzzles.")] = None,
    difficulty: Annotated[str | None, Option(metavar="GRADE", help="easy, medium, hard or expert.")] = None,
    min_area: Annotated[int | None, Option(metavar="N", help="The smallest clue; 2 by default.")] = None,
    max_area: Annotated[int | None, Option(metavar="N", help="The largest clue; 16 by default.")] = None,
    max_side: Annotated[int | None, Option(metavar="N", help="The longest side of a rectangle.")] = None,
    symmetry: Annotated[
        str | None, Option(metavar="NAME", help="Of the clue positions: half-turn, mirror or mirror-top-bottom.")
    ] = None,
    mask: Annotated[str | None, Option(metavar="FILE", help="A grid whose # cells are the board's holes.")] = None,
    shapes: Annotated[
        bool, Option("--shapes", help="Each clue also says square, wide or tall, as in Patches.")
    ] = False,
    solutions: Annotated[int | None, Option(metavar="N", help="Exactly this many solutions, not one.")] = None,
    family: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="Solver instances, not made unique: mixed, equal-area, dominoes, bottleneck or trominoes.",
        ),
    ] = None,
    area: Annotated[int | None, Option(metavar="N", help="The clue of the equal-area family.")] = None,
    solvable: Annotated[
        bool | None,
        Option("--solvable/--unsolvable", help="For the bottleneck and trominoes families.", show_default=False),
    ] = None,
    variation: Annotated[
        int | None, Option(metavar="N", help="For those two: turn N pieces, which the seed picks, into clues of 1.")
    ] = None,
    to: o.PuzzleFormat = None,
    output: o.Output = None,
    picture: o.Picture = None,
    jobs: o.Jobs = 1,
    timeout: Annotated[
        float | None,
        Option(metavar="SECONDS", help="Time limit for each puzzle; by default 60, plus 1 for each 1,000 cells."),
    ] = None,
    memory: o.Memory = None,
    as_json: o.Json = False,
) -> Exit:
    """Make puzzles with exactly one solution, or instances for solvers.

    Example: shikaku-sat generate 10x10 --difficulty hard --count 3 --seed 1
    """
    from shikaku_sat.generation.generate import fresh_seed

    rows, cols, holes = _board(size, mask)
    writer = PuzzleWriter(to, as_json, output, picture)
    chosen_seed = fresh_seed() if seed is None else seed
    puzzles = library.generate(
        rows,
        cols,
        count=count,
        seed=chosen_seed,
        difficulty=difficulty,
        min_area=min_area,
        max_area=max_area,
        max_side=max_side,
        symmetry=symmetry,
        holes=holes,
        shapes=shapes,
        solutions=solutions,
        family=family,
        area=area,
        solvable=solvable,
        variation=variation,
        jobs=jobs,
        timeout=60 + rows * cols // 1000 if timeout is None else timeout,
        memory=memory,
    )
    made = 0
    try:
        with in_worker() if jobs == 1 else nullcontext(), progress_bar("puzzles", count > 1) as advance:
            for made, puzzle in enumerate(puzzles, 1):
                writer.add(puzzle)
                advance(made, count)
    except CutShortError as error:
        raise CutShortError(f"made {made} of {count}, then stopped: {error}", error.cause) from None
    finally:
        puzzles.close()
        writer.finish()
        if seed is None and made:
            warn(f"seed {chosen_seed}")
    return Exit.DONE


def _board(size: str | None, mask: str | None) -> tuple[int, int, frozenset[Cell]]:
    from shikaku_sat.generation.request import parse_size

    wanted = parse_size(size or "") if size or not mask else None
    if not mask:
        assert wanted
        return *wanted, frozenset()
    shape = one_puzzle(mask, None)
    if wanted and wanted != (shape.rows, shape.cols):
        raise UsageError(f"{mask} is {shape.rows}x{shape.cols}, not {size}")
    return shape.rows, shape.cols, shape.holes


def repair(
    puzzle: o.OnePuzzle,
    to: o.PuzzleFormat = None,
    output: o.Output = None,
    picture: o.Picture = None,
    timeout: o.Timeout = 60,
    memory: o.Memory = None,
    format: o.Format = None,
    as_json: o.Json = False,
) -> Exit:
    """Make an ambiguous puzzle unique by moving as few clues as it can.

    Example: shikaku-sat repair instances/examples/ambiguous-2x2.txt -o repaired.txt
    """
    with line_on_failure(puzzle, {"puzzle": None, "moves": [], "minimal": False}, as_json):
        subject = one_puzzle(puzzle, format)
    writer = PuzzleWriter(to, False, output, picture, [puzzle])
    piped = output == "-" or bool(to and not output)
    if piped and as_json:
        raise UsageError("--json and the puzzle cannot share standard output; add -o FILE")
    with in_worker():
        result = library.repair(subject, timeout=timeout, memory=memory)
    tell = warn if piped else say
    if as_json:
        say_json(result.to_json())
    elif result.puzzle is None:
        tell(f"{subject.name}: not repaired: {result.reason}")
    else:
        moved = f"unique after moving {plural(len(result.moves), 'clue')}" if result.moves else "already unique"
        tell(f"{subject.name}: {moved}")
        for before, after in result.moves:
            tell(f"Moved {name_clue(before)} to {name_cell(after.row, after.col)}.")
        if not piped:
            show_board(result.puzzle, None, {clue[:2] for move in result.moves for clue in move})
    if result.puzzle and (to or output or picture):
        writer.add(result.puzzle)
        writer.finish()
    return exit_for(result.cause, no=result.puzzle is None)

"""`generate`: new puzzles."""

import json
from functools import partial
from typing import Annotated, Any, cast

from typer import Argument, Option

import shikaku_sat as library
from shikaku_sat.cli import options as o
from shikaku_sat.cli.io.batch import Batch, in_worker, one_puzzle
from shikaku_sat.cli.io.progress import progress_bar, with_progress
from shikaku_sat.cli.io.puzzle_writer import PuzzleWriter
from shikaku_sat.cli.io.streams import Exit
from shikaku_sat.cli.io.terminal import warn
from shikaku_sat.errors import CutShortError, UsageError
from shikaku_sat.formats.reading import ReadOptions
from shikaku_sat.generation.generate import check_has_score, fresh_seed, in_rising_order, level_json
from shikaku_sat.generation.request import parse_size
from shikaku_sat.puzzle.model import Cell, plural
from shikaku_sat.runtime.limits import Limits

_FAMILIES = "Instances for solvers"
_of_families = partial(Option, rich_help_panel=_FAMILIES)


def generate(
    size: Annotated[
        str | None, Argument(metavar="ROWSxCOLS", help="The size, such as 10x15. A mask or a pattern has its own.")
    ] = None,
    count: Annotated[int, Option(metavar="N", help="How many puzzles to make.")] = 1,
    seed: Annotated[int | None, Option(metavar="N", help="The same seed gives the same puzzles.")] = None,
    difficulty: Annotated[str | None, o.one_of("How hard they should be. One of <grades>.", metavar="GRADE")] = None,
    score: Annotated[
        str | None, Option(metavar="LOW:HIGH", help="Only puzzles whose score is in this band, such as 40:60 or 40:.")
    ] = None,
    by_score: Annotated[bool, Option("--by-score", help="Put the puzzles in rising order of score.")] = False,
    min_clues: Annotated[int | None, Option(metavar="N", help="The fewest clues that a puzzle may have.")] = None,
    max_clues: Annotated[int | None, Option(metavar="N", help="The most clues that a puzzle may have.")] = None,
    min_area: Annotated[int | None, Option(metavar="N", help="The smallest clue. It is normally 2.")] = None,
    max_area: Annotated[int | None, Option(metavar="N", help="The largest clue. It is normally 16.")] = None,
    areas: Annotated[str | None, Option(metavar="N,N,...", help="The only numbers to use, such as 2,3,5.")] = None,
    max_side: Annotated[int | None, Option(metavar="N", help="The longest side of a rectangle.")] = None,
    symmetry: Annotated[str | None, o.one_of("Place the clues symmetrically. One of <symmetries>.")] = None,
    mask: Annotated[str | None, Option(metavar="FILE", help="A grid whose # cells are the board's holes.")] = None,
    pattern: Annotated[
        str | None, Option(metavar="FILE", help="A grid with your clues: each ? gets a number, and the rest stays.")
    ] = None,
    hide_numbers: Annotated[
        str | None,
        Option(metavar="[SHARE]", help="Turn as many numbers into ? as can go. Add a share, as 0.3 or 30%, for fewer."),
    ] = None,
    exclude: Annotated[
        list[str] | None,
        Option(metavar="PACK", help="Make none of the puzzles in this file, even turned or mirrored. Repeatable."),
    ] = None,
    distinct: Annotated[
        bool, Option("--distinct", help="Leave out rotations and mirror images of earlier ones.")
    ] = False,
    shapes: Annotated[
        bool, Option("--shapes", help="Each clue also says square, wide or tall, as in Patches.")
    ] = False,
    solutions: Annotated[int | None, Option(metavar="N", help="Give each puzzle exactly this many solutions.")] = None,
    family: Annotated[
        str | None,
        o.one_of("Make instances, which need not be unique. One of <families>, or file.py:NAME.", panel=_FAMILIES),
    ] = None,
    area: Annotated[
        int | None, _of_families(metavar="N", help="The value of every clue in the equal-area family.")
    ] = None,
    solvable: Annotated[
        bool | None,
        _of_families(
            "--solvable/--unsolvable", help="Choose the verdict of a bottleneck or trominoes board.", show_default=False
        ),
    ] = None,
    variation: Annotated[
        int | None, _of_families(metavar="N", help="Turn N random pieces of such a board into clues of 1.")
    ] = None,
    share: Annotated[
        float | None, _of_families(metavar="X", help="The share of 1s in the punched family. The default is 0.03.")
    ] = None,
    parameter: Annotated[
        list[str] | None, _of_families(metavar="NAME=VALUE", help="A parameter for a family of your own. Repeatable.")
    ] = None,
    to: o.PuzzleFormat = None,
    output: o.Output = None,
    picture: o.Picture = None,
    jobs: o.Jobs = 1,
    timeout: Annotated[
        float | None,
        Option(metavar="SECONDS", help="The limit for each puzzle. The default is 60, plus 1 for each 1,000 cells."),
    ] = None,
    memory: o.Memory = None,
    layout: o.Layout = None,
    strict: o.Strict = False,
    as_json: Annotated[
        bool, Option("--json", help="Print each puzzle as a line of JSON, which includes its solution.")
    ] = False,
) -> Exit:
    """Make puzzles with exactly one solution, or instances for solvers.

    Example: shikaku-sat generate 10x10 --difficulty hard --count 3 --seed 1
    """
    reading = ReadOptions(None, layout, strict)
    template = one_puzzle(pattern, reading, timeout) if pattern else None
    rows, cols, holes = _board(
        size or (f"{template.rows}x{template.cols}" if template else None), mask, reading, timeout
    )
    limits = Limits(60 + rows * cols // 1000 if timeout is None else timeout, memory)
    earlier = Batch(exclude or [], reading, timeout)
    excluded, code = earlier.readable()
    if code is not Exit.DONE:
        return code
    if by_score:
        check_has_score(family, solutions)
    inputs = [*filter(None, (mask, pattern)), *earlier.files()]
    writer = PuzzleWriter(to, as_json, output, picture, inputs, streams=True)
    chosen_seed = fresh_seed() if seed is None else seed
    puzzles = library.generate(
        rows,
        cols,
        count=count,
        seed=chosen_seed,
        difficulty=cast(Any, difficulty),
        score=None if score is None else _band_in(score),
        min_clues=min_clues,
        max_clues=max_clues,
        min_area=min_area,
        max_area=max_area,
        max_side=max_side,
        symmetry=symmetry,
        holes=holes,
        areas=None if areas is None else o.numbers_in(areas, "give the areas as numbers with commas, such as 2,3,5"),
        pattern=template,
        hide_numbers=hide_numbers is not None and (hide_numbers == o.ALL_THAT_CAN_GO or _share_in(hide_numbers)),
        exclude=excluded,
        distinct=distinct,
        shapes=shapes,
        solutions=solutions,
        family=family,
        area=area,
        solvable=solvable,
        variation=variation,
        share=share,
        parameters=dict(map(_name_and_value, parameter or ())),
        jobs=jobs,
        timeout=limits.timeout,
        memory=memory,
    )
    made = 0
    try:
        with in_worker(jobs), progress_bar("puzzles", count > 1) as advance:
            counted = with_progress(puzzles, count, advance)
            as_level = partial(level_json, limits=limits, family_seed=chosen_seed if family else None)
            for puzzle in in_rising_order(counted, limits) if by_score else counted:
                writer.add(puzzle, as_level, prefix=f"{made + 1:0{max(2, len(str(count)))}}-" if by_score else "")
                made += 1
    except CutShortError as error:
        raise CutShortError(f"made {made} of {count}, then stopped: {error}", error.cause) from None
    finally:
        puzzles.close()
        if seed is None and made:
            warn(f"seed {chosen_seed}")
        writer.finish(Exit.DONE if made == count else Exit.CUT_SHORT, limits)
    return Exit.DONE


def _band_in(text: str) -> tuple[float | None, float | None]:
    try:
        lowest, highest = (float(end) if end.strip() else None for end in text.split(":"))
    except ValueError:
        raise UsageError(f"give the scores as LOW:HIGH, such as 40:60, 40: or :60, not {text!r}") from None
    return lowest, highest


def _share_in(text: str) -> float:
    try:
        return float(text[:-1]) / 100 if text.endswith("%") else float(text)
    except ValueError:
        raise UsageError(f"give the share of numbers to hide as 0.3 or 30%, not {text!r}") from None


def _name_and_value(parameter: str) -> tuple[str, Any]:
    name, equals, text = parameter.partition("=")
    if not equals:
        raise UsageError(f"give a parameter as NAME=VALUE, not {parameter!r}")
    try:
        return name, json.loads(text)
    except (ValueError, RecursionError):
        return name, text


def _board(
    size: str | None, mask: str | None, reading: ReadOptions, timeout: float | None
) -> tuple[int, int, frozenset[Cell]]:
    if not mask:
        return *parse_size(size or ""), frozenset()
    wanted = parse_size(size) if size else None
    shape = one_puzzle(mask, reading, timeout)
    if shape.clues:
        warn(
            f"warning: a mask gives only its holes, so "
            f"the {plural(len(shape.clues), 'clue')} in {mask} will not be used; "
            "to keep them, use --pattern"
        )
    if wanted and wanted != (shape.rows, shape.cols):
        raise UsageError(f"{mask} is {shape.rows}x{shape.cols}, not {size}")
    return shape.rows, shape.cols, shape.holes

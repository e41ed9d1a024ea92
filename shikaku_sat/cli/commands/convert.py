"""`convert`: puzzles in another format."""

from shikaku_sat.cli import options as o
from shikaku_sat.cli.io.batch import Batch
from shikaku_sat.cli.io.puzzle_writer import PuzzleWriter
from shikaku_sat.cli.io.streams import Exit
from shikaku_sat.formats.reading import ReadOptions


def convert(
    puzzles: o.Puzzles,
    to: o.PuzzleFormat = None,
    output: o.Output = None,
    picture: o.Picture = None,
    format: o.Format = None,
    layout: o.Layout = None,
    strict: o.Strict = False,
    as_json: o.Json = False,
) -> Exit:
    """Write puzzles in another format, or as a picture.

    Example: shikaku-sat convert instances/examples/small-5x5.txt --to puzzlink
    """
    batch = Batch(puzzles, ReadOptions(format, layout, strict))
    writer = PuzzleWriter(to, as_json, output, picture, batch.files())
    code = Exit.INTERRUPTED
    try:
        code = batch.each(writer.add)
    finally:
        writer.finish(code)
    return code

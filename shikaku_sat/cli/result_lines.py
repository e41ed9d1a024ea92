"""A result of `solve` as a line of JSON. It goes out in pieces, as many solutions would take gigabytes as dicts."""

import json
import sys
from functools import lru_cache

from shikaku_sat.cli.progress import clear_stage_line
from shikaku_sat.puzzle.model import Rectangle
from shikaku_sat.runtime.schema import json_without
from shikaku_sat.solving.result import SOLUTIONS, Result

# No text within the line can look like this, because its quotes would be escaped.
_NO_SOLUTIONS = f'"{SOLUTIONS.name}": []'


def say_result(result: Result) -> None:
    """The same text as `say_json(result.to_json())`."""
    before, _, after = json.dumps(json_without(result, SOLUTIONS)).partition(_NO_SOLUTIONS)
    clear_stage_line()
    write = sys.stdout.write
    write(before + _NO_SOLUTIONS[:-1])
    for number, solution in enumerate(result.solutions):
        write(f"{', ' if number else ''}[{', '.join(map(_text, solution))}]")
    print(f"]{after}", flush=True)


@lru_cache(maxsize=16_384)
def _text(rectangle: Rectangle) -> str:
    top, left, height, width = rectangle
    return f'{{"top": {top}, "left": {left}, "height": {height}, "width": {width}}}'

"""Lists of one-line puzzles: puzz.link URLs and Tatham game IDs, in any mix."""

import re
from collections.abc import Iterator

from shikaku_sat.errors import InputError
from shikaku_sat.formats import puzzlink, tatham
from shikaku_sat.formats.cells import PuzzleOrError, attempt, numbered_lines

_OTHER_TYPE = re.compile(r"\?([a-z_]{2,30})/\d+/\d+")
_ADDRESS = re.compile(r"https?://|m=(?:edit|solve)&p=")


def is_link(line: str) -> bool:
    return bool(puzzlink.LINK.search(line) or tatham.GAME_ID.search(line))


def detect(text: str) -> bool:
    lines = [line for _, line in numbered_lines(text[:100_000]) if line.strip() and not _is_comment(line)]
    return any(map(is_link, lines)) or (bool(lines) and all(_ADDRESS.match(each.strip()) for each in lines))


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith(("# ", "//"))


def read(text: str) -> Iterator[PuzzleOrError]:
    for number, line in numbered_lines(text):
        where = f"line {number}"
        if not line.strip() or _is_comment(line):
            continue
        if is_link(line):
            # A link repeated on its line, as in Markdown's [link](link), counts once.
            for word in dict.fromkeys(filter(is_link, re.split(r"[\s,;|()<>\[\]\"']+", line))):
                yield attempt(puzzlink.decode if puzzlink.LINK.search(word) else tatham.decode, word, where=where)
        elif other := _OTHER_TYPE.search(line):
            yield InputError(f"{where}: this is a link to a {other[1]} puzzle, not to a Shikaku")
        elif _ADDRESS.search(line):
            yield InputError(
                f"{where}: this link holds no puzzle that can be read, and links are never fetched; "
                "give a puzz.link URL (Penpa links are not read), a Tatham game ID or a grid"
            )
        elif not re.fullmatch(r"\s*(?:#.*|[^\W\d_]{2}[^/]*)", line):
            yield InputError(f"{where}: {line.strip()[:30]!r} is neither a link nor a game ID")

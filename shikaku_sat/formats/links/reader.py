"""Lists of one-line puzzles: puzz.link URLs, Penpa+ links, our page's share links and Tatham game IDs, in any mix."""

import re
from collections.abc import Iterator

from shikaku_sat.errors import InputError
from shikaku_sat.formats.cells import PuzzleOrError, attempt, numbered_lines, raised
from shikaku_sat.formats.links import penpa, puzzlink, pzprv3, share_link, tatham
from shikaku_sat.formats.scanning import PLAIN_ID, from_game_id
from shikaku_sat.puzzle.checker import Answer
from shikaku_sat.puzzle.model import Puzzle

_OTHER_TYPE = re.compile(r"\?([a-z_]{2,30})/\d+/\d+")
_ADDRESS = re.compile(r"https?://")
# A share link below such a line only says where that grid came from.
_ROW = re.compile(r"[^A-Za-z]*+")
_BETWEEN_LINKS = re.compile(r"[\s,;|()<>\[\]\"']+")


def is_link(line: str) -> bool:
    return _is_plainly_a_link(line) or _may_be_a_link(line)


def _may_be_a_link(line: str) -> bool:
    """Such a line could also be a grid's title or comment."""
    return bool(tatham.SQUARE_ID.search(line) or share_link.LINK.search(line))


def _is_plainly_a_link(line: str) -> bool:
    return any(kind.search(line) for kind in (puzzlink.LINK, tatham.GAME_ID, penpa.LINK))


def has_links(text: str) -> bool:
    lines = [line for _, line in numbered_lines(text[:100_000]) if line.strip() and not _is_comment(line)]
    if any(map(_is_plainly_a_link, lines)):
        return True
    # These could be a title, so they count only if there is nothing below them but more of their kind.
    is_address = [bool(_ADDRESS.match(line.strip())) or _may_be_a_link(line) for line in lines]
    ends_in_links = any(map(_may_be_a_link, lines)) and is_address[-1] and len(lines) <= 2 * sum(is_address)
    is_a_grids_source = any(map(_ROW.fullmatch, lines)) and not any(map(tatham.SQUARE_ID.search, lines))
    return bool(lines) and (all(is_address) or (ends_in_links and not is_a_grids_source))


def decode_link(link: str) -> Puzzle:
    if penpa.LINK.search(link):
        return penpa.decode(link)
    if pzprv3.LINK.search(link):
        return raised(next(pzprv3.read(pzprv3.from_link(link)), InputError("this link is damaged")))
    if puzzlink.LINK.search(link):
        return puzzlink.decode(link)
    if share_link.LINK.search(link):
        return share_link.decode(link)
    if is_link(link):
        return tatham.decode(link)
    if other := _OTHER_TYPE.search(link):
        raise InputError(f"this is a link to a {other[1]} puzzle, not to a Shikaku")
    if _ADDRESS.search(link):
        raise InputError(
            "this link holds no puzzle that can be read, and links are never fetched; "
            "give a puzz.link URL, a whole Penpa+ link or share link, a Tatham game ID or a grid"
        )
    raise InputError(f"{link.strip()[:30]!r} is neither a link nor a game ID")


def answers_in_links(text: str) -> Iterator[tuple[Puzzle, Answer] | InputError]:
    for number, line in numbered_lines(text):
        for link in () if _is_comment(line) else _links_in(line):
            yield attempt(_answer, link, where=f"line {number}")


def _answer(link: str) -> tuple[Puzzle, Answer]:
    if penpa.LINK.search(link):
        return penpa.decode_answer(link)
    if pzprv3.LINK.search(link):
        return raised(next(pzprv3.read_answers(pzprv3.from_link(link)), InputError("this link is damaged")))
    if share_link.LINK.search(link):
        return share_link.decode_answer(link)
    raise InputError("this link holds a puzzle, but no answer")


def _links_in(line: str) -> list[str]:
    """A link repeated on its line, as in Markdown's [link](link), counts once."""
    # Pasted from the address bar, such a link can have plain spaces in it.
    if pzprv3.LINK.search(line) and " " in line.strip().partition("pzprv3")[2]:
        return [line.strip()]
    words = _BETWEEN_LINKS.split(line.strip())
    if len(words) == 1:
        return list(filter(is_link, words))
    return list(dict.fromkeys(word for word in words if _is_plainly_a_link(word) or share_link.LINK.search(word)))


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith(("# ", "//"))


def read_links(text: str) -> Iterator[PuzzleOrError]:
    for number, line in numbered_lines(text):
        where = f"line {number}"
        # Looking for every kind of link would take longer than solving the puzzle.
        if plain := PLAIN_ID.fullmatch(line):
            yield attempt(from_game_id, plain, where=where)
        elif not line.strip() or _is_comment(line):
            continue
        elif found := _links_in(line):
            yield from (attempt(decode_link, link, where=where) for link in found)
        elif _ADDRESS.search(line) or not re.fullmatch(r"\s*(?:#.*|[^\W\d_]{2}[^/]*)", line):
            yield attempt(decode_link, line, where=where)

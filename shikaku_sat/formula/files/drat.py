"""DRAT proofs, as text and in the binary form that CaDiCaL and Kissat write by default."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from shikaku_sat.errors import InputError

# Solvers keep a literal in 32 bits: ten digits, or five bytes of seven bits.
_TEXT_LITERAL = re.compile(rb"-?[0-9]{1,10}")
_MAX_LITERAL_BITS = 35
# Solvers write every step like this, which is read several times faster than word by word.
_PLAIN_LINE = re.compile(rb"(d )?((?:-?[1-9][0-9]{0,9} )*)0")


class ProofStep(NamedTuple):
    """Adds a clause, or deletes one. A RAT step's pivot is its first literal."""

    literals: tuple[int, ...]
    deletes: bool = False


EMPTY_CLAUSE = ProofStep(())


class Proof:
    """Its steps are read each time that they are gone through, as a list of them takes ten times the text's memory."""

    def __init__(self, data: bytes) -> None:
        self._data = data

    def __iter__(self) -> Iterator[ProofStep]:
        """Raises InputError at a step that cannot be read."""
        # Every binary step ends in a zero byte, and text has none.
        return _binary_steps(self._data) if b"\0" in self._data else _text_steps(self._data)


def lines(steps: Iterable[ProofStep]) -> Iterator[str]:
    """The text form, without line ends."""
    for literals, deletes in steps:
        clause = " ".join(map(str, (*literals, 0)))
        yield f"d {clause}" if deletes else clause


def _text_steps(data: bytes) -> Iterator[ProofStep]:
    literals: list[int] = []
    deletes = False
    for number, line in enumerate(data.splitlines(), 1):
        if not literals and not deletes and (plain := _PLAIN_LINE.fullmatch(line)):
            yield ProofStep(tuple(map(int, plain[2].split())), plain[1] is not None)
            continue
        if line.lstrip().startswith(b"c"):
            continue
        for word in line.split():
            if word == b"d" and not literals and not deletes:
                deletes = True
            elif not _TEXT_LITERAL.fullmatch(word):
                raise InputError(f"line {number} is not DRAT")
            elif literal := int(word):
                literals.append(literal)
            else:
                yield ProofStep(tuple(literals), deletes)
                literals, deletes = [], False
    if literals or deletes:
        raise InputError("its last step is cut short")


def _binary_steps(data: bytes) -> Iterator[ProofStep]:
    *steps, unfinished = data.split(b"\0")
    if unfinished:
        raise InputError("its last step is cut short")
    for number, step in enumerate(steps, 1):
        literals = _binary_literals(step[1:])
        if step[:1] not in (b"a", b"d") or literals is None:
            raise InputError(f"step {number} is not binary DRAT")
        yield ProofStep(literals, deletes=step.startswith(b"d"))


def _binary_literals(data: bytes) -> tuple[int, ...] | None:
    """A literal is twice its variable, plus 1 if negated, in groups of seven bits with the lowest first."""
    literals = []
    code = bits = 0
    for byte in data:
        code |= (byte & 0x7F) << bits
        bits += 7
        if bits > _MAX_LITERAL_BITS:
            return None
        if byte & 0x80:
            continue
        variable, negated = divmod(code, 2)
        if not variable:
            return None
        literals.append(-variable if negated else variable)
        code = bits = 0
    return None if bits else tuple(literals)

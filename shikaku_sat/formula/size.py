"""The limit on a formula's size. Its size is its number of terms: each literal of each constraint counts once."""

from shikaku_sat.errors import Cause, CutShortError

# A solver needs a few gigabytes to load this many.
MAX_FORMULA_SIZE = 60_000_000


class TooLargeError(CutShortError):
    """`terms` is the size that the formula would have had, or a size that it had already reached."""

    def __init__(self, terms: int) -> None:
        message = f"the formula would have {roughly(terms)} terms or more, over the limit of {MAX_FORMULA_SIZE:,}"
        super().__init__(message, Cause.MEMORY)
        self.terms = terms

    def __reduce__(self) -> tuple[type, tuple[int]]:
        return TooLargeError, (self.terms,)


def check_formula_size(terms: int) -> None:
    """Call it before building something that can be far larger than its input."""
    if terms > MAX_FORMULA_SIZE:
        raise TooLargeError(terms)


def roughly(terms: int) -> str:
    """Three digits of it, since the sizes that are known before building are estimates."""
    return f"{round(terms, 3 - len(str(terms))):,}"

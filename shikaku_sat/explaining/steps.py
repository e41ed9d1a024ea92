"""The steps of a solving path, in words and in JSON."""

from collections.abc import Iterable, Set
from dataclasses import dataclass
from typing import Literal, Self

from shikaku_sat.explaining.chains import needed_for
from shikaku_sat.explaining.ladder import Ladder
from shikaku_sat.explaining.state import Deduction, State
from shikaku_sat.puzzle.model import Cell, Clue, Position, Rectangle, Tiling, name_rectangle, positions
from shikaku_sat.runtime.schema import Field, HasSchema

SEARCH = "search"
RuleName = Literal["cover", "room", "flow", "subset", "lookahead", "search"]


@dataclass(frozen=True, kw_only=True)
class Step(HasSchema):
    """One step of a solving path."""

    rule: str
    text: str
    clues: tuple[Clue, ...] = ()
    cells: tuple[Cell, ...] = ()
    placed: Rectangle | None = None
    removed: tuple[Rectangle, ...] = ()
    chain: tuple["Step", ...] = ()

    _schema = (
        Field("rule", RuleName, "A level of the ladder, or `search` where none makes progress."),
        Field("text", str, "The step in words."),
        Field("clues", list[Clue], "The clues that it is about."),
        Field("cells", list[Position], "The cells that it is about.", lambda each: positions(each.cells)),
        Field("placed", Rectangle | None, "The rectangle that it places."),
        Field("removed", list[Rectangle], "The candidates that it rules out."),
        Field("chain", list[Self], "For `lookahead`, the steps that would follow from the rectangle that it removes."),
    )


def searched(state: State, solution: Tiling) -> Deduction | None:
    """Where the rules have run out, a rectangle of the solution gets them going again. None if all are decided."""
    undecided = [clue for clue, own in enumerate(state.options) if len(own) > 1]
    if not undecided:
        return None
    clue = min(undecided, key=lambda each: len(state.options[each]))
    text = (
        f"No rule makes progress; search shows that {state.clue_name(clue)} can take {name_rectangle(solution[clue])}."
    )
    return state.placing(SEARCH, state.open_candidate(clue, solution[clue]), [], set, lambda: text)


def solving_path(ladder: Ladder, solution: Tiling | None) -> list[Step]:
    """The placements, and the steps that they need. With a `solution` it goes to the end."""
    path = list(ladder.steps())
    while solution and (search := searched(ladder.state, solution)):
        ladder.state.apply(search)
        path += [search, *ladder.steps()]
    return worded(ladder.state, needed_for((), path, set(), keep_placements=True), set())


def worded(state: State, path: Iterable[Deduction], gone: Set[int]) -> list[Step]:
    """With steps left out of a path, each that stays may rule out more than it did."""
    puzzle, rectangles = state.puzzle, state.rectangles
    steps, gone = [], set(gone)
    for deduction in path:
        argument = deduction.argument()
        removed = argument.rules_out - gone
        steps.append(
            Step(
                rule=deduction.rule,
                text=argument.sentence(removed),
                clues=tuple(puzzle.clues[clue] for clue in argument.clues),
                cells=tuple(divmod(cell, puzzle.cols) for cell in argument.cells),
                placed=None if deduction.placed is None else rectangles[deduction.placed],
                removed=tuple(rectangles[each] for each in sorted(removed)),
                chain=tuple(worded(state, argument.chain, gone | argument.supposing)) if argument.chain else (),
            )
        )
        gone |= removed
    return steps

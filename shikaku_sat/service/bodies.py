"""Request bodies, with the library's option names. The library checks the options' values."""

import json
from collections.abc import Callable, Iterable
from dataclasses import fields
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    GetJsonSchemaHandler,
    SkipValidation,
    ValidationError,
    WithJsonSchema,
    WrapValidator,
)

from shikaku_sat.explaining.rating import Grade
from shikaku_sat.formats.reading import ReadOptions
from shikaku_sat.formats.registry import READERS, WRITERS
from shikaku_sat.formula.files.smtlib import LOGICS
from shikaku_sat.formula.files.syntaxes import SYNTAXES
from shikaku_sat.generation.request import SYMMETRIES
from shikaku_sat.runtime.plugins import is_reference
from shikaku_sat.solving.options import SolveOptions


def _not_code(name: str) -> str:
    if is_reference(name):
        raise ValueError("unknown backend or other plugin; a request may name only what is installed, not code")
    return name


def _one_of(names: Iterable[str]) -> WithJsonSchema:
    """Only for the document. The library refuses any other name, with a better message than pydantic's."""
    return WithJsonSchema({"type": "string", "enum": list(map(str, names))})


def _advising(advice: str) -> WrapValidator:
    """For a field whose form is easy to get wrong, and where pydantic's message would not show the right one."""

    def validate(value: object, usual: Callable[[object], object]) -> object:
        try:
            return usual(value)
        except ValidationError:
            raise ValueError(advice) from None

    return WrapValidator(validate)


Text = Annotated[str, Field(max_length=40)]
Words = Annotated[str, Field(max_length=200)]
PluginName = Annotated[Text, AfterValidator(_not_code)]
Whole = Annotated[int, Field(ge=1, le=10**9)]
Cells = list[Annotated[list[int], Field(min_length=2, max_length=2)]]
PuzzleText = str | dict[str, Any] | list[Any]
Band = Annotated[
    list[float | None],
    Field(min_length=2, max_length=2),
    _advising("give the lowest and the highest score, such as [40, 60] or [40, null]"),
]
Share = Annotated[bool | float, _advising("give true, false or a share such as 0.3")]
Puzzles = Annotated[list[PuzzleText], _advising("give a list with one puzzle in each item, such as a pack's lines")]
Answer = Annotated[PuzzleText, Field(description="Text in any answer format, or a list of rectangles.")]

_STRICT = "Refuse a puzzle whose reading would need a note, and look for no other layout of a wrong answer."
_EXAMPLE = "2 . 4\n. . .\n"


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)

    # What the readers warned of, for the reply.
    _warnings: tuple[str, ...] = ()

    timeout: float | None = Field(None, description="Seconds, above 0. The server's limit caps it.")
    memory: int | None = Field(None, description="MiB, at least 1. The server's limit caps it.")

    @classmethod
    def __get_pydantic_json_schema__(cls, core_schema: Any, handler: GetJsonSchemaHandler, /) -> dict[str, Any]:
        """A client generator, such as openapi-typescript, would make a field with a default one that must be sent."""
        schema = handler.resolve_ref_schema(handler(core_schema))
        for field in schema["properties"].values():
            if (default := field.pop("default", None)) is not None:
                field["description"] = (
                    f"{field.get('description', '')} The default is `{json.dumps(default)}`.".lstrip()
                )
        return schema

    def solve_options(self) -> SolveOptions:
        """Without the limits, which the server has yet to cap."""
        names = {each.name for each in fields(SolveOptions)} - {"timeout", "memory"}
        return SolveOptions(**self.model_dump(include=names))


class _WithPuzzles(Body):
    layout: Words | None = Field(
        None, description="What the numbers in a list of clues are, such as `x,y,area from 1`."
    )
    strict: bool = Field(False, description=_STRICT)

    def read_options(self) -> ReadOptions:
        return ReadOptions(**self.model_dump(include={"format", "layout", "strict"}))


class _Reading(_WithPuzzles):
    format: Annotated[Text, _one_of(READERS)] | None = Field(None, description="By default it is detected.")


class _Encoding(Body):
    encoding: PluginName | None = Field(None, description="One that /v1/backends lists for the backend.")
    cardinality: PluginName | None = Field(None, description="One that /v1/backends lists for the backend.")


class _Formula(_Encoding):
    presolve: bool | None = Field(None, description="Deduce before encoding. By default only `auto` does.")
    logic: Annotated[Text, _one_of(LOGICS)] | None = Field(None, description="For Z3 and SMT-LIB.")


class _Solving(_Formula):
    backend: PluginName = Field("auto", description="One that /v1/backends lists.")
    max_solutions: int = Field(2, description="2 tests uniqueness, and 0 lists as many as the server allows.")


class PuzzleBody(_Reading):
    model_config = ConfigDict(json_schema_extra={"examples": [{"puzzle": _EXAMPLE}]})

    puzzle: PuzzleText = Field(
        description="Text in any format, or a puzzle's JSON. It is never a file name, and links are never fetched."
    )


class AnswerBody(PuzzleBody):
    answer_layout: Words | None = Field(
        None, description="What the numbers in a list of rectangles are, such as `x,y,width,height`."
    )


class SolveBody(_Solving, PuzzleBody):
    pass


class BatchBody(_Solving, _Reading):
    model_config = ConfigDict(json_schema_extra={"examples": [{"puzzles": [_EXAMPLE, "2 .\n. 2\n"]}]})

    # An item of the wrong type is one bad puzzle, and must not fail the request.
    puzzles: list[SkipValidation[PuzzleText]] = Field(description="Each is text in any format, or a puzzle's JSON.")
    timeout: float | None = Field(None, description="Seconds for each puzzle. The server's limit is for them all.")


class CheckBody(AnswerBody):
    model_config = ConfigDict(json_schema_extra={"examples": [{"puzzle": _EXAMPLE, "answer": "a b b\na b b\n"}]})

    answer: Answer


class ExplainBody(AnswerBody):
    hint: bool = Field(False, description="Give only the fewest steps to one more rectangle.")
    pointer: bool = Field(False, description="Give only the clue to look at, and not its rectangle.")
    answer: Answer | None = Field(None, description="The rectangles drawn so far. Even as null, it asks for a hint.")


class RepairBody(PuzzleBody):
    choices: Whole = Field(1, description="How many repairs to list at most. The server's limit on solutions caps it.")
    renumber: bool = Field(False, description="Change numbers, and move no clue.")
    pinned: Cells = Field([], description="[row, col] pairs of the clues that must stay as they are.")
    keep_symmetry: bool = Field(True, description="Keep the clues symmetric, even if that takes more moves.")


class ClueBody(_Encoding, PuzzleBody):
    model_config = ConfigDict(json_schema_extra={"examples": [{"puzzle": _EXAMPLE, "row": 0, "col": 0}]})

    row: int = Field(ge=0, le=10**9)
    col: int = Field(ge=0, le=10**9)
    offset: int = Field(0, ge=0, le=10**9, description="How many of its clauses to pass over. A reply lists up to 300.")


class ExportBody(_Formula, AnswerBody):
    annotate: bool = Field(False, description="Add comments that say what each variable and rule means.")
    counting: bool = Field(False, description="Write the formula for a model counter.")
    scramble: bool = Field(False, description="Rename the variables, flip their signs and shuffle the clauses.")
    license: str | None = Field(None, max_length=1000, description="A licence to name in the file's header.")
    seed: int = Field(0, lt=2**63, description="The seed for `scramble`.")
    to: Annotated[Text, _one_of(SYNTAXES)] = "dimacs"
    block: Answer | None = Field(None, description="Solutions to rule out, as for a test of uniqueness.")


class ConvertBody(AnswerBody):
    to: Annotated[Text, _one_of([*WRITERS, "svg"])] = "grid"
    answer: Answer | None = Field(None, description="For svg: one or two solutions to draw.")


class GenerateBody(_WithPuzzles):
    model_config = ConfigDict(json_schema_extra={"examples": [{"rows": 8, "cols": 8, "difficulty": "medium"}]})

    rows: Whole | None = None
    cols: Whole | None = None
    pattern: PuzzleText | None = Field(
        None, description="In place of rows and cols: a puzzle, in which each ? gets a number."
    )
    count: Whole = Field(1, description="How many puzzles to make.")
    seed: Annotated[int, Field(ge=0, lt=10**38)] | Annotated[str, Field(pattern=r"^[0-9]{1,38}$")] | None = Field(
        None, description="The same seed and options give the same puzzles. Its digits may come as text."
    )
    difficulty: Annotated[Text, _one_of(Grade)] | None = None
    score: Band | None = Field(None, description="The lowest and the highest score. Either may be null.")
    by_score: bool = Field(False, description="Give the puzzles in rising order of score.")
    min_clues: Whole | None = Field(None, description="The fewest clues.")
    max_clues: Whole | None = Field(None, description="The most clues.")
    min_area: Whole | None = Field(None, description="The smallest number of a clue.")
    max_area: Whole | None = Field(None, description="The largest number of a clue.")
    areas: list[Whole] | None = Field(None, description="The only numbers to use.")
    max_side: Whole | None = Field(None, description="The longest side of a rectangle.")
    symmetry: Annotated[Text, _one_of(SYMMETRIES)] | None = Field(None, description="Of the clues' places.")
    holes: Cells = Field([], description="[row, col] pairs of the cells that are not part of the board.")
    shapes: bool = Field(False, description="Each clue also says whether it is square, wide or tall.")
    hide_numbers: Share = Field(False, description="True hides all that can be hidden, and 0.3 hides 30%.")
    distinct: bool = Field(False, description="Make no puzzle twice, not even turned or mirrored.")
    exclude: Puzzles = Field([], description="Earlier puzzles, which are not made again, turned or mirrored.")
    solutions: Whole | None = Field(None, description="Exactly this many solutions, and not one.")
    family: PluginName | None = Field(None, description="Make instances for solvers, which are not made unique.")
    area: Whole | None = Field(None, description="The clue of the equal-area family.")
    solvable: bool | None = Field(None, description="For the bottleneck and trominoes families.")
    variation: int | None = Field(None, ge=0, le=10**9, description="For the bottleneck and trominoes families.")
    share: float | None = Field(None, description="The share of 1s in the punched family.")
    parameters: dict[Text, bool | int | float | Text] | None = Field(
        None, max_length=40, description="For a family that a plugin adds."
    )
    to: Annotated[Text, _one_of(WRITERS)] = Field("grid", description="The format of `text` in the reply.")

"""Request bodies, with the library's option names. The library checks the options' values."""

from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from shikaku_sat.formula.syntaxes import SYNTAXES
from shikaku_sat.runtime.plugins import is_reference


def _not_code(name: str) -> str:
    if is_reference(name):
        raise ValueError("unknown backend or other plugin; a request may name only what is installed, not code")
    return name


Text = Annotated[str, Field(max_length=40)]
PluginName = Annotated[Text, AfterValidator(_not_code)]
Whole = Annotated[int, Field(ge=1, le=10**9)]
Cells = list[Annotated[list[int], Field(min_length=2, max_length=2)]]
Answer = Annotated[
    str | list[Any] | dict[str, Any], Field(description="Text in any answer format, or a list of rectangles.")
]

_STRICT = "Never choose a reading because it makes the clues add up, or makes the answer right."


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)

    # What the readers warned of, for the reply.
    _warnings: tuple[str, ...] = ()

    timeout: float | None = Field(None, description="Seconds, above 0; the server's limit caps it.")
    memory: int | None = Field(None, description="MiB, at least 1; the server's limit caps it.")


class PuzzleBody(Body):
    puzzle: str | dict[str, Any] | list[Any] = Field(
        description="Text in any format, or a puzzle's JSON. Never a file name, and links are never fetched.",
        examples=["2 . 4\n. . .\n"],
    )
    format: Text | None = None
    strict: bool = Field(False, description=_STRICT)


class FormulaBody(PuzzleBody):
    encoding: PluginName | None = None
    cardinality: PluginName | None = None
    presolve: bool | None = None
    logic: Text | None = None


class SolveBody(FormulaBody):
    backend: PluginName = "auto"
    max_solutions: int = Field(2, description="0 lists as many as the server allows.")


class CheckBody(PuzzleBody):
    answer: Answer


class ExplainBody(PuzzleBody):
    hint: bool = False
    answer: Answer | None = None


class RepairBody(PuzzleBody):
    renumber: bool = False
    pinned: Cells = Field([], description="[row, col] pairs of the clues that must stay as they are.")
    keep_symmetry: bool = True


class ClueBody(PuzzleBody):
    row: int = Field(ge=0, le=10**9)
    col: int = Field(ge=0, le=10**9)
    encoding: PluginName | None = None
    cardinality: PluginName | None = None


class ExportBody(FormulaBody):
    annotate: bool = False
    counting: bool = False
    scramble: bool = False
    license: str | None = Field(None, max_length=1000)
    seed: int = Field(0, lt=2**63)
    to: Text = Field("dimacs", description=f"One of {', '.join(SYNTAXES)}.")
    block: Answer | None = None


class ConvertBody(PuzzleBody):
    to: Text = Field("grid", description="A puzzle format, or svg.")
    answer: Answer | None = Field(None, description="For svg: one or two solutions to draw.")


class GenerateBody(Body):
    rows: Whole | None = Field(None, examples=[8])
    cols: Whole | None = Field(None, examples=[8])
    pattern: str | dict[str, Any] | list[Any] | None = Field(
        None, description="In place of rows and cols: a puzzle, in which each ? gets a number."
    )
    strict: bool = Field(False, description=_STRICT)
    areas: list[Whole] | None = None
    hide_numbers: bool = False
    distinct: bool = False
    count: Whole = 1
    seed: int | None = Field(None, ge=0, lt=2**63)
    difficulty: Text | None = None
    min_area: Whole | None = None
    max_area: Whole | None = None
    max_side: Whole | None = None
    symmetry: Text | None = None
    holes: Cells = Field([], description="[row, col] pairs.")
    solutions: Whole | None = None
    family: PluginName | None = None
    share: float | None = None
    parameters: dict[Text, bool | int | float | Text] | None = Field(None, max_length=40)
    area: Whole | None = None
    solvable: bool | None = None
    variation: int | None = Field(None, ge=0, le=10**9)
    shapes: bool = False
    to: Text = Field("grid", description="The format of `text` in the reply.")

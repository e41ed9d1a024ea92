"""A result declares its JSON as a table of fields. Its `to_json` and the service's schema both follow from that."""

from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from typing import Any, ClassVar, NamedTuple

from shikaku_sat.errors import Cause


class Field(NamedTuple):
    name: str
    # Such as `int | None` or `list[Rectangle]`. An enum stands for its text, and a named tuple for an object.
    type: Any
    meaning: str
    # Takes its value from a result, if that is not simply the attribute of the same name.
    get: Callable[[Any], object] | None = None
    # Its value where the job failed before there was a result.
    blank: object = None


CAUSE = Field("cause", Cause | None, "What cut the work short, if anything did.")
REASON = Field("reason", str | None, "A sentence for people.")


class HasSchema:
    _schema: ClassVar[Sequence[Field]]

    def to_json(self) -> dict[str, Any]:
        return json_without(self, None)


class Outcome(HasSchema):
    """What a job gives. Python would make each one true, even if the job failed.

    A kind that plainly succeeds or fails says which. Any other refuses, or a timeout would pass for a no.
    """

    # What to test instead.
    _to_test: ClassVar[str] = 'its status, as in `.status == "unique"`'

    def __bool__(self) -> bool:
        raise TypeError(f"this {type(self).__name__} is neither true nor false; test {self._to_test}")


def json_without(result: HasSchema, left_blank: Field | None) -> dict[str, Any]:
    return {each.name: each.blank if each is left_blank else _value(result, each) for each in result._schema}


def _value(result: HasSchema, field: Field) -> Any:
    return as_json(field.get(result) if field.get else getattr(result, field.name))


def schema_of(kind: type[HasSchema]) -> Sequence[Field]:
    return kind._schema


def blank_json(kind: type[HasSchema]) -> dict[str, Any]:
    return {each.name: each.blank for each in kind._schema}


def as_json(value: Any) -> Any:
    if isinstance(value, Enum):
        return value.value
    if value is None or isinstance(value, str | int | float):
        return value
    if hasattr(value, "to_json"):
        return value.to_json()
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, Mapping):
        return {key: as_json(each) for key, each in value.items()}
    return [as_json(each) for each in value]

"""The encoders, by name. NAME@VERSION selects a version of one."""

from collections.abc import Iterator, Sequence
from importlib import import_module
from typing import TypeGuard

from shikaku_sat.encoders.support.base import Encoder, SizedEncoder
from shikaku_sat.errors import UsageError
from shikaku_sat.runtime.plugins import Registry, is_reference

# Each has an ENCODER. They are imported one by one, so that a command pays for few that it does not use.
_MODULES = "cover", "reach", "area", "regular", "walls", "placement", "packing"


def _ours() -> Iterator[Encoder]:
    return (import_module(f"{__package__}.{module}").ENCODER for module in _MODULES)


class _Encoders(Registry[Encoder]):
    def installed(self, name: str) -> Encoder | None:
        plain, version = _split(name)
        if version is not None and (encoder := super().installed(plain)):
            return _as_of(encoder, version)
        return super().installed(name)

    def find(self, wanted: str | Encoder, also_known: Sequence[str] = ()) -> Encoder:
        if isinstance(wanted, str):
            plain, version = _split(wanted)
            if version is not None and is_reference(plain):
                return _as_of(super().find(plain), version)
        return super().find(wanted, also_known)


ENCODERS = _Encoders("encoding", "shikaku_sat.encoders", Encoder, _ours, lambda encoder: [encoder.name])


def _split(name: str) -> tuple[str, int | None]:
    plain, _, digits = name.rpartition("@")
    # int() refuses thousands of digits, and no version needs ten.
    return (plain, int(digits)) if plain and digits.isdecimal() and len(digits) < 10 else (name, None)


def versions_of(encoder: Encoder) -> dict[int, Encoder]:
    return {each.version: each for each in (*encoder.earlier, encoder)}


def is_built_in(encoder: Encoder) -> TypeGuard[SizedEncoder]:
    """A copy of one with any field replaced is a plugin."""
    ours = ENCODERS.built_in_named(encoder.name)
    return ours is not None and (encoder == ours or encoder in ours.earlier)


def find_encoder(name: str) -> Encoder:
    """The encoder that `--encoding` would give for this name."""
    return ENCODERS.find(name)


def _as_of(encoder: Encoder, version: int) -> Encoder:
    versions = versions_of(encoder)
    if version not in versions:
        known = ", ".join(f"{encoder.name}@{each}" for each in sorted(versions))
        raise UsageError(f"the {encoder.name} encoding has no version {version}; choose from {known}")
    return versions[version]

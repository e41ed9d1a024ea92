"""The encoders, by name."""

from shikaku_sat.encoders import area, cover, packing, placement, reach, regular
from shikaku_sat.encoders.base import Encoder
from shikaku_sat.errors import unknown_name

ENCODERS = {
    encoder.name: encoder
    for encoder in (cover.ENCODER, reach.ENCODER, area.ENCODER, regular.ENCODER, placement.ENCODER, packing.ENCODER)
}


def find_encoder(encoding: str | Encoder) -> Encoder:
    if isinstance(encoding, Encoder):
        return encoding
    if encoding not in ENCODERS:
        raise unknown_name("encoding", str(encoding), ENCODERS)
    return ENCODERS[encoding]

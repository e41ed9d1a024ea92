"""The encoders, by name."""

from shikaku_sat.encoders import area, cover, packing, placement, reach, regular
from shikaku_sat.encoders.base import Encoder
from shikaku_sat.runtime.plugins import Registry

ENCODERS: Registry[Encoder] = Registry(
    "encoding",
    "shikaku_sat.encoders",
    Encoder,
    (cover.ENCODER, reach.ENCODER, area.ENCODER, regular.ENCODER, placement.ENCODER, packing.ENCODER),
    lambda encoder: [encoder.name],
)

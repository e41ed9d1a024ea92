"""`backends`: the solvers that are installed."""

import shikaku_sat as library
from shikaku_sat.cli import options as o
from shikaku_sat.cli.io.streams import Exit
from shikaku_sat.cli.io.terminal import say_json, show_table, warn
from shikaku_sat.encoders.registry import ENCODERS
from shikaku_sat.formula.cardinality.methods import KNOWN_METHODS


def backends(as_json: o.Json = False) -> Exit:
    """List the backends and what each can do.

    Example: shikaku-sat backends --json
    """
    described = library.list_backends()
    for fault in (*ENCODERS.faults().values(), *KNOWN_METHODS.faults().values()):
        warn(f"note: {fault}")
    if as_json:
        for backend in described:
            say_json(backend)
        return Exit.DONE
    abilities = {"incremental": "incremental", "native_cardinality": "native cardinality", "proofs": "proofs"}
    rows = [
        (
            ", ".join([backend["name"], *backend["aliases"]]),
            " ".join(backend["encodings"]),
            backend["missing"] or ", ".join(text for key, text in abilities.items() if backend[key]),
        )
        for backend in described
    ]
    show_table("", ("backend", "encodings", "can do"), rows, text_columns=3)
    return Exit.DONE

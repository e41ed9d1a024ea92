"""The conflicts and decisions that a solver reports."""

import re

_NAME = r"(?P<name>conflicts|decisions|choices)"
_NUMBER = r"(?P<number>[0-9]{1,18})"
_TOTALS = [
    re.compile(pattern, re.IGNORECASE | re.MULTILINE)
    for pattern in (
        rf"^(?:c )?{_NAME}[ \t]*:[ \t]*{_NUMBER}\b",  # CaDiCaL, Kissat, MiniSat, Glucose, Sat4j, Yices and clasp
        rf"^c {_NUMBER} {_NAME}[ \t\r]*$",  # PicoSAT
        rf"^[ (]:(?:sat-)?{_NAME} +{_NUMBER}\b",  # Z3
        rf"^sat::{_NAME} *= *{_NUMBER}\b",  # cvc5
    )
]
# CaDiCaL and Z3 leave a total of 0 out of the statistics that these belong to.
_HAS_STATISTICS = re.compile(r"^c --- \[ statistics \]|^[ (]:rlimit-count", re.MULTILINE)


def read_totals(text: str) -> dict[str, int]:
    """`conflicts` and `decisions`, where the solver printed them. A later line overrides an earlier one."""
    totals = {"conflicts": 0} if _HAS_STATISTICS.search(text) else {}
    for pattern in _TOTALS:
        for found in pattern.finditer(text):
            totals["conflicts" if found["name"].lower() == "conflicts" else "decisions"] = int(found["number"])
    return totals

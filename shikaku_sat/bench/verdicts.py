"""Cross-checking verdicts: on one puzzle, they cannot all be right if they differ."""

from shikaku_sat.bench.results import Line
from shikaku_sat.solving.result import Status


class Verdicts:
    def __init__(self) -> None:
        # By content hash: a name for it, and for each (status, solution) the first configuration to say so.
        self._claims: dict[str, tuple[str, dict[tuple[str, str | None], str]]] = {}
        self._wrong: dict[tuple[str, str], str] = {}

    def add(self, line: Line, configuration: str) -> None:
        if line.get("wrong"):
            self._wrong[line["instance"], configuration] = str(line.get("reason"))
        elif line["status"] != Status.UNKNOWN:
            _, claims = self._claims.setdefault(line["hash"], (line["instance"], {}))
            solution = None if line["status"] == Status.MULTIPLE else line["solution"]
            claims.setdefault((line["status"], solution), configuration)

    def disagreements(self) -> list[str]:
        found = [f"{name}: {who} went wrong: {why}" for (name, who), why in self._wrong.items()]
        for name, claims in self._claims.values():
            statuses = {status for status, _ in claims}
            if len(claims) > 1 and statuses & {Status.UNSOLVABLE, Status.UNIQUE}:
                if statuses <= {Status.UNIQUE, Status.SOLVED} and len({each for _, each in claims}) == 1:
                    continue
                said = (
                    f"{who} says {status} (solution {which})" if which else f"{who} says {status}"
                    for (status, which), who in claims.items()
                )
                found.append(f"{name}: {', but '.join(said)}")
        return found

"""A hash of what plugins are made of, so that an edited one runs again and its results are kept apart."""

import io
import pickle
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from hashlib import sha256
from modulefinder import ModuleFinder
from pathlib import Path
from types import FunctionType
from typing import Any

_NO_PLUGIN_CODE = {*sys.stdlib_module_names, "shikaku_sat"}


class _Describer(pickle.Pickler):
    """It writes an object's fields in a way that is the same in every process, and notes whose code it has."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file, protocol=4)
        self.modules: set[str] = set()

    def persistent_id(self, value: Any) -> str | None:
        if isinstance(value, type | FunctionType):
            # A file's module is named after its path, and moving a file does not change it.
            self.modules.add(value.__module__)
            return value.__qualname__
        return repr(sorted(map(repr, value))) if isinstance(value, set | frozenset) else None


def fingerprint(plugins: Sequence[object]) -> str | None:
    if not plugins:
        return None
    described = io.BytesIO()
    describer = _Describer(described)
    # What does not pickle cannot be run either, and gets its message then.
    with suppress(pickle.PicklingError, AttributeError, TypeError):
        describer.dump(list(plugins))
    sources = {path for module in describer.modules for path in _source_files(module)}
    # Git may change the ends of lines from one machine to the next.
    contents = sorted(path.read_bytes().replace(b"\r\n", b"\n") for path in sources if path.is_file())
    return "sha256 " + sha256(b"\0".join([described.getvalue(), *contents])).hexdigest()[:16]


def _source_files(module: str) -> Iterable[Path]:
    """All of its package; or, for a single file, that and the files beside it that it imports."""
    top = module.partition(".")[0]
    if top in _NO_PLUGIN_CODE:
        return ()
    if folders := getattr(sys.modules.get(top), "__path__", None):
        return [path for folder in folders for path in Path(folder).rglob("*.py")]
    file = Path(getattr(sys.modules.get(top), "__file__", None) or "")
    if file.suffix != ".py" or file.parent.name in ("site-packages", "dist-packages"):
        return [file]
    finder = ModuleFinder([str(file.parent)], excludes=list(_NO_PLUGIN_CODE))
    # It cannot follow a package that has no `__init__.py`, and keeps what it has found by then.
    with suppress(SyntaxError, ImportError, AttributeError, OSError):
        finder.run_script(str(file))
    return [file, *(Path(name) for each in finder.modules.values() if (name := getattr(each, "__file__", None)))]

"""Things that are chosen by name: built in, installed under an entry point, or given as a reference.

A reference is `module:NAME` or `file.py:NAME`. It runs code, so only `Registry.find` follows one, and
a name from a request or a stored file goes to `Registry.installed` instead.
"""

import io
import os
import pickle
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, reduce
from importlib import import_module
from types import FunctionType, ModuleType
from typing import Any, Generic, TypeVar, cast

from shikaku_sat.errors import UsageError, unknown_name

T = TypeVar("T")

# A file is imported under this, followed by its path in hexadecimal.
_FILE_MODULE = "_shikaku_sat_file_"


class Registry(Generic[T]):
    def __init__(
        self, what: str, group: str, kind: type, ours: Callable[[], Iterable[T]], names_of: Callable[[T], Iterable[str]]
    ) -> None:
        """`ours` is followed only up to the one that is wanted. `names_of` gives a thing's name, then its aliases."""
        self._what, self._group, self._kind, self._names_of = what, group, kind, names_of
        self._ours = ours
        self._loaded: dict[str, T] = {}
        self._faults: dict[str, str] = {}

    @property
    def built_in(self) -> list[T]:
        return list(self._ours())

    def built_in_named(self, name: str) -> T | None:
        wanted = name.lower()
        return next((each for each in self._ours() if wanted in self._names_of(each)), None)

    @cached_property
    def _entry_points(self) -> dict[str, str]:
        """References by name. Reading them takes tens of milliseconds, so a built-in name never does."""
        from importlib.metadata import entry_points

        found = sorted(entry_points(group=self._group), key=lambda point: point.name)
        return {point.name: point.value.partition("[")[0].strip() for point in found}

    def names(self) -> list[str]:
        """All that can be asked for by name, found without running a plugin."""
        ours = [name for each in self._ours() for name in self._names_of(each)]
        return list(dict.fromkeys([*ours, *self._entry_points]))

    def everything(self) -> list[T]:
        """The built-in ones, and the installed ones that load."""
        for name in self._entry_points:
            self._load(name)
        return [*self.built_in, *self._loaded.values()]

    def faults(self) -> dict[str, str]:
        """For each installed one that does not load, a line that says why."""
        self.everything()
        return self._faults

    def installed(self, name: str) -> T | None:
        """By a name alone, whoever gave it."""
        if found := self.built_in_named(name):
            return found
        if name in self._entry_points:
            self._load(name)
            if name in self._faults:
                raise UsageError(self._faults[name])
            return self._loaded[name]
        return next((each for each in self.everything() if name in self._names_of(each)), None)

    def find(self, wanted: str | T, also_known: Sequence[str] = ()) -> T:
        """By the word of the user: a name, a reference, or the thing itself."""
        if isinstance(wanted, self._kind):
            return cast(T, wanted)
        if is_reference(name := str(wanted)):
            return self._followed(name, name)
        if name.endswith(".py"):
            raise UsageError(f"say which {self._what} in that file is meant, as {name}:NAME")
        if (found := self.installed(name)) is None:
            raise unknown_name(self._what, name, [*also_known, *self.names()])
        return found

    def _load(self, name: str) -> None:
        if name in self._loaded or name in self._faults:
            return
        try:
            if self.built_in_named(name):
                raise UsageError(f"the {self._what} plugin {name} is not used: a built-in one has that name")
            self._loaded[name] = self._followed(self._entry_points[name], name)
        except UsageError as error:
            self._faults[name] = str(error)

    def _followed(self, reference: str, label: str) -> T:
        try:
            found: Any = follow(reference)
            if isinstance(found, type) and issubclass(found, self._kind):
                found = found()
            if not isinstance(found, self._kind):
                raise TypeError(f"it is of type {type(found).__name__}, not {self._kind.__name__}")
            plugin = cast(T, found)
            for name in self._names_of(plugin):
                if (self.built_in_named(name) or plugin) is not plugin or name.lower() in ("auto", "all"):
                    raise ValueError(f"the name {name!r} is taken")
        except (Exception, SystemExit) as error:
            raise UsageError(f"the {self._what} plugin {label} cannot be loaded: {one_line(error)}") from None
        return plugin


def one_line(error: BaseException) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())[:300]


def is_reference(name: str) -> bool:
    # The colon of a Windows drive does not count.
    return ":" in os.path.splitdrive(name)[1]


def follow(reference: str) -> Any:
    source, _, attribute = (part.strip() for part in reference.rpartition(":"))
    module = _import_file(source) if source.endswith(".py") else _import_module(source)
    try:
        return reduce(getattr, attribute.split("."), module)
    except AttributeError:
        raise AttributeError(f"{source} has no {attribute}") from None


def _import_module(name: str) -> ModuleType:
    try:
        return import_module(name)
    except ModuleNotFoundError as error:
        # An installed command does not search the current folder, though its user expects it to.
        if error.name == name and os.path.isfile(f"{name}.py"):
            return _import_file(f"{name}.py")
        raise


def _import_file(path: str) -> ModuleType:
    from importlib.util import module_from_spec, spec_from_file_location

    path = os.path.abspath(path)
    name = _FILE_MODULE + os.fsencode(path).hex()
    if name not in sys.modules:
        spec = spec_from_file_location(name, path)
        assert spec and spec.loader
        # It may import its neighbours. Last on the path, they cannot hide an installed package.
        if os.path.dirname(path) not in sys.path:
            sys.path.append(os.path.dirname(path))
        sys.modules[name] = module = module_from_spec(spec)
        try:
            spec.loader.exec_module(module)
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, type | FunctionType) and str(value.__module__).startswith(_FILE_MODULE):
            if "<" in value.__qualname__:
                raise pickle.PicklingError(f"{value.__qualname__} has no name in its file")
            return follow, (f"{sys.modules[value.__module__].__file__}:{value.__qualname__}",)
        return NotImplemented


def pickled(value: object) -> bytes:
    """Like pickle.dumps, but another process can also find what came from a `file.py:NAME`."""
    stream = io.BytesIO()
    _Pickler(stream, pickle.HIGHEST_PROTOCOL).dump(value)
    return stream.getvalue()

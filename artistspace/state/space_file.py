"""A fitted model as one file, with no page text. Every later release must open what this one writes.

It is an `ArrayFile`, whose arrays are named "artists/...", "model/...", "neighbours/...", "facts/NAME/...",
"map/...", "blend/..." and "dictionary". The header holds the versions of this arrangement and of the model's
arrays.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO, NoReturn

import numpy as np

from artistspace.common.array_file import MAGIC, ArrayFile, write_arrays
from artistspace.common.errors import InputError, UsageError
from artistspace.common.progress import Notify, Progress
from artistspace.common.recent import RecentlyUsed
from artistspace.features.dictionary import Dictionary
from artistspace.indexer.tokenising.tokens import phrases
from artistspace.similarity.model import Model
from artistspace.similarity.neighbours import Neighbours
from artistspace.similarity.outside import OutsideVectors
from artistspace.similarity.registry import DEFAULT, model_module, model_name
from artistspace.state.cache import Arrays, cache_key, pack, unpack
from artistspace.state.drawing import drawn_map
from artistspace.state.folder import needs_pages
from artistspace.state.options import Terms, resolve_terms, terms_key
from artistspace.state.packed_artists import PackedRoster, pack_roster
from artistspace.state.space import Space, Value

VERSION = 1
_NEIGHBOURS_STORED = 10  # what paths and the map start from
_KEPT_IN_MEMORY = 12
_REMEDY = "Copy it again, or make it with 'artistspace export space'."


def write_space(file: BinaryIO, space: Space, fact_names: Iterable[str], scheduler: Any = None) -> None:
    module, model = model_module(space.name), space.model.arrays()
    groups = {
        "artists": pack_roster(space.roster),
        "model": {name: model[name] for name in model if name not in module.PAGE_ARRAYS},
        "neighbours": space.neighbours(_NEIGHBOURS_STORED, scheduler)._asdict(),
        "map": drawn_map(space),
        **{f"facts/{name}": space.facts(name) for name in fact_names},
    }
    if space.blend:
        groups["blend"] = {"vectors": space.blend.vectors, "weight": np.array([space.blend.weight])}
    arrays = {f"{group}/{name}": array for group, named in groups.items() for name, array in named.items()}
    about = {
        "space": VERSION,
        "model": space.name,
        "layout": module.LAYOUT,
        "provenance": space.provenance(),
    }
    arrays["dictionary"] = pack({"terms": list(space.dictionary.terms), "rules": space.dictionary.rules})
    write_arrays(file, arrays, about)


def _file_state(path: Path) -> str:
    """Differs once the file has been replaced or written to."""
    try:
        found = path.stat()
    except FileNotFoundError:
        raise InputError.at(path, None, "no such file. Make it with 'artistspace export space'.") from None
    return f"{found.st_ino} {found.st_size} {found.st_mtime_ns} {found.st_ctime_ns}"


class SpaceFile(Space):
    """Reads no more than a question needs. `in_memory` reads and checks all now, and lets go of the file."""

    corpus = None

    def __init__(
        self, path: Path, workers: int | None, progress: Progress, notify: Notify, *, in_memory: bool = False
    ) -> None:
        self.path, self._state = path, _file_state(path)
        self.workers, self.progress, self.notify = workers, progress, notify
        with path.open("rb") as file:
            if file.read(len(MAGIC)) != MAGIC:
                remedy = "Name a workspace's folder, or a whole file from 'artistspace export space'."
                raise InputError.at(path, None, f"this is not a space file. {remedy}")
        self._file = ArrayFile(path, in_memory=in_memory, remedy=_REMEDY)
        self.name = self._checked_model_name()
        self.version = cache_key(self._file.checksum)  # the header's, which holds those of all the arrays
        if in_memory:
            self._file.check()
        self.roster = PackedRoster(_Group(self._file, "artists"))
        self.stored_map = _Group(self._file, "map")
        if blend := _Group(self._file, "blend"):
            self.blend = OutsideVectors(blend["vectors"], float(blend["weight"][0]))
        self._memory = RecentlyUsed(_KEPT_IN_MEMORY)

    def _checked_model_name(self) -> str:
        newer = InputError.at(self.path, None, "a newer release made this file. Upgrade artistspace.")
        try:
            if self._file.about["space"] > VERSION:
                raise newer
            name = model_name(self._file.about["model"])
            if self._file.about["layout"] > model_module(name).LAYOUT:
                raise newer
            self.provenance()["dictionary"]
        except UsageError:  # a model that this release does not know
            raise newer from None
        except (KeyError, TypeError, AttributeError):
            raise self._file.damaged("its header is not that of a space") from None
        return name

    def with_pages(self) -> NoReturn:
        raise needs_pages(self.path)

    def is_current(self) -> bool:
        return self._state == _file_state(self.path)

    def space(self, model: str = DEFAULT, dictionary: Terms = None, scheduler: Any = None) -> "SpaceFile":
        """Refuse another model or other terms than the file's. "default" stands for the file's own."""
        if model_name(model) not in (DEFAULT, self.name):
            raise UsageError(f"{self.path} holds only the model {self.name}. Leave out --model.")
        own = self.provenance()["dictionary"]
        if dictionary is not None and terms_key(resolve_terms(dictionary, self.notify)) != own:
            raise UsageError(f"{self.path} brings its own terms. Leave out --dictionary and --terms.")
        return self

    @cached_property
    def model(self) -> Model:  # type: ignore[override]
        model = model_module(self.name).load(_Group(self._file, "model"))
        if not len(model.usable) == len(self.roster.ranked) == len(self.roster.ties):
            raise self._file.damaged("its model and its list of artists differ in size")
        model = self.exclusions.applied_to(model)
        return self.blend.applied_to(model) if self.blend else model

    @cached_property
    def dictionary(self) -> Dictionary:
        stored = unpack(self._file["dictionary"])
        return Dictionary(stored["terms"], phrases(stored["terms"]), stored["rules"])

    def cached(self, inputs: object, compute: Callable[[], Arrays], load: Callable[[Arrays], Value]) -> Value:
        return self._memory.get(cache_key(inputs), lambda: load(compute()))

    def facts(self, name: str) -> Arrays:
        return _Group(self._file, f"facts/{name}")

    def provenance(self) -> dict[str, Any]:
        return {**self._file.about["provenance"]}

    def neighbours(self, k: int, scheduler: Any = None) -> Neighbours:
        if k != _NEIGHBOURS_STORED:
            return super().neighbours(k, scheduler)
        return Neighbours(**_Group(self._file, "neighbours"))


class _Group(Mapping[str, Any]):
    """The arrays whose names start with `group` and a slash. Each is checked when it is first used."""

    def __init__(self, file: ArrayFile, group: str) -> None:
        self._file, self._prefix = file, f"{group}/"
        self._names = [name.removeprefix(self._prefix) for name in file if name.startswith(self._prefix)]

    def __getitem__(self, name: str) -> Any:
        if name not in self:
            raise self._file.damaged(f"it lacks '{self._prefix}{name}'")
        return self._file[self._prefix + name]

    def get(self, name: str, default: Any = None) -> Any:
        return self[name] if name in self else default  # noqa: SIM401

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

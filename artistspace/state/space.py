"""What queries read, whether it comes from a workspace or from a space file."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from artistspace.common.progress import Notify, Progress
from artistspace.features.corpus import Corpus
from artistspace.features.dictionary import Dictionary
from artistspace.similarity.exclusions import Exclusions
from artistspace.similarity.model import Model
from artistspace.similarity.neighbours import Neighbours, all_nearest
from artistspace.similarity.outside import OutsideVectors
from artistspace.similarity.relations import Relations
from artistspace.state.cache import Arrays
from artistspace.state.roster import Roster
from artistspace.workers.choice import open_workers

Value = TypeVar("Value")


class Space(ABC):
    """A fitted model with the artists and terms that label it: all that a query needs.

    `name` is "default" or a variant's full name. `corpus` is None in a space file, which holds no pages.
    """

    name: str
    model: Model
    roster: Roster
    corpus: Corpus | None
    workers: int | None
    progress: Progress
    notify: Notify
    blend: OutsideVectors | None = None
    """What is blended into `model`."""
    stored_map: Arrays | None = None

    @property
    @abstractmethod
    def dictionary(self) -> Dictionary: ...

    @abstractmethod
    def cached(self, inputs: object, compute: Callable[[], Arrays], load: Callable[[Arrays], Value]) -> Value:
        """Compute once for this model and these other `inputs`."""

    @abstractmethod
    def facts(self, name: str) -> Arrays:
        """What answers need from the pages or the store besides the model. `fitted.FACTS` has the names."""

    @abstractmethod
    def provenance(self) -> dict[str, Any]:
        """How the model and its pages came about."""

    @property
    def exclusions(self) -> Exclusions:
        """The bans and the pairs that are not alike. `model.scores` already gives them minus infinity."""
        return Exclusions.from_arrays(self.facts("exclusions"))

    @property
    def relations(self) -> Relations:
        return Relations.from_arrays(self.facts("relations"))

    def listed_rows(self) -> NDArray:
        """The artists that answers may list: those that are usable and not banned."""
        return np.setdiff1d(np.flatnonzero(self.model.usable), self.exclusions.banned)

    def neighbours(self, k: int, scheduler: Any = None) -> Neighbours:
        def find() -> Arrays:
            with open_workers(self.workers, scheduler, threads=True) as workers:
                return all_nearest(self.model, self.roster.ties, k, workers, self.progress)._asdict()

        return self.cached(["neighbours", k], find, lambda arrays: Neighbours(**arrays))

    def popularity(self) -> NDArray:
        """Per row, how many pages name the artist."""
        return self.facts("popularity")["pages"]

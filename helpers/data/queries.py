"""`Queries`: the people for whom a model is asked to score items."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from helpers.data.ids import pair_codes
from helpers.data.interactions import Interactions
from helpers.data.matrix import mask, refill
from helpers.data.times import seconds


@dataclass
class Clock:
    """Notes whether a model has looked at the time. Queries share theirs with their slices."""

    was_read: bool = False


@dataclass(frozen=True, eq=False, repr=False)
class Queries:
    """Some people's histories, each at a time. One call's people are all known, or all new.

    Attributes:
        known: Whether they are users from the training data.
    """

    source: Interactions  # holds the histories: the training data, or a newcomer's own
    at: np.ndarray  # each query's row in the source, or -1 for a stranger
    known: bool = True
    when: Any = None  # what `timestamps` gives
    clock: Clock = field(default_factory=Clock)

    @classmethod
    def everyone(cls, data: Interactions) -> "Queries":
        """A query for each user in `data`."""
        return cls(data, np.arange(len(data.users)))

    @classmethod
    def at_events(cls, data: Interactions, events: pd.DataFrame) -> "Queries":
        """A query for each event's user, at that event's time."""
        return cls(data, events["row"].to_numpy(), when=events["time"].to_numpy())

    def __len__(self) -> int:
        return len(self.at)

    def __getitem__(self, some: Any) -> "Queries":
        when = None if self.when is None else self.when[some]
        return replace(self, at=self.at[some], when=when)

    def distinct(self, *, by_time: bool) -> tuple["Queries", np.ndarray]:
        """One query for each user, or for each user and time; and each query's place in those."""
        keys = self.at
        if by_time:
            moments, _ = pd.Series(self.when).factorize(use_na_sentinel=False)
            keys = pair_codes(self.at, moments, len(self))
        _, first, places = np.unique(keys, return_index=True, return_inverse=True)
        return self[first], places

    @property
    def timestamps(self) -> Any:
        """The `timestamp` of each pair, as the caller gave it; None if they gave none."""
        if self.when is not None:
            self.clock.was_read = True
        return self.when

    @property
    def rows(self) -> np.ndarray:
        """Each user's row in the training data."""
        if not self.known:
            raise ValueError(
                "A newcomer has no row in the training data. For recommend_for to work, "
                "score_items must read queries.R when queries.known is False."
            )
        return self.at

    @cached_property
    def R(self) -> csr_array:
        """Their ratings, as a sparse matrix with a row for each query."""
        return self.source.R[self.at]

    @property
    def M(self) -> csr_array:
        """One where R has an entry."""
        return mask(self.R)

    @cached_property
    def events(self) -> pd.DataFrame:
        """Their histories, like `Interactions.events`, with the query's number as `row`."""
        starts = self.source.event_starts[self.at]
        counts = self.source.event_starts[self.at + 1] - starts
        rows = np.repeat(np.arange(len(self)), counts)
        earlier = counts.cumsum() - counts  # events of the queries before each
        places = np.arange(len(rows)) + (starts - earlier)[rows]
        return self.source.events.take(places).reset_index(drop=True).assign(row=rows)

    @property
    def ages(self) -> csr_array:
        """For each entry of R, how many of that user's events came after their last one on it."""
        events = self.events
        events = events.assign(age=events.groupby("row").cumcount(ascending=False))
        return refill(self.R, events.groupby(["row", "column"])["age"].min().to_numpy())

    @property
    def times(self) -> np.ndarray:
        """When each is asked: at the pair's `timestamp`, or else at the history's end."""
        ends = self.source.last_times[self.at]
        times = ends if self.timestamps is None else seconds(self.timestamps)
        return np.where(np.isnan(times), ends, times)

    def as_seen_by(self, data: Interactions) -> "Queries":
        """The queries for a model that learned from `data`."""
        if self.known:
            return replace(self, source=data)
        if self.source.R.shape[1] == len(data.items) and not data._likes_only:
            return self
        events = self.source.events
        source = data.newcomer(events["column"].to_numpy(), events["rating"].to_numpy())
        return replace(self, source=source)

    @property
    def answerable(self) -> np.ndarray:
        """Which of them have a row in the source; for a newcomer, a history."""
        if not self.known:
            return np.full(len(self), self.source.R.nnz > 0)
        return (self.at >= 0) & (self.at < len(self.source.users))

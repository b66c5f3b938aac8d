"""What every model shares: ids, unknown users and items, clipping, and picking the top n.

A model is its settings and two methods, which see only row and column numbers: `learn` and
`score_items`. It may add a third, `score_pairs`, as a shortcut.
"""

import copy
import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from helpers.compute.threads import blocks, in_blocks
from helpers.data.frames import find_ids, id_list
from helpers.data.interactions import Interactions
from helpers.data.matrix import lookup
from helpers.data.queries import Queries, TimeMatters
from helpers.models.asking import (
    candidate_table,
    locate_history,
    locate_pairs,
    top_lists,
    warn_unknown,
)
from helpers.models.biases import Biases
from helpers.models.settings import changed, check_settings, same, settings_of

RANKING_MODELS = "a ranking model, such as EASE, ImplicitALS or Popularity"


class Model(ABC):
    """The methods that every model has."""

    # A collaborative model knows only users and items with ratings; the rest get the fallback.
    collaborative: ClassVar[bool] = False
    # Settings that `learn` does not read, so that a sweep over them needs only one fit.
    scoring_settings: ClassVar[tuple[str, ...]] = ()
    # Whether its scores are always a new array, which may be written over without a copy.
    fresh_scores: ClassVar[bool] = False

    def __post_init__(self) -> None:
        check_settings(self)

    @abstractmethod
    def learn(self, data: Interactions) -> None:
        """Learn from the training data, and keep what is learned in new attributes."""

    @abstractmethod
    def score_items(self, queries: Queries) -> np.ndarray:
        """A row of scores for each query, with a column for each item. One row may serve all."""

    def score_pairs(self, queries: Queries, items: np.ndarray) -> np.ndarray:
        """One item's score for each query. Override it where that is cheaper than a whole row."""

        def pick(distinct: Queries, lines: np.ndarray) -> np.ndarray:
            scores = np.empty(len(items))
            for block in blocks(len(distinct), len(self.data_.items)):
                here = (block.start <= lines) & (lines < block.stop)
                scores[here] = self._rows(distinct[block])[lines[here] - block.start, items[here]]
            return scores

        _, first, lines = np.unique(queries.at, return_index=True, return_inverse=True)
        try:  # one query for each user, unless the model turns out to read their times
            return pick(replace(queries[first], merged=queries.timestamps is not None), lines)
        except TimeMatters:
            return pick(queries, np.arange(len(queries)))

    @abstractmethod
    def _fallback(self, queries: Queries, items: np.ndarray) -> np.ndarray:
        """Scores, in a row for each query, where the model has not met the user or the item."""

    def _prepare(self, data: Interactions) -> None:  # noqa: B027
        """Learn what the fallback needs."""

    def fit(
        self,
        ratings: pd.DataFrame | Interactions,
        *,
        items: pd.DataFrame | None = None,
        users: pd.DataFrame | None = None,
    ) -> Self:
        """Learn from a frame of `user`, `item`, `rating` and maybe `timestamp`; return the model.

        A ranking model also takes a log, with no `rating` and a row for each event. `items` and
        `users` are tables of attributes, indexed by id. Every item in `items` can be recommended,
        rated or not. A fit that fails leaves the model, and any that it holds, as they were.
        """
        check_settings(self)
        data = ratings if isinstance(ratings, Interactions) else Interactions.from_frame(ratings)
        fitted = _spare(self)
        fitted.catalogue_ = data = data.described_by(users, items)
        fitted.data_ = data.rated_only() if self.collaborative else data
        fitted.settings_ = {}
        fitted._prepare(data)
        fitted.learn(fitted.data_)
        fitted.settings_ = settings_of(fitted)
        vars(self).update(vars(fitted))
        return self

    catalogue_: Interactions  # the training data, with every user and item that was named
    data_: Interactions  # what `learn` was given
    settings_: dict[str, Any]  # as they were then

    def _fitted(self) -> Interactions:
        name = type(self).__name__
        if "data_" not in vars(self):
            raise ValueError(f"This {name} is not fitted: call .fit(ratings) first.")
        if stale := [k for k, value in self.settings_.items() if not same(getattr(self, k), value)]:
            raise ValueError(f"{name}'s {stale[0]} has changed since it was fitted: refit it.")
        return self.catalogue_

    def with_settings(self, **settings: Any) -> Self:
        """A copy with other settings. It stays fitted if they only affect how it scores."""
        model = changed(self, **settings)
        differing = {
            k for k, value in settings_of(model).items() if not same(getattr(self, k), value)
        }
        if "data_" in vars(self) and differing <= set(self.scoring_settings):
            vars(model).update(vars(self), **settings, settings_=self.settings_ | settings)
        return model

    def _position(self, kind: str, id_: Any) -> int:
        """The row of a user, or the column of an item, that the model must have learned about."""
        self._fitted()
        [position] = find_ids(getattr(self.data_, f"{kind}s"), [id_])
        if position < 0:
            raise ValueError(f"The {kind} {id_!r} has no ratings in the training data.")
        return int(position)

    def _checked(self, scores: Any, queries: Queries, *width: int) -> np.ndarray:
        """What a model returned, as floats of our own, unless it cannot be scores."""
        name, shape = type(self).__name__, (len(queries), *width)
        scores = np.asarray(scores.toarray() if hasattr(scores, "toarray") else scores)
        if scores.shape not in (shape, width, (1, *width)):
            raise ValueError(f"{name} gave scores of shape {scores.shape}; it needs {shape}.")
        if not (finite := np.isfinite(scores)).all():
            query, *_ = np.argwhere(~np.broadcast_to(finite, shape))[0]
            [user] = queries.source.users[[queries.at[query]]].tolist()
            raise ValueError(
                f"{name} gave user {user!r} a score that is NaN or infinite. "
                "Is there a division by zero where the model has no evidence?"
            )
        kind = np.result_type(scores, np.float32)
        if self.fresh_scores and scores.shape == shape:
            return np.require(scores, kind, ["C", "W"])
        return np.broadcast_to(scores, shape).astype(kind, order="C")

    def _rows(self, queries: Queries) -> np.ndarray:
        return self._checked(self.score_items(queries), queries, len(self.data_.items))

    def ask(self, queries: Queries) -> np.ndarray:
        """`score_items`, checked, and filled in by the fallback. Call this on a held model."""
        width = len(self._fitted().items)
        own, met = queries.as_seen_by(self.data_)
        if len(met) and met.all() and width == len(self.data_.items):
            return self._rows(own)
        scores = self._fallback(queries, np.arange(width))
        if met.any():
            scores[met, : len(self.data_.items)] = self._rows(own[met])
        return scores

    def ask_pairs(self, queries: Queries, items: np.ndarray) -> np.ndarray:
        """`score_pairs`, likewise."""
        self._fitted()
        own, met = queries.as_seen_by(self.data_)
        met &= (items >= 0) & (items < len(self.data_.items))
        scores = np.empty(len(items))
        if not met.all():
            scores[~met] = self._fallback(queries[~met], items[~met, None])[:, 0]
        if met.any():
            own = own[met]
            scores[met] = self._checked(self.score_pairs(own, items[met]), own)
        return scores

    def scores(self, pairs: pd.DataFrame) -> np.ndarray:
        """The raw value that ranks each `user` and `item` of `pairs`, in row order; never NaN."""
        return self.ask_pairs(*locate_pairs(self._fitted(), pairs))

    def recommend(self, users: Any, n: int = 10, *, candidates: Any = None) -> pd.DataFrame:
        """Each user's `n` best unrated items, as `user`, `rank`, `item` and `score`.

        `users` is one id or several. `candidates` limits the choice to some item ids or, as a
        frame of `user` and `item`, to each user's own. Ties go to the more popular item, then the
        smaller id. A user who was not in training gets what is best for people at large.
        """
        data = self._fitted()
        if isinstance(users, pd.DataFrame):
            raise TypeError("recommend takes user ids, such as test['user'], not a whole table.")
        ids = id_list(users)
        queries = Queries(data, find_ids(data.users, ids))
        if len(ids) and queries.at.max() < 0:
            warn_unknown("user")
        best = self._lists(queries, n, candidate_table(data, ids, candidates))
        lists = pd.DataFrame({"user": ids[best.pop("row")], **best}, copy=False)
        lists.attrs["n"] = n
        return lists

    def recommend_for(
        self, ratings: Mapping[Any, float] | Iterable[Any], n: int = 10, *, candidates: Any = None
    ) -> pd.DataFrame:
        """The `n` best items for someone new, without refitting.

        `ratings` is their `{item: rating}`, or a list of the items that they chose, oldest first,
        each of which counts as a like. Items not in training are left out, with a warning.
        """
        data = self._fitted()
        allowed = candidate_table(data, pd.Index(["newcomer"]), candidates)
        best = self._lists(locate_history(data, ratings), n, allowed)
        return pd.DataFrame(best, columns=["rank", "item", "score"])

    def _lists(self, queries: Queries, n: int, allowed: Any) -> dict[str, Any]:
        def best(block: slice) -> dict[str, np.ndarray]:
            some = queries[block]
            scores, present = self.ask(some), np.flatnonzero(some.at >= 0)
            rated = some[present].R.tocoo()
            scores[present[rated.row], rated.col] = -np.inf
            if allowed is not None:
                np.copyto(scores, -np.inf, where=~allowed(block))
            return top_lists(self.catalogue_, scores, n, first_row=block.start)

        parts = in_blocks(best, len(queries), len(self.catalogue_.items))
        lists = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        return lists | {"item": self.catalogue_.items[lists["item"]]}


def _spare(value: Any) -> Any:
    """A copy that can be fitted without touching the original, or any model that it holds."""
    if isinstance(value, Model):
        spare = copy.copy(value)
        vars(spare).update({k: _spare(v) for k, v in vars(value).items() if k != "settings_"})
        if "settings_" in vars(value):
            held = {k: v for k, v in settings_of(spare).items() if v is not getattr(value, k)}
            spare.settings_ = value.settings_ | held
        return spare
    if type(value) in (list, tuple):
        return type(value)(map(_spare, value))
    if type(value) is dict:
        return {key: _spare(each) for key, each in value.items()}
    return copy.deepcopy(value) if callable(getattr(type(value), "fit", None)) else value


class RatingModel(Model):
    """A model whose scores are ratings. An unknown user or item gets the baseline."""

    def _prepare(self, data: Interactions) -> None:
        if data.is_log:
            raise ValueError(
                f"The table has no column 'rating', which {type(self).__name__} predicts. "
                f"For a log of clicks or purchases, use {RANKING_MODELS}."
            )
        if data.R.nnz > 1 and not np.ptp(data.scale):
            warnings.warn(
                f"Every rating is {data.mean:g}, so {type(self).__name__} can tell no item from "
                f"another. For clicks or purchases, use {RANKING_MODELS}.",
                stacklevel=3,
            )
        self.baseline_ = self._biases(data.rated_only())

    def _biases(self, data: Interactions) -> Biases:
        return Biases.fit(data)

    def _fallback(self, queries: Queries, items: np.ndarray) -> np.ndarray:
        return self.baseline_(queries, items)

    def clip(self, scores: np.ndarray) -> np.ndarray:
        """Scores as predictions: within the scale of the training ratings."""
        return np.clip(scores, *self.data_.scale)

    def predict(self, pairs: pd.DataFrame) -> np.ndarray:
        """The predicted rating for each pair: its score, clipped to the training scale."""
        return self.clip(self.scores(pairs))


class RankingModel(Model):
    """A model whose scores only order items. An unknown user gets the popular ones."""

    def _prepare(self, data: Interactions) -> None:
        self.popularity_ = self.data_.item_counts / np.count_nonzero(data.user_counts)

    def _fallback(self, queries: Queries, items: np.ndarray) -> np.ndarray:
        return np.zeros((len(queries), 1)) + lookup(self.popularity_, items)


class SimilarItems(Model):
    """A model that can say which items are alike."""

    @abstractmethod
    def similarities(self, item: int) -> np.ndarray:
        """The similarity of the item in this column to every item."""

    def similar_items(self, item: Any, n: int = 10) -> pd.DataFrame:
        """The `n` items most like `item`, best first, as `item` and `similarity`."""
        column = self._position("item", item)
        scores = self.similarities(column).astype(float)
        scores[column] = -np.inf
        best = top_lists(self.data_, scores[None], n)
        return pd.DataFrame({"item": self.data_.items[best["item"]], "similarity": best["score"]})

"""The models of chapters 13 to 16 and their peers, each pair under its chapter's protocol.

`python -m benchmarks.part_three` shows the peers' validation scores, by which their settings were
chosen: the fastest within 0.005 of the best.
"""

import logging
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.contenders import Contender, accuracy, ours
from benchmarks.measure import report, timed

Split = tuple[pd.DataFrame, pd.DataFrame]


def new_movies(ratings: pd.DataFrame, remainder: int = 0) -> Split:
    is_new = ratings["item"] % 5 == remainder
    return ratings[~is_new], ratings[is_new]


def next_item(ratings: pd.DataFrame) -> Split:
    from helpers import split_latest

    train, test = split_latest(ratings, n=1)
    return train, test.assign(rating=5.0)  # it is relevant, whatever its stars


def _lists(scores: np.ndarray, users: Any, items: Any) -> pd.DataFrame:
    top = np.argpartition(-scores, 10, axis=1)[:, :10]
    top = np.take_along_axis(top, np.argsort(-np.take_along_axis(scores, top, 1)), 1)
    ranks = np.tile(np.arange(1, 11), len(users))
    return pd.DataFrame({"user": np.repeat(users, 10), "rank": ranks, "item": items[top.ravel()]})


def content_based(train: pd.DataFrame, test: pd.DataFrame, movies: pd.DataFrame) -> pd.DataFrame:
    from helpers import ContentBased

    model = ContentBased().fit(train, items=movies)
    return model.recommend(test["user"], candidates=test["item"].unique())


def lightfm(
    train: pd.DataFrame,
    test: pd.DataFrame,
    movies: pd.DataFrame,
    *,
    words: bool,
    epochs: int,
    k: int,
) -> pd.DataFrame:
    """With our own features, with or without the titles' words, and liked movies as positives."""
    from lightfm import LightFM
    from scipy.sparse import coo_matrix, csr_matrix

    from helpers.models.features import feature_matrix

    movies = movies if words else movies.drop(columns="title")
    F, liked = csr_matrix(feature_matrix(movies), dtype=np.float32), train[train["rating"] >= 4]
    (rows, users), (columns, items) = pd.factorize(liked["user"]), pd.factorize(liked["item"])
    model = LightFM(k, loss="warp", random_state=0)
    known = F[movies.index.get_indexer(items)]
    model.fit(
        coo_matrix((np.ones(len(rows)), (rows, columns))),
        item_features=known,
        epochs=epochs,
        num_threads=1,  # two are slower, since they contend for the same few features
    )
    new = test["item"].unique()
    b, Q = model.get_item_representations(F[movies.index.get_indexer(new)])
    return _lists(model.user_embeddings @ Q.T + b, users, new)


def cornac(
    train: pd.DataFrame, test: pd.DataFrame, *, least: float, **settings: Any
) -> pd.DataFrame:
    """Its positives are the ratings of `least` or more. With no seed, it uses both cores."""
    from cornac.data import Dataset
    from cornac.models import BPR

    liked = train[train["rating"] >= least]
    data = Dataset.from_uir(list(zip(liked["user"], liked["item"], liked["rating"], strict=True)))
    model = BPR(k=64, **settings).fit(data)
    users, items = pd.Index(list(data.uid_map)), pd.Index(list(data.iid_map))
    scores = model.u_factors @ model.i_factors.T + model.i_biases
    rows, columns = users.get_indexer(train["user"]), items.get_indexer(train["item"])
    scores[rows[(rows >= 0) & (columns >= 0)], columns[(rows >= 0) & (columns >= 0)]] = -np.inf
    return _lists(scores, users, items)


def rectools(train: pd.DataFrame, test: pd.DataFrame, **settings: Any) -> pd.DataFrame:
    from pytorch_lightning import seed_everything
    from rectools.dataset import Dataset
    from rectools.models import SASRecModel

    logging.disable(logging.INFO)
    seed_everything(0)
    log = train.sort_values("timestamp", kind="stable")
    events = {"user_id": log["user"], "item_id": log["item"], "weight": 1.0}
    data = Dataset.construct(
        pd.DataFrame(events).assign(datetime=pd.to_datetime(np.arange(len(log)), unit="s"))
    )
    model = SASRecModel(n_factors=64, n_blocks=1, n_heads=1, batch_size=64, **settings).fit(data)
    lists = model.recommend(test["user"].unique(), data, k=10, filter_viewed=True)
    return lists.rename(columns={"user_id": "user", "item_id": "item"})


LIGHTFM: dict[str, Any] = {"words": False, "epochs": 10, "k": 16}
CORNAC = {"least": 4, "max_iter": 100, "learning_rate": 0.02, "lambda_reg": 0.01}
RECTOOLS = {"session_max_len": 100, "epochs": 15, "lr": 0.01}


def matches(data: Any) -> list[tuple[str, Contender, str, Contender, Split]]:
    from helpers import official_folds

    ratings, movies = data.ratings, {"movies": data.movies}
    return [
        (
            "ContentBased",
            partial(content_based, **movies),
            "LightFM",
            partial(lightfm, **movies, **LIGHTFM),
            new_movies(ratings),
        ),
        (
            "BPR",
            partial(ours, "BPR"),
            "Cornac BPR",
            partial(cornac, **CORNAC),
            next(official_folds(ratings)),
        ),
        (
            "BPR, 40 epochs",  # still ahead of Cornac's best on validation data
            partial(ours, "BPR", n_epochs=40),
            "Cornac BPR",
            partial(cornac, **CORNAC),
            next(official_folds(ratings)),
        ),
        (
            "SASRec",
            partial(ours, "SASRec"),
            "RecTools SASRec",
            partial(rectools, **RECTOOLS),
            next_item(ratings),
        ),
    ]


def tune() -> None:
    from helpers import load_movielens, official_folds, split_random

    data = load_movielens()
    u1, _ = next(official_folds(data.ratings))
    trials: list[tuple[str, Any, Split, dict[str, list[Any]]]] = [
        (
            "lightfm",
            partial(lightfm, movies=data.movies),
            new_movies(new_movies(u1)[0], 1),
            {"words": [False, True], "epochs": [2, 5, 10, 30], "k": [8, 16, 32]},
        ),
        (
            "cornac",
            cornac,
            split_random(u1, seed=5),
            {
                "least": [1, 3, 4],
                "max_iter": [50, 100, 200],
                "learning_rate": [0.02, 0.05],
                "lambda_reg": [0.01],
            },
        ),
        (
            "rectools",
            rectools,
            next_item(next_item(data.ratings)[0]),
            {"session_max_len": [50, 100], "epochs": [10, 15, 20], "lr": [0.01]},
        ),
    ]
    for name, peer, (train, held), grid in trials:
        rows = []
        for values in product(*grid.values()):
            run = timed(
                partial(peer, **(settings := dict(zip(grid, values, strict=True)))), train, held
            )
            rows.append(settings | {"seconds": run.seconds, "ndcg": accuracy(run.result, held)})
        report(pd.DataFrame(rows), f"tuning_{name}")


if __name__ == "__main__":
    tune()

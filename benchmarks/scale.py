"""Time and memory on large and on very sparse generated ratings: `python -m benchmarks.scale`."""

import sys
import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.generate import described, generate
from benchmarks.measure import fresh_process, report

RATING = ["Baseline", "UserKNN", "ItemKNN", "BiasedSVD", "FunkSVD", "ALS", "BayesianMF"]
NEW = ["ContentBased", "TimeAware", "BPR", "TwoTower", "SASRec"]
RANKING = ["Popularity", "PureSVD", "EASE", "ImplicitALS"]
# Users, items and ratings; the models; and whether each then recommends for every user.
SIZES = {
    "1m": ((6_000, 3_700, 1_000_000), RATING + RANKING + NEW, True),
    "10m": ((70_000, 10_000, 10_000_000), [], False),
    "32m": ((200_000, 85_000, 32_000_000), RATING + RANKING + NEW, False),
    "sparse": ((50_000, 30_000, 100_000), RATING, False),
}


def read(path: Path) -> int:
    from helpers import read_ratings

    return len(read_ratings(path))


def use(name: str, train: pd.DataFrame, test: pd.DataFrame, recommend: bool) -> float:
    import helpers

    tables = {"items": described(train["item"].unique())} if name == "ContentBased" else {}
    try:
        model = getattr(helpers, name)().fit(train, **tables)
    except (MemoryError, ValueError) as refusal:
        print(refusal)
        return float("nan")
    if recommend:
        model.recommend(train["user"].unique())
    return (
        helpers.rmse(test["rating"], model.predict(test))
        if hasattr(model, "predict")
        else float("nan")
    )


def main(sizes: list[str]) -> None:
    from helpers import split_random

    for size in sizes:
        (users, items, count), names, recommend = SIZES[size]
        # A tenth more is generated to test on, so that the training set has the full size.
        train, test = split_random(generate(users, items, count * 11 // 10, seed=2), 1 / 11)
        named = train.assign(
            user=train["user"].astype("category").cat.rename_categories("u{}".format)
        )
        runs = {}
        for label, table in {"read_ratings": train, "read_ratings, text user ids": named}.items():
            with tempfile.TemporaryDirectory() as folder, fresh_process() as run:
                table.to_csv(path := Path(folder, "ratings.csv"), index=False)
                runs[label] = run(read, path)._replace(result=float("nan"))
        for name in names:
            with fresh_process() as run:
                runs[name] = run(use, name, train, test, recommend)
        report(
            pd.DataFrame(runs.values(), runs).rename(columns={"result": "rmse"}), f"scale_{size}"
        )


if __name__ == "__main__":
    main(sys.argv[1:] or list(SIZES))

"""A kNN score, laid out term by term."""

from typing import Any

import numpy as np
import pandas as pd

from helpers.compute.neighbours import nearest_weights
from helpers.data.matrix import row_entries
from helpers.data.queries import Queries


def neighbour_terms(model: Any, row: int, column: int) -> pd.DataFrame:
    """The centre in row 0, and then the neighbours, the largest contribution first."""
    data, items = model.data_, np.array([[column]])
    near = model.candidates(query := Queries(data, np.array([row])), items)
    others, deviations = row_entries(near.D, near.d_rows.item())
    w = nearest_weights(near, model.n_neighbors)
    ids, ratings = (
        (data.users, data.R[:, [column]]) if model.kind == "user" else (data.items, query.R)
    )
    terms = {
        "term": "neighbour",
        model.kind: ids[others].astype(object),
        "rating": ratings.data,
        "deviation": deviations,
        "weight": w,
        "contribution": w * deviations / max(np.abs(w).sum() + model.damping, 1e-30),
    }
    table = pd.DataFrame(terms)[w != 0]
    table = table.sort_values("contribution", key=abs, ascending=False, kind="stable")
    table = table.set_axis(range(1, len(table) + 1)).reindex(range(len(table) + 1))
    table.loc[0, ["term", "contribution"]] = model.center, model.centres(query, items).item()
    return table

"""Find the K nearest, and hand kNN's formula its weights, a block at a time."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from helpers.compute.compiling import compiled, unpacked
from helpers.compute.corated import PairTable
from helpers.compute.threads import in_blocks


@compiled
def least_of_nearest(w: np.ndarray, count: int, k: int) -> float:
    """A positive bar that only the k largest of w[:count], and ties, reach. k=0 lets all pass."""
    number = w.dtype.type  # no weight is much above 1
    bar, too_high, trial = number(1e-30 if k else -2), number(2), number(1e-30)
    while 0 < k < count and bar <= trial < too_high * number(1 - 1e-6):
        reach = np.int32(0)
        for at in range(count):
            reach = np.int32(reach + np.int32(w[at] >= trial))
        bar, too_high = (trial, too_high) if reach >= k else (bar, trial)
        if reach == k:
            break
        trial = np.sqrt(max(bar, too_high * number(1e-3)) * too_high)
    return bar


class Candidates(NamedTuple):
    """For each score, a row of the weights W and one of the deviations D. The two broadcast."""

    W: PairTable
    w_rows: np.ndarray
    D: csr_array
    d_rows: np.ndarray
    newcomers: csr_array | None = (
        None  # if given, `w_rows` counts these, which are not in the table
    )


def _weigher(near: Candidates) -> tuple[Callable[[np.ndarray], np.ndarray], Candidates]:
    """A function from rows to their weights, among no more candidates than are needed."""
    table, rows, D, columns, newcomers = near
    if newcomers is not None:
        return lambda rows: table.against(newcomers[rows]), near
    look_up: Callable[[np.ndarray], np.ndarray]
    among, look_up = np.arange(table.size), table.rows
    if columns.size < rows.size:  # a few people's lists, for which only their own items matter
        D, columns = D[columns.ravel()], np.arange(columns.size).reshape(columns.shape)
        used, places = np.unique(D.indices, return_inverse=True)
        if 2 * len(used) < table.size:
            among, look_up = used, table.rows_among(used)
            D = csr_array((D.data, places, D.indptr), (D.shape[0], len(used)))

    def weigh(rows: np.ndarray) -> np.ndarray:
        W, own = look_up(rows), np.searchsorted(among, rows).clip(max=len(among) - 1)
        W[np.arange(len(rows)), own] *= among[own] != rows  # nobody is their own neighbour
        return W

    return weigh, near._replace(D=D, d_rows=columns)


def block_by_block(near: Candidates, votes: Callable[..., np.ndarray]) -> np.ndarray:
    """`votes` for every score, grouped so that each row of weights is fetched once."""
    weigh, (_, rows, D, columns, _) = _weigher(near)
    shape, (starts, raters, d) = np.broadcast_shapes(rows.shape, columns.shape), unpacked(D)
    entries = starts, raters, d.astype(near.W.X.dtype, copy=False)
    lines, distinct = pd.factorize(rows.ravel())
    lines = np.broadcast_to(lines.reshape(rows.shape), shape).ravel()
    columns = np.broadcast_to(columns, shape).ravel().astype(np.uint32)
    order = np.argsort(lines.astype(np.min_scalar_type(len(distinct))), kind="stable")
    edges, result = np.append(0, np.bincount(lines).cumsum()), np.empty(len(lines))

    def add_up(block: slice) -> None:
        some = order[edges[block.start] : edges[block.stop]]
        W, w_rows = np.ascontiguousarray(weigh(distinct[block])), lines[some] - block.start
        result[some] = votes(W, w_rows.astype(np.uint32), entries, columns[some])

    in_blocks(add_up, len(distinct), D.shape[1], cells=2**20)
    return result.reshape(shape)


def nearest_weights(near: Candidates, k: int | None) -> np.ndarray:
    """For a single score: each candidate's weight, or 0 if it is not among the nearest."""
    weigh, (_, rows, D, columns, _) = _weigher(near)
    w = weigh(rows.ravel())[0, D[columns.ravel()].indices]
    return np.where(w >= least_of_nearest(w, len(w), int(k or 0)), w, 0).astype(float)

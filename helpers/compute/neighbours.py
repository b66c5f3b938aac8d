"""Find the K nearest, and hand kNN's formula its weights, a block at a time."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from helpers.compute.compiling import compiled, unpacked
from helpers.compute.corated import PairTable
from helpers.compute.threads import in_blocks


@compiled
def least_of_nearest(w: np.ndarray, k: int) -> float:
    """A positive bar that only the k largest weights, and ties, reach. k=0 lets all pass."""
    number = w.dtype.type  # no weight is much above 1
    bar, too_high, trial = number(1e-30 if k else -2), number(2), number(1e-30)
    while 0 < k < len(w) and bar <= trial < too_high * number(1 - 1e-6):
        reach = np.int32(0)
        for at in range(len(w)):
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


def block_by_block(
    near: Candidates, votes: Callable[..., np.ndarray], *settings: float
) -> np.ndarray:
    """`votes` for every score, grouped so that each row of weights is fetched once."""
    weigh, (_, rows, D, columns, _) = _weigher(near)
    shape, (starts, raters, d) = np.broadcast_shapes(rows.shape, columns.shape), unpacked(D)
    entries = starts, raters, d.astype(near.W.X.dtype, copy=False)
    # Lay the scores out as a table in which each line needs one row of W, and sort the lines by it.
    turned = len(rows) < shape[0] or rows.shape[1] > 1
    columns = np.broadcast_to(columns.astype(np.uint32), shape)
    columns, rows = columns.T if turned else columns, rows.ravel()
    order = np.argsort(rows.astype(np.min_scalar_type(rows.max(initial=0))), kind="stable")
    edges = np.flatnonzero(np.diff(rows[order], prepend=-1, append=-1))
    result = np.empty(columns.shape)

    def add_up(block: slice) -> None:
        bounds = edges[block.start : block.stop + 1]
        lines, W = order[bounds[0] : bounds[-1]], weigh(rows[order[bounds[:-1]]])
        w_rows = np.arange(len(W), dtype=np.uint32).repeat(np.diff(bounds) * columns.shape[1])
        moves = votes(np.ascontiguousarray(W), w_rows, entries, columns[lines].ravel(), *settings)
        result[lines] = moves.reshape(len(lines), -1)

    in_blocks(add_up, len(edges) - 1, D.shape[1], cells=2**20)
    return result.T if turned else result


def nearest_weights(near: Candidates, k: int | None) -> np.ndarray:
    """For a single score: each candidate's weight, or 0 if it is not among the nearest."""
    weigh, (_, rows, D, columns, _) = _weigher(near)
    w = weigh(rows.ravel())[0, D[columns.ravel()].indices]
    return np.where(w >= least_of_nearest(w, int(k or 0)), w, 0).astype(float)

"""Turn a Python loop into machine code."""

import functools
from collections.abc import Callable
from contextlib import suppress
from types import FunctionType
from typing import Any, TypeVar

import numpy as np
from scipy.sparse import csr_array

T = TypeVar("T")

Sparse = tuple[np.ndarray, np.ndarray, np.ndarray]  # where each row starts, columns, values


def compiled(function: Callable[..., T]) -> Callable[..., T]:
    """Compile a loop with Numba when it is first called, so that importing it costs nothing."""

    @functools.cache
    def build() -> Callable[..., T]:
        import numba

        # Sums may be reordered, for speed; NaN and infinity keep their meaning.
        jit = numba.njit(nogil=True, fastmath={"reassoc", "contract"}, error_model="numpy")
        names = function.__globals__  # a compiled function may call another
        used: dict[str, Any] = {name: names.get(name) for name in function.__code__.co_names}
        called = {name: x.build() for name, x in used.items() if hasattr(x, "build")}
        machine_code = jit(FunctionType(function.__code__, names | called))
        with suppress(RuntimeError):  # no writable cache folder: compile once per process
            machine_code.enable_caching()
        return machine_code

    call = functools.wraps(function)(lambda *arguments: build()(*arguments))
    vars(call)["build"] = build
    return call


def unpacked(X: csr_array) -> Sparse:
    """X for a compiled loop. Unsigned positions are faster: they cannot count from the end."""
    columns = X.indices.astype(np.int32, copy=False).view(np.uint32)
    return X.indptr.astype(np.uint32), columns, X.data

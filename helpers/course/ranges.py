"""Results that differ a little from one processor to the next, as a trained network's do."""

import os


def expect(name: str, value: float, low: float, high: float) -> None:
    """Print your own value beside its range. A run whose outputs are stored prints the range."""
    if os.environ.get("RECSYS_QUIET") and low <= value <= high:
        print(f"{name}: between {low} and {high}")
    else:
        print(f"{name}: {value:.3f} (we expect between {low} and {high})")

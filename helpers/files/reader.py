"""Read a file of ratings, or of titles, as people really save it."""

import csv
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from os import PathLike
from pathlib import Path
from reprlib import repr as brief
from typing import Any, Literal

import pandas as pd

from helpers.data.frames import without_repeats
from helpers.files.cells import QUOTED, Table
from helpers.files.layout import find_grid, find_ratings, find_titles
from helpers.files.names import NOT_ITEMS, is_named
from helpers.files.text import texts_of
from helpers.files.values import ids, ratings, times

TOO_WIDE = "the row has more fields than the table. Name each column, and quote a value like 3,5."


def read_ratings(
    path: str | PathLike[str],
    *,
    user: str | int | None = None,
    item: str | int | None = None,
    rating: str | int | None = None,
    timestamp: str | int | bool | None = None,
    sep: str | None = None,
    header: bool | None = None,
    decimal: str | None = None,
    dayfirst: bool | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    wide: bool | Literal["items"] = False,
    drop_bad_rows: bool = False,
) -> pd.DataFrame:
    """Read a file into `user`, `item` and, if it has them, `rating` and `timestamp`.

    An ordinary file needs no options. Where a file is ambiguous, the error names the one to set.

    Args:
        path: Text, `.gz`, `.xlsx`, Parquet or JSON lines, with one rating or event to a row.
        user, item, rating, timestamp: Each one's column, by name or by position counted from 0.
            `rating=False` reads a log, and `timestamp=False` reads no times.
        sep: The text between fields.
        header: Whether a row names the columns.
        decimal: The decimal mark, `"."` or `","`.
        dayfirst: Whether 01/02/2024 is in February.
        encoding: Needed for anything but UTF-8, UTF-16 and Windows-1252.
        sheet: The sheet of a workbook, if several hold ratings.
        wide: `True` for a grid with a column for each item; `"items"` for a row for each item.
        drop_bad_rows: Leave out rows that cannot be read, with a warning.
    """
    if decimal not in (None, ".", ",") or wide not in (False, True, "items"):
        raise ValueError("decimal must be '.' or ',', and wide must be True, False or 'items'.")
    side = "item" if wide == "items" else "user"
    layout = partial(find_grid, side) if wide else find_ratings
    chosen = {"user": user, "item": item, "rating": rating, "timestamp": timestamp}
    numbers, moments = partial(ratings, decimal=decimal), partial(times, dayfirst=dayfirst)
    parsers = {"user": ids, "item": ids, "rating": numbers, "timestamp": moments}
    with _opened(path, encoding, sheet, partial(layout, sep, header), chosen) as table:
        cells = _melted(table, side) if wide else table.cells()
        found = _parsed(table, cells, parsers, drop_bad_rows)
    if table.dropped:
        note = f"Dropped {len(table.dropped):,} bad {'cell' if wide else 'row'}(s), first on"
        warnings.warn(f"{note} line(s) {table.lines(table.dropped)}.", stacklevel=2)
    return _as_text(without_repeats(found) if "rating" in found else found).reset_index(drop=True)


def read_titles(
    path: str | PathLike[str],
    *,
    item: str | int | None = None,
    title: str | int | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> pd.DataFrame:
    """Read a `title` for each item, for `with_titles`, from a file that `read_ratings` could open.

    It takes the columns that a header names, such as `ISBN` and `Book-Title`, or else the first
    two. `item` and `title` choose others. The options work as in `read_ratings`.
    """
    with _opened(path, encoding, sheet, find_titles, {"item": item, "title": title}) as table:
        found = _parsed(table, table.cells(), {"item": ids, "title": lambda texts: (texts, {})})
        found = _as_text(found[found["title"] != ""]).drop_duplicates()
        table.without(found, found["item"].duplicated(), "the item already has a different title.")
    return found.set_index("item")


def _as_text(table: pd.DataFrame) -> pd.DataFrame:
    return table.astype(dict.fromkeys(table.select_dtypes(exclude="number"), str))


@contextmanager
def _opened(
    path: Any, encoding: str | None, sheet: str | None, layout: Callable, options: dict
) -> Iterator[Table]:
    """The file's table, or that of its one sheet with any. Errors will name the file."""
    chosen = {role: x for role, x in options.items() if x is not None and x is not True}
    try:
        texts, tables = texts_of(Path(path).expanduser(), encoding, sheet), []
        for text in texts.values():
            with suppress(*[LookupError] if len(texts) > 1 else []):  # a sheet of notes
                tables.append(layout(text, chosen))
        if len(tables) != 1:
            raise ValueError(f"choose one of the sheets {list(texts)} with sheet=.")
        yield tables[0]
    except (ValueError, LookupError, csv.Error) as error:
        raise ValueError(f"{path}: {error}") from None


def _parsed(table: Table, cells: pd.DataFrame, parsers: dict, drop: Any = None) -> pd.DataFrame:
    """The values in each role's column, or an error that names the line at fault."""
    if cells.empty:
        raise ValueError("there are no rows below the header.")
    cells, columns = table.without(cells, cells["spare"].notna(), TOO_WIDE, drop), {}
    present = [x for x in parsers if x in cells and (x != "timestamp" or cells[x].notna().any())]
    for role in present:
        rows, texts = slice(None), cells[role].reset_index(drop=True)
        if role != "timestamp":  # the others repeat, so each distinct text is parsed once
            rows, distinct = pd.factorize(texts, use_na_sentinel=False)
            texts = pd.Series(distinct, name=role, dtype="string").fillna("").str.strip()
            texts = texts.str.replace(QUOTED, r"\1", regex=True) if table.stray else texts
        values, faults = parsers[role](texts)
        for fault, bad in faults.items():
            if bad.any():
                text = texts[bad].astype("string").fillna("").iloc[0][:60]
                said = f"the {role} {text!r} {fault}" if text else f"the {role} is empty."
                said += " To ignore the column, pass timestamp=False." * (role == "timestamp")
                rest = table.without(cells, bad.to_numpy(bool)[rows], said, drop)
                return _parsed(table, rest, parsers, drop)
        columns[role] = values.array[rows]
    return pd.DataFrame(columns, cells.index, copy=False)


def _melted(table: Table, side: str) -> pd.DataFrame:
    """A row for each filled cell of a grid. Unnamed rows and columns are numbered from 1."""
    cells, names = table.cells(others=True), table.names
    places = [at for at in range(len(names)) if at in cells]
    labels = {at: names[at] if any(names) else str(n) for n, at in enumerate(places, 1)}
    grid, other = cells[places].dropna(axis=1, how="all"), "item" if side == "user" else "user"
    numeric = {at for at in grid if grid[at].cat.categories.str.match(r"[-+−.,]?\d").any()}
    if left := {x: labels[x] for x in grid if x not in numeric or is_named(labels[x], NOT_ITEMS)}:
        warnings.warn(f"Left out columns with no ratings: {brief([*left.values()])}.", stacklevel=3)
    values = grid.drop(columns=list(left)).astype(object).stack().dropna().reset_index(level=1)
    rows = cells.drop(columns=places).assign(**{side: cells.get(side, range(1, len(cells) + 1))})
    return rows.loc[values.index].assign(**{other: values.level_1.map(labels)}, rating=values[0])

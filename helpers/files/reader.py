"""Read a file of ratings, or of titles, as people really save it."""

import csv
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from os import PathLike
from pathlib import Path
from reprlib import repr as brief
from typing import Any, Literal

import pandas as pd

from helpers.data.frames import without_repeats
from helpers.files.cells import Table
from helpers.files.layout import NoTableError, grid_layout, ratings_layout, titles_layout
from helpers.files.text import texts_of
from helpers.files.values import CellError, converted, ids, ratings, times, unquoted

TOO_WIDE = "the row has more fields than the table. Put quotes round a value such as 3,5."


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
        user: The column of user ids: its name, or its position counted from 0.
        item: The column of item ids, likewise.
        rating: The column of ratings, likewise; `False` reads a log.
        timestamp: The column of times, likewise; `False` reads none.
        sep: The text between fields.
        header: Whether a row names the columns.
        decimal: The decimal mark, `"."` or `","`.
        dayfirst: Whether 01/02/2024 is in February.
        encoding: Needed for anything but UTF-8, UTF-16 and Windows-1252.
        sheet: The sheet of a workbook, if several hold ratings.
        wide: `True` for a grid with a row for each user and a column for each item; `"items"`
            for one with a row for each item.
        drop_bad_rows: Leave out rows that cannot be read, with a warning.
    """
    if decimal not in (None, ".", ",") or wide not in (False, True, "items"):
        raise ValueError("decimal must be '.' or ',', and wide must be True, False or 'items'.")
    chosen = _given(user=user, item=item, rating=rating, timestamp=timestamp)
    side = wide and ("item" if wide == "items" else "user")
    find = partial(grid_layout, side=side) if side else ratings_layout

    def parse(cells: pd.DataFrame, quotes_left: bool) -> pd.DataFrame:
        table = {role: converted(cells[role], ids, quotes_left) for role in ("user", "item")}
        if "rating" in cells:
            table["rating"] = converted(cells["rating"], ratings, decimal)
        if "timestamp" in cells and (when := cells["timestamp"]).notna().any():
            if "clock" in cells:
                when = when.astype("string").str.cat(cells["clock"].astype("string"), sep=" ")
            plain = when.dtype.kind == "i" and when.notna().all()
            table["timestamp"] = when.astype("int64") if plain else converted(when, times, dayfirst)
        return pd.DataFrame(table, copy=False)

    layout = partial(find, sep=sep, header=header, chosen=chosen)
    table = _read(path, encoding, sheet, layout, parse, side, drop_bad_rows)
    return _as_text(without_repeats(table) if "rating" in table else table).reset_index(drop=True)


def read_titles(
    path: str | PathLike[str],
    *,
    item: str | int | None = None,
    title: str | int | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> pd.DataFrame:
    """Read a `title` for each item, for `with_titles`, from a file that `read_ratings` could open.

    Each row holds an item's id and then its title, unless a header with usual names, such as
    `ISBN` and `Book-Title`, says otherwise. `item` and `title` give the columns by name or
    position. `encoding` and `sheet` are as in `read_ratings`.
    """

    def parse(cells: pd.DataFrame, quotes_left: bool) -> pd.DataFrame:
        table = cells[["title"]].assign(item=converted(cells["item"], ids, quotes_left))
        table = _as_text(table.dropna()).astype({"title": str}).drop_duplicates()
        if len(again := table.index[table["item"].duplicated()]):
            raise CellError("the item already has a different title.", cells.index.isin(again))
        titles = unquoted(table["title"].str.strip(), quotes_left)
        return table.assign(title=titles).set_index("item")

    layout = partial(titles_layout, chosen=_given(item=item, title=title))
    return _read(path, encoding, sheet, layout, parse)


def _as_text(table: pd.DataFrame) -> pd.DataFrame:
    return table.astype({n: table[n].cat.categories.dtype for n in table.select_dtypes("category")})


def _given(**options: Any) -> dict[str, Any]:
    return {role: x for role, x in options.items() if x is not None and x is not True}


def _read(
    path: str | PathLike[str],
    encoding: str | None,
    sheet: str | None,
    find: Callable[[bytes], Table],
    *parsing: Any,
) -> pd.DataFrame:
    """The file's table, or that of the one sheet in which `find` sees any."""
    try:
        texts, found = texts_of(Path(path).expanduser(), encoding, sheet), []
        for text in texts.values():
            with suppress(*[NoTableError] * (len(texts) > 1)):  # a sheet of notes
                found.append(find(text))
        if len(found) != 1:
            raise ValueError(f"choose one of the sheets {list(texts)} with sheet=.")
        return _parsed(found[0], *parsing)
    except (ValueError, LookupError, csv.Error) as error:
        raise ValueError(f"{path}: {error}") from None


def _parsed(table: Table, parse: Any, side: Any = None, drop: bool | None = None) -> pd.DataFrame:
    """What `parse` makes of the cells, or an error that names the line at fault."""
    cells = table.cells(others=bool(side))
    if (cells := _melted(cells, table.names, side) if side else cells).empty:
        raise ValueError("there are no rows below the header.")
    dropped: list[int] = []
    while True:
        try:
            if (spills := cells["spare"].notna()).any():
                raise CellError(TOO_WIDE, spills)
            parsed = parse(cells, bool(table.stray))
            break
        except CellError as error:
            bad = cells.index[error.bad].tolist()
            droppable = error.droppable and drop is not None and len(bad) < len(cells)
            if not (drop and droppable):
                advice = " To leave such rows out, pass drop_bad_rows=True." * droppable
                if table.stray:
                    advice += f" Line {table.skipped + table.stray} has a stray quote."
                raise ValueError(f"line {table.lines(bad[:1])}: {error}{advice}") from None
            dropped, cells = sorted(dropped + bad), cells[~error.bad]
    if dropped:
        note = f"Dropped {len(dropped):,} bad row(s), first on line(s) {table.lines(dropped[:5])}."
        warnings.warn(note, stacklevel=4)
    return parsed


def _melted(cells: pd.DataFrame, names: list[str], side: str) -> pd.DataFrame:
    """A row for each filled cell of a grid. Unnamed rows and columns are numbered from 1."""
    places = [at for at in range(len(names)) if at in cells]
    labels = {at: names[at] if any(names) else str(n) for n, at in enumerate(places, 1)}
    values = cells[places].astype("string").stack().dropna()
    numeric = values.str.match(r"[-+−.,]?\d").groupby(level=1).any()
    if words := numeric.index[~numeric].tolist():
        note = f"Left out columns with no numbers: {brief([labels[at] for at in words])}."
        warnings.warn(note, stacklevel=5)
    values = values.drop(words, level=1)
    rows = cells.drop(columns=places).assign(**{side: cells.get(side, range(1, len(cells) + 1))})
    other = {"item" if side == "user" else "user": values.index.get_level_values(1).map(labels)}
    return rows.loc[values.index.get_level_values(0)].assign(**other, rating=values.array)

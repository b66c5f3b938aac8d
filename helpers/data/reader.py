"""Read a file of ratings, or of titles, as people really save it."""

import csv
import gzip
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from os import PathLike
from pathlib import Path
from zipfile import BadZipFile

import pandas as pd

from helpers.data.cells import read_cells
from helpers.data.frames import without_repeats
from helpers.data.layout import Layout, NoTableError, find_layout, find_title_layout, records
from helpers.data.values import CellError, parse_ids, parse_ratings, parse_times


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
) -> pd.DataFrame:
    """Read a text, `.gz` or `.xlsx` file into `user`, `item`, `rating` and maybe `timestamp`.

    An ordinary file needs no options. Where a file is ambiguous, the error names the one to set.

    Args:
        path: The file, with one rating to a row.
        user: The column of user ids: its name, or its position counted from 0.
        item: The column of item ids, likewise.
        rating: The column of ratings, likewise.
        timestamp: The column of times, likewise; `False` reads none.
        sep: The text between fields.
        header: Whether a row names the columns.
        decimal: The decimal mark, `"."` or `","`.
        dayfirst: Whether 01/02/2024 is in February.
        encoding: Needed for anything but UTF-8, UTF-16 and Windows-1252.
        sheet: The sheet of a workbook, if several hold ratings.
    """
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', not {decimal!r}.")
    path = Path(path).expanduser()
    roles = {"user": user, "item": item, "rating": rating, "timestamp": timestamp}
    chosen = {
        role: choice for role, choice in roles.items() if choice is not None and choice is not True
    }
    with _naming_the_file(path):
        find = partial(find_layout, sep=sep, header=header, chosen=chosen)
        text, layout = _table(path, encoding, sheet, find)
        return parse_table(text, layout, decimal=decimal, dayfirst=dayfirst)


def read_titles(
    path: str | PathLike[str], *, encoding: str | None = None, sheet: str | None = None
) -> pd.DataFrame:
    """Read a `title` for each item, for `with_titles`, from a file that `read_ratings` could open.

    Each row holds an item's id and then its title, unless a header with usual names, such as
    `ISBN` and `Book-Title`, says otherwise. `encoding` and `sheet` are as in `read_ratings`.
    """
    path = Path(path).expanduser()
    with _naming_the_file(path):
        text, layout = _table(path, encoding, sheet, find_title_layout)
        with _naming_the_line(text, layout):
            cells = read_cells(text, layout)
            titles = pd.DataFrame({"item": parse_ids(cells["item"]), "title": cells["title"]})
            titles = titles.dropna().astype({"title": str}).drop_duplicates()
            if (again := titles["item"].duplicated()).any():
                raise CellError(again.idxmax(), "the item already has a different title.")
    return titles.set_index("item")


@contextmanager
def _naming_the_file(path: Path) -> Iterator[None]:
    try:
        yield
    except (gzip.BadGzipFile, zlib.error, EOFError, BadZipFile) as error:
        raise ValueError(
            f"{path}: the file is damaged, or not a {path.suffix} ({error})."
        ) from None
    except (ValueError, LookupError, csv.Error) as error:
        raise ValueError(f"{path}: {error}") from None


@contextmanager
def _naming_the_line(text: bytes, layout: Layout) -> Iterator[None]:
    try:
        yield
    except CellError as error:
        line, _ = records(text, layout.separator, layout.skip + error.record + 1)[-1]
        raise ValueError(f"line {line}: {error}") from None


def _table(
    path: Path, encoding: str | None, sheet: str | None, find: Callable[[bytes], Layout]
) -> tuple[bytes, Layout]:
    """The text and layout of the file, or of the one sheet in which `find` sees a table."""
    texts = _sheets(path, sheet) if path.suffix.lower() == ".xlsx" else {"": _text(path, encoding)}
    tables = []
    for text in texts.values():
        with suppress(*([NoTableError] if len(texts) > 1 else [])):  # a sheet of notes
            tables.append((text, find(text)))
    if len(tables) != 1:
        raise ValueError(f"choose one of the sheets {list(texts)} with sheet=.")
    return tables[0]


def _text(path: Path, encoding: str | None) -> bytes:
    """The file's text, in UTF-8."""
    from charset_normalizer import from_bytes

    if path.suffix.lower() in (".xls", ".ods", ".numbers", ".zip"):
        raise ValueError(f"cannot read {path.suffix} files. Save the table as .csv or .xlsx.")
    raw = gzip.decompress(path.read_bytes()) if path.suffix.lower() == ".gz" else path.read_bytes()
    if encoding:
        return raw.decode(encoding).removeprefix("\ufeff").encode()
    matches = from_bytes(raw, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=10)
    # UTF-8 wins wherever it fits: the library's own ranking can prefer IÃ±igo to Iñigo.
    match = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
    if match is None:
        raise ValueError("this is not UTF-8, UTF-16 or Windows-1252 text. Give its encoding=.")
    return str(match).encode()


def _sheets(path: Path, sheet: str | None) -> dict[str, bytes]:
    """The workbook's sheets as tab-separated text, to be read like any other file."""
    sheets = pd.read_excel(
        path,
        [sheet] if sheet else None,
        header=None,
        dtype=object,
        na_filter=False,
        engine="openpyxl",
    )
    return {n: t.to_csv(sep="\t", header=False, index=False).encode() for n, t in sheets.items()}


def parse_table(
    text: bytes, layout: Layout, *, decimal: str | None = None, dayfirst: bool | None = None
) -> pd.DataFrame:
    """The ratings in UTF-8 `text`, whose layout is known."""
    with _naming_the_line(text, layout):
        cells = read_cells(text, layout, decimal)
        ids = {role: parse_ids(cells[role]) for role in ("user", "item")}
        ratings = pd.DataFrame(ids, copy=False)
        ratings["rating"] = parse_ratings(cells["rating"], decimal)
        if "timestamp" in cells and cells["timestamp"].notna().any():
            ratings["timestamp"] = parse_times(cells["timestamp"], dayfirst)
    return without_repeats(ratings).reset_index(drop=True)

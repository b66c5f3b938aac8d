"""Find the separator, the header and the meaning of the columns, from a file's first lines."""

import csv
import io
import re
from dataclasses import dataclass
from itertools import islice

SEPARATORS = ("\t", "::", ";", "|", ",", " ")
NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")
SAMPLE = 65_536  # bytes in which the header and the first rows are sought
REQUIRED = ("user", "item", "rating")

_PEOPLE = "user customer reviewer reader member student person respondent rater visitor profile"
_THINGS = "item movie book product film song track article game anime recipe business joke show"
# For each role, the usual column names, surest first: `movieId` wins over `title`.
NAMES = {
    "user": (
        [f"{word}id" for word in _PEOPLE.split()] + ["uid"],
        _PEOPLE.split(),
        [f"{word}name" for word in _PEOPLE.split()],
    ),
    "item": (
        [f"{word}id" for word in _THINGS.split()] + ["iid", "isbn", "asin", "sku"],
        _THINGS.split(),
        [word + end for word in _THINGS.split() for end in ("name", "title")] + ["title"],
    ),
    "rating": (
        [f"{word}rating" for word in ["", "user", "star", *_THINGS.split()]]
        + ["ratings", "score", "stars", "grade", "overall", "reviewscore"],
    ),
    "timestamp": (
        ["timestamp", "datetime", "unixtime", "unixreviewtime", "ts", "ratedat", "createdat"],
        ["date", "ratingdate", "reviewdate", "daterated"],
        ["time"],
    ),
}
ID_NAMES = NAMES["item"][0] + ["id"] + NAMES["item"][1]  # in a file of titles
TITLE_NAMES = NAMES["item"][2] + ["name"]


class NoTableError(ValueError):
    """Nothing in the text looks like the table that was asked for."""


@dataclass(frozen=True)
class Layout:
    separator: str
    skip: int  # records above the first row of data
    width: int  # fields that the header, or the first row, fills
    columns: dict[str, int]  # role -> position


def one_character(text: bytes, separator: str) -> tuple[bytes, str]:
    """Swap a longer separator for a control character: the fast parsers take one character."""
    if len(separator.encode()) == 1:
        return text, separator
    return text.replace(separator.encode(), b"\x1f"), "\x1f"


def records(text: bytes, separator: str, count: int) -> list[tuple[int, list[str]]]:
    """The first `count` records, each as the line on which it starts and its fields."""
    text, separator = one_character(text, separator)
    lines = io.TextIOWrapper(io.BytesIO(text), encoding="utf-8", errors="replace", newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    found, line = [], 1
    for fields in islice(reader, count):
        fields = [field.strip() for field in fields]
        while fields and not fields[-1]:
            fields.pop()
        found.append((line, fields))
        line = reader.line_num + 1
    return found


def _first_rows(text: bytes, separator: str) -> list[list[str]]:
    return [fields for _, fields in records(text[:SAMPLE], separator, 50)]


def _plain(name: str) -> str:
    """`User-ID`, `user_id:token` and `Rating (1-5)` as `userid`, `userid` and `rating`."""
    return re.sub(r"[:(\[].*|[\W_]", "", name.casefold())


def _matches(fields: list[str], chosen: dict[str, str | int | bool]) -> dict[str, list[int]]:
    """For each role, the positions in a would-be header that could play it."""
    found = {}
    for role, tiers in NAMES.items():
        if isinstance(name := chosen.get(role), str):
            options = [
                [at for at, field in enumerate(fields) if field.casefold() == name.casefold()]
            ]
        else:
            options = [[at for at, f in enumerate(fields) if _plain(f) in tier] for tier in tiers]
        found[role] = next((positions for positions in options if positions), [])
    return found


def _header_row(rows: list[list[str]], chosen: dict[str, str | int | bool]) -> int | None:
    """The row above the ratings that names the most columns, if any names two."""
    best, most = None, 1
    for at, fields in enumerate(rows):
        named = sum(bool(places) for role, places in _matches(fields, chosen).items())
        if named > most and not any(NUMBER.fullmatch(field) for field in fields[2:3]):
            best, most = at, named
        if most >= len(REQUIRED):
            break
    return best


def _columns(header: list[str] | None, width: int, chosen: dict[str, str | int | bool]) -> dict:
    """The position of each role, from the options, the header's names or the usual order."""
    by_order = {role: [at] if at < width else [] for at, role in enumerate(NAMES)}
    found = by_order if header is None else _matches(header, chosen)
    given = {role: choice for role, choice in chosen.items() if type(choice) is int}
    for role, choice in chosen.items():
        if choice is False:
            del found[role]
        elif role in given and choice in range(width):
            found[role] = [given[role]]
        elif header is None or role in given or not found[role]:
            raise ValueError(f"there is no column {choice!r} for {role}=; found {header or width}.")
    taken = {at for role in chosen if role in found for at in found[role]}
    found = {r: [at for at in p if r in chosen or at not in taken] for r, p in found.items()}
    spare = [at for at in range(width) if not any(at in places for places in found.values())]
    lacking = [role for role in ("user", "item") if not found[role]]
    if header and len(lacking) == 1 and len(spare) == 1 and header[spare[0]]:
        found[lacking[0]] = spare  # one id without a usual name, and one column left for it
    for role, places in found.items():
        if len(places) > 1 or (not places and role in REQUIRED):
            names = [header[at] for at in places or range(width)] if header else range(width)
            raise ValueError(
                f"cannot tell which column holds the {role}, among {list(names)}. "
                f"Name it with {role}=."
            )
    columns = {role: places[0] for role, places in found.items() if places}
    if len(set(columns.values())) < len(columns):
        raise ValueError(f"the options give one column two roles: {columns}.")
    return columns


def find_layout(
    text: bytes, *, sep: str | None, header: bool | None, chosen: dict[str, str | int | bool]
) -> Layout:
    """Pick the separator under which the first lines look most like ratings, then read them."""
    tables = {s: _first_rows(text, s) for s in ([sep] if sep else SEPARATORS)}
    headers = {s: _header_row(rows, chosen) for s, rows in tables.items()}

    def evidence(separator: str) -> tuple[bool, int, int]:
        rows, at = tables[separator], headers[separator]
        wide = [fields for fields in rows if len(fields) >= 3]
        rated = sum(bool(NUMBER.fullmatch(fields[2])) for fields in wide)
        if at is None:
            return False, rated, len(wide) * (separator != " ")
        return True, separator != " ", len(rows[at])

    separator = max(tables, key=evidence)
    rows, at = tables[separator], None if header is False else headers[separator]
    first = next((at for at, fields in enumerate(rows) if len(fields) >= 3), None)
    if first is None:
        raise NoTableError(
            "found no rows with a user, an item and a rating. If the separator is unusual, "
            "give it with sep=."
        )
    if at is None and header:
        at = first
    if at is not None:
        return Layout(separator, at + 1, len(rows[at]), _columns(rows[at], len(rows[at]), chosen))
    is_grid = (
        _plain(rows[first][0]) in [*_PEOPLE.split(), "userid", "name"] and len(rows[first]) > 3
    )
    if header is None and (is_grid or not any(NUMBER.fullmatch(field) for field in rows[first])):
        raise NoTableError(
            f"line {first + 1} is neither a rating nor a header with usual names: "
            f"{rows[first][:8]}. Name the columns with user=, item= and rating=. If the file has "
            "a column for each item, reshape it to one rating per row, as pandas.melt does."
        )
    return Layout(separator, 0, len(rows[first]), _columns(None, len(rows[first]), chosen))


def find_title_layout(text: bytes) -> Layout:
    """The columns that a header names as id and title, or else the first two."""
    tables = {s: _first_rows(text, s) for s in SEPARATORS if s != " "}
    separator = max(tables, key=lambda s: sum(len(fields) > 1 for fields in tables[s]))
    rows = [(at, fields) for at, fields in enumerate(tables[separator]) if len(fields) > 1]
    if not rows:
        raise NoTableError("found no rows with an item's id and its title.")
    for at, fields in rows:
        names = [_plain(field) for field in fields]
        ids = [names.index(name) for name in ID_NAMES if name in names]
        titles = [names.index(name) for name in TITLE_NAMES if name in names]
        if ids and titles:
            return Layout(separator, at + 1, len(fields), {"item": ids[0], "title": titles[0]})
    at, fields = rows[0]
    return Layout(separator, at, len(fields), {"item": 0, "title": 1})

"""Find the separator, the header and the role of each column, from a file's first rows."""

import re
from reprlib import repr as brief

from helpers.files.cells import Rows, Table, first_rows
from helpers.files.names import IDS, OF_RATINGS, OF_TITLES, USERS, Chosen, is_named, matches, settle

SEPARATORS = ("\t", "::", ";", "|", ",", " ")
NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?").fullmatch
OPINION = r"(?i)[+-]?[\d.,]+|yes|no|true|false|(dis)?liked?|good|bad|[*★☆]+|\d.*(stars?|/\d+)"
TIME, DAY = r"\d{9,}(\.\d+)?|\d+[-/]\d+[-/]\d.*|.+[. ](19|20)\d\d\b.*", r"(?!\d{9})[^:]+"
ROLES = "the position of each of user=, item=, rating= and any timestamp="
GRID = "If the file has a column for each item, pass wide=True."


def _column(rows: Rows, at: int) -> list[str]:
    return [row[at] for row in rows if at < len(row) and row[at]]


def _all(pattern: str, values: list[str]) -> bool:
    return bool(values) and all(re.fullmatch(pattern, value) for value in values)


def _top(text: bytes, sep: str | None, names: dict, chosen: Chosen, least: int) -> tuple:
    """The separator under which the first rows look most like a table; those rows; where the table
    starts; and whether it starts with a header, which names two roles or more."""
    named = {role: name for role, name in chosen.items() if isinstance(name, str)}

    def roles(row: list[str]) -> int:
        places = {tuple(matches(row, names[role], named.get(role))) for role in names} - {()}
        return 0 if any(map(NUMBER, row[2:3])) else min(3, len(places))

    options: list[tuple] = []
    for separator in [sep] if sep else SEPARATORS[: -1 if names is OF_TITLES else None]:
        rows, usual = first_rows(text, separator), separator != " "
        if roles(header := max(rows, key=roles, default=[])) > 1:
            options.append(((1, usual, len(header)), separator, rows, rows.index(header), 1))
        elif wide := [row for row in rows if len(row) >= least]:
            clean = sum(not re.search(r"[\t;|,]\S|::", row[0]) for row in wide)
            numbers = sum(any(map(NUMBER, row[:3])) for row in wide)
            options.append(((0, clean, usual, numbers), separator, rows, rows.index(wide[0]), 0))
    if not options:
        wanted = "ratings. Give sep=, or for a log, rating=False"
        raise LookupError(f"found no rows of {'ids and titles' if names is OF_TITLES else wanted}.")
    return max(options, key=lambda option: option[0])[1:]


def find_ratings(sep: str | None, header: bool | None, text: bytes, chosen: Chosen) -> Table:
    """The columns that a header names, or else user, item, rating and timestamp in that order."""
    order = [role for role in OF_RATINGS if chosen.get(role) is not False]
    separator, rows, at, named = _top(text, sep, OF_RATINGS, chosen, 2 + ("rating" in order))
    top, below = rows[at], rows[at + 1 :]
    if header or (header is None and (named or str in map(type, chosen.values()))):
        return Table(text, separator, at + 1, top, _by_name(top, below, chosen))
    counted = "".join(top) == "".join(map(str, range(sum(map(bool, top)))))  # as pandas writes
    wordy = not any(map(NUMBER, top)) and ("rating" in order or _all(r"\d+", _column(below, 1)))
    grid = len(top) > 3 and matches(top[:1], ["|name|timestamp", *USERS])
    if header is None and (counted or wordy or grid):
        doubt = f"the row {brief(top)} may be a header, but its names are not usual ones."
        raise LookupError(f"{doubt} Give {ROLES}, and header=True or header=False. {GRID}")
    columns = settle((order + [""] * len(top))[: len(top)], OF_RATINGS, chosen)
    if set(order) - {"timestamp", *columns}:
        raise ValueError(f"the options leave a role with no column. Give {ROLES}.")
    if not {"rating", "timestamp"} & set(chosen):
        _check_order(rows[at:], separator)
    return Table(text, separator, 0, [""] * len(top), columns)


def _by_name(header: list[str], rows: Rows, chosen: Chosen) -> dict[str, int]:
    if is_named(header[0], "name") and not matches(header, [IDS, "artist|album", *USERS]):
        chosen = {"user": 0} | chosen  # a person's, unless it is a song's, or an item's with an id
    columns = settle(header, OF_RATINGS, chosen)
    if (role := "item" if "user" in columns else "user") not in columns:
        advice = f"Name it with {role}=. {GRID} For one person's list, chapter 12 has match_titles."
        raise ValueError(f"there is no {role} column among {brief(header)}. {advice}")
    for at in set(range(len(header))) - set(columns.values()):
        name, values = header[at], _column(rows, at)
        if is_named(name, "time") and "timestamp" in columns and _all(r"\d\d?:.*", values):
            columns |= {"clock": at} if _all(DAY, _column(rows, columns["timestamp"])) else {}
        unclaimed = "rating" not in columns | chosen and not is_named(name, ".*(id|year)|")
        if unclaimed and _all(OPINION, values):
            advice = "Name it with rating=, or pass rating=False to read each row as one event."
            raise ValueError(f"the column {brief(name)} may hold the rating. {advice}")
    return columns


def _check_order(rows: Rows, separator: str) -> None:
    """Refuse rows that may not be a user, an item, a rating and a time."""
    width, (second, third, fourth) = len(rows[0]), (_column(rows, at) for at in (1, 2, 3))
    fractions = all(map(NUMBER, second)) and not _all(r"-?\d+(\.0+)?", second)
    if fourth and not _all(TIME, fourth) and (width > 4 or fractions):
        raise ValueError(f"it has {width} columns and no header. {GRID} Or else give {ROLES}.")
    if separator == "," and width == 4 and _all("0|[27]?5", fourth):
        raise ValueError("is 3,5 a rating with a decimal comma? Quote it, or pass timestamp=3.")
    if _all(TIME, third):
        raise ValueError("the third column looks like times. For a log, pass rating=False.")


def find_grid(side: str, sep: str | None, header: bool | None, text: bytes, chosen: dict) -> Table:
    """`side` is what a row stands for. Its column is the one so named, or else the first."""
    tiers = [*OF_RATINGS[side], "(your)?name", "id|email(address)?"]
    names = {side: tiers, "timestamp": OF_RATINGS["timestamp"][:2]}
    separator, rows, _, _ = _top(text, sep, names, chosen, 2)
    width = max(map(len, rows))
    at, top = next((at, row) for at, row in enumerate(rows) if len(row) > max(1, width // 2))
    named = not top[0] or matches(top, tiers) or not all(map(NUMBER, filter(None, top[1:])))
    if header is None and not named and not NUMBER(top[0]):
        raise ValueError(f"is {brief(top)} a header? Pass header=True or header=False.")
    header = bool(named if header is None else header)
    top = top if header else [""] * width
    columns = settle(top, names, chosen)
    ids = _column(rows[at + header :], columns.get(side, 0))
    rated = all(map(NUMBER, ids)) and (top[0] or len(set(ids)) < len(ids))
    unsure = side not in columns and (rated or 0 in columns.values())
    if side not in chosen and (unsure or not ids):
        raise ValueError(f"no column names the {side}s. Give {side}=, or {side}=False.")
    columns = columns if side in chosen else {side: 0} | columns
    return Table(text, separator, at + header, top, columns)


def find_titles(text: bytes, chosen: Chosen) -> Table:
    """The columns that a header names, or else the first two, if the second looks like titles."""
    separator, rows, at, named = _top(text, None, OF_TITLES, chosen, 2)
    top = rows[at]
    columns = settle(top, OF_TITLES, chosen if named else {"item": 0, "title": 1} | chosen)
    if len(columns) == 2 and not named:
        ids, titles = (_column(rows[at:], columns[role]) for role in OF_TITLES)
        named = str in map(type, chosen.values()) or (_all(r"\d+", ids[1:]) and not NUMBER(ids[0]))
        plausible = {title for title in titles if not NUMBER(title) and "|" not in title}
        if len(top) > 2 and "title" not in chosen and (named or len(plausible) < 0.6 * len(titles)):
            del columns["title"]
    if len(columns) < 2:
        raise ValueError(f"which of {brief(top)} are the id and the title? Give item= and title=.")
    return Table(text, separator, at + named, top, columns)

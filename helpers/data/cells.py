"""Have pandas cut a file's text into cells, without changing or losing any."""

import io
import re
import warnings

import pandas as pd

from helpers.data.layout import SAMPLE, Layout, one_character, records
from helpers.data.values import CellError

EMPTY = "there are no rows below the header."
TOO_WIDE = (
    "the row has more fields than the table has columns. A value that holds the separator, "
    "such as a decimal comma, needs quotes."
)


def read_cells(text: bytes, layout: Layout, decimal: str | None = None) -> pd.DataFrame:
    """The rows that are not blank, indexed by record number, with a column for each role."""
    if b"\r" in text:  # pandas miscounts lines that end in a lone \r
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    head = records(text[:SAMPLE], layout.separator, layout.skip + 2)[layout.skip :]
    if not head:
        raise ValueError(EMPTY)
    (opening, first), *following = head
    text, separator = one_character(text, layout.separator)
    text = _keep_leading_quotes(text, separator)
    lines = text[:SAMPLE].splitlines(keepends=True)
    above = b"".join(lines[: opening - 1])
    row = b"".join(lines[opening - 1 : following[0][0] - 1 if following else None])
    # Spare columns catch rows that are too wide, which pandas would otherwise shift or cut.
    width = max(layout.width, row.count(separator.encode()) + 1) + 1

    def parse(as_text: set[int]) -> pd.DataFrame:
        # Text is read as objects, because as categories pandas would take 007 for the number 7.
        spare = dict.fromkeys(range(layout.width, width), "category")
        return _parse(text, separator, layout.skip, width, dict.fromkeys(as_text, object) | spare)

    # Numbers are read twice as fast as text, so try that wherever it cannot change a value.
    texts = set(range(layout.width)) - {layout.columns.get("timestamp")}
    numbers = _likely_numbers(text, len(above), first, layout, decimal)
    cells = parse(texts - set(numbers))
    if any(cells[at].dtype.kind not in kinds for at, kinds in numbers.items()):
        cells = parse(texts)

    for at in texts:  # from here on, work on small codes and not on millions of strings
        if cells[at].dtype == object:
            codes, distinct = pd.factorize(cells[at].to_numpy())
            cells[at] = pd.Categorical.from_codes(codes, distinct, validate=False)
    filled = cells.notna()
    if (spills := filled.iloc[:, layout.width :].any(axis=1)).any():
        raise CellError(spills.idxmax(), TOO_WIDE)
    if not (used := filled.any(axis=1)).any():
        raise ValueError(EMPTY)
    named = cells[list(layout.columns.values())].set_axis(list(layout.columns), axis=1)
    return named if used.all() else named[used]


def _likely_numbers(
    text: bytes, start: int, first: list[str], layout: Layout, decimal: str | None
) -> dict[int, str]:
    """The columns to try as numbers, judging by the first row, and the kinds of dtype to accept."""
    at = {role: place for role, place in layout.columns.items() if place < len(first)}
    kinds = {at[role]: "i" for role in ("user", "item") if role in at and first[at[role]].isdigit()}
    if kinds and _has_sign_or_padding(text, start):
        kinds = {}
    if "rating" in at and decimal != "," and "," not in first[at["rating"]]:
        kinds[at["rating"]] = "if"
    return kinds


def _has_sign_or_padding(text: bytes, start: int) -> bool:
    """Whether there may be an id such as +7 or 007, whose spelling an integer would lose."""
    signed = any(text.find(sign, start) >= 0 for sign in b"+-")
    return signed or bool(re.compile(rb"0(?<!\d0)\d").search(text, start))


def _keep_leading_quotes(text: bytes, separator: str) -> bytes:
    """Quote a field such as `"Odd" Film` properly, or pandas would read it as `Odd Film`."""
    end = re.escape(separator.encode()) + rb"\n"
    quote_in_mid_field = rb'"(?<=[^"%b]")[^"%b]' % (end, end)
    if separator == " " or not re.search(quote_in_mid_field, text):
        return text
    field = rb'([%b] *)("(?! *[%b])[^"\n]++" *+[^"%b][^%b]*)' % (end, end, end, end)
    return re.sub(field, lambda m: b'%b"%b"' % (m[1], m[2].replace(b'"', b'""')), b"\n" + text)[1:]


def _parse(text: bytes, separator: str, skip: int, width: int, kinds: dict) -> pd.DataFrame:
    try:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            return pd.read_csv(
                io.BytesIO(text),
                sep=separator,
                header=None,
                names=range(width),
                skiprows=skip,
                skip_blank_lines=False,
                skipinitialspace=True,
                keep_default_na=False,
                na_values=[""],
                dtype=kinds,
            )
    except pd.errors.ParserError as error:
        if where := re.search(r"fields in line (\d+)", str(error)):
            raise CellError(int(where[1]) - 1 - skip, TOO_WIDE) from None
        if where := re.search(r"EOF inside string starting at row (\d+)", str(error)):
            raise CellError(int(where[1]) - skip, "a quote is never closed.") from None
        raise

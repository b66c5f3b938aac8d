"""Cut a file's text into cells, without changing or losing any."""

import csv
import io
import re
from itertools import islice
from typing import Any

import pandas as pd

Rows = list[list[str]]
TOP = 131_000  # bytes


def _one_byte(text: bytes, sep: str) -> tuple[bytes, str]:
    return (text, sep) if len(sep.encode()) == 1 else (text.replace(sep.encode(), b"\x1f"), "\x1f")


def _records(text: bytes, separator: str, **dialect: Any) -> Any:
    """Row by row, which is slow: for the top of a file, and for finding a fault's line."""
    text, one = _one_byte(text, separator)
    lines = (line.decode(errors="replace") for line in io.BytesIO(text))
    return csv.reader(lines, delimiter=one, skipinitialspace=True, **dialect)


def _stray_quote(text: bytes, sep: str, width: int) -> int | None:
    """The line where a field opens with a quote and does not end with one, or holds a row."""
    s = re.escape(sep)
    row = "(?!)" if sep in ", " else rf"(?:[^\n{s}]*{s}){{{width - 1}}}"  # prose has those two
    quick = r'"[^"\n]*+"|[^"]*'  # the usual quoted field, or a stretch with no quotes
    field = rf'{quick}| *"(?:[^"\n]++|""|\n(?!{row}))*+" *?|(?! *")[^\n{s}]*+'
    sound = re.match(f"(?:(?:{field})[\n{s}])*+".encode(), text) if b'"' in text else None
    return text.count(b"\n", 0, sound.end()) if sound and sound.end() < len(text) else None


def first_rows(text: bytes, separator: str) -> Rows:
    """Less the empty cells at their ends. Where quotes break CSV's rules, they are letters."""
    try:
        rows = list(islice(_records(text[:TOP], separator, strict=True), 60))
    except csv.Error:
        rows = list(islice(_records(text[:TOP], separator, quoting=csv.QUOTE_NONE), 60))
    rows = [[re.sub(r'^"([^"]*)"$', r"\1", field.strip()) for field in row] for row in rows]
    return [row[: max((at + 1 for at, f in enumerate(row) if f), default=0)] for row in rows]


class Table:
    """The rows after the first `skip`, their columns' `names`, and the column of each role."""

    def __init__(self, text: bytes, sep: str, skip: int, names: list[str], columns: dict) -> None:
        above = _records(text[:TOP], sep)
        self.skipped = max((above.line_num for _ in islice(above, skip)), default=0)
        self.names, self.width = names, len(names)
        self.roles = {at: role for role, at in columns.items()} | {self.width: "spare"}
        # A row of our own goes first. It fixes the width, and keeps pandas from reading 007 as 7.
        self.kinds = ["0" if n == columns.get("timestamp") else "x" for n in range(self.width + 1)]
        start = sum(map(len, islice(io.BytesIO(text), self.skipped)))
        parts = sep.join(self.kinds).encode(), memoryview(text)[start:], b""
        self.text, self.sep = _one_byte(b"\n".join(parts), sep)
        self.stray = _stray_quote(self.text, self.sep, self.width)  # if so, quotes are letters
        self.quoting = csv.QUOTE_NONE if self.stray else csv.QUOTE_MINIMAL

    def cells(self, others: bool) -> pd.DataFrame:
        """The roles' columns, a `spare` one past the last, and maybe the `others`, by position."""
        cells = pd.read_csv(
            io.BytesIO(self.text),
            sep=self.sep,
            header=None,
            quoting=self.quoting,
            usecols=range(self.width + 1) if others else list(self.roles),
            dtype={at: "category" for at, kind in enumerate(self.kinds) if kind == "x"},
            dtype_backend="numpy_nullable",
            na_values=[""],
            keep_default_na=False,
            skipinitialspace=True,
            skip_blank_lines=False,  # so that the index counts records
            low_memory=False,
        )
        return cells[1:].rename(columns=self.roles).dropna(how="all")

    def lines(self, numbers: list[int]) -> str:
        """The lines on which these records start."""
        rows = _records(self.text, self.sep, quoting=self.quoting)
        starts = [0, *(rows.line_num for _ in islice(rows, max(numbers)))]
        return ", ".join(str(self.skipped + starts[number]) for number in numbers)

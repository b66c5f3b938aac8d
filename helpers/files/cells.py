"""Cut a file's text into cells, without changing or losing any."""

import csv
import io
import re
from itertools import islice
from typing import Any

import pandas as pd

Rows = list[list[str]]
TOP = 131_000  # bytes
QUOTED = re.compile(r'^"([^"]*)"$')


def _one_byte(text: bytes, sep: str) -> tuple[bytes, str]:
    return (text, sep) if len(sep.encode()) == 1 else (text.replace(sep.encode(), b"\x1f"), "\x1f")


def _records(text: bytes, sep: str, quoting: Any = csv.QUOTE_MINIMAL) -> Any:
    """Row by row, which is slow: for the top of a file, and for finding a fault's line."""
    lines = (line.decode(errors="replace") for line in io.BytesIO(text))
    return csv.reader(lines, delimiter=sep, skipinitialspace=True, quoting=quoting)


def _stray_quote(text: bytes, sep: str, width: int = 0) -> int:
    """The first line, or 0, where a field opens a quote and does not end in it, or holds a row."""
    s, tabular = re.escape(sep), width and sep not in ", "  # prose, too, has commas and spaces
    row = rf"(?:[^\n{s}]*{s}){{{width - 1}}}" if tabular else "(?!)"
    quick = r'"[^"\n]*+"|[^"]*'  # the usual quoted field, or a stretch with no quotes
    field = rf'{quick}| *"(?:[^"\n]++|""|\n(?!{row}))*+" *?|(?! *")[^\n{s}]*+'
    sound = re.match(f"(?:(?:{field})[\n{s}])*+".encode(), text) if b'"' in text else None
    return 1 + text.count(b"\n", 0, sound.end()) if sound and sound.end() < len(text) else 0


def first_rows(text: bytes, separator: str) -> Rows:
    """Less the empty cells at their ends. Where quotes break CSV's rules, they are letters."""
    top, sep = _one_byte(text[:TOP] + b"\n", separator)
    quoting = csv.QUOTE_NONE if 0 < _stray_quote(top, sep) <= 60 else csv.QUOTE_MINIMAL
    records = islice(_records(top, sep, quoting), 60)
    rows = ([QUOTED.sub(r"\1", field.strip()) for field in row] for row in records)
    return [row[: max((at + 1 for at, f in enumerate(row) if f), default=0)] for row in rows]


class Table:
    """The rows after the first `skip`, their columns' `names`, and the column of each role."""

    def __init__(self, text: bytes, sep: str, skip: int, names: list[str], columns: dict) -> None:
        above = _records(*_one_byte(text[:TOP], sep))
        self.skipped = max((above.line_num for _ in islice(above, skip)), default=0)
        self.names, self.width, self.dropped = names, len(names), list[int]()
        self.roles = {at: role for role, at in columns.items()} | {self.width: "spare"}
        # A row of our own goes first. It fixes the width, and keeps pandas from reading 007 as 7.
        self.kinds = ["0" if n == columns.get("timestamp") else "x" for n in range(self.width + 1)]
        start = sum(map(len, islice(io.BytesIO(text), self.skipped)))
        parts = sep.join(self.kinds).encode(), memoryview(text)[start:], b""
        self.text, self.sep = _one_byte(b"\n".join(parts), sep)
        self.stray = _stray_quote(self.text, self.sep, self.width)  # if so, quotes are letters
        self.quoting = csv.QUOTE_NONE if self.stray else csv.QUOTE_MINIMAL

    def cells(self, others: bool = False) -> pd.DataFrame:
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
        cells = cells[1:].rename(columns=self.roles).dropna(how="all")
        if "clock" in cells:
            cells["timestamp"] = cells.timestamp.astype("string").str.cat(cells.clock, sep=" ")
        return cells

    def lines(self, records: list[int]) -> str:
        """The lines on which the first five of these records start."""
        rows, first = _records(self.text, self.sep, self.quoting), sorted(set(records))[:5]
        starts = [0, *(rows.line_num for _ in islice(rows, max(first)))]
        return ", ".join(str(self.skipped + starts[number]) for number in first)

    def without(self, cells: pd.DataFrame, bad: Any, fault: str, drop: Any = None) -> pd.DataFrame:
        """`cells` less the `bad` rows, if we may `drop` them; or else an error with the line."""
        if bad.any() and (bad.all() or not drop):
            if drop is False and not bad.all():
                fault += " To leave such rows out, pass drop_bad_rows=True."
            if self.stray:
                fault += f" Line {self.skipped + self.stray - 1} has a stray quote."
            raise ValueError(f"line {self.lines([cells.index[bad][0]])}: {fault}")
        self.dropped += cells.index[bad].tolist()
        return cells[~bad] if bad.any() else cells

"""Turn a file's cells into ids, ratings and times, or say which value is at fault."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

INTEGER = r"0|-?[1-9][0-9]{0,17}|[1-8][0-9]{18}|(0|-?[1-9][0-9]{0,14})\.0+"  # that is exact
ZONE = r"(?:GMT|UTC) ?([+-])(\d\d?):?(\d\d)?"  # pandas would read GMT+1 as an hour behind


class CellError(ValueError):
    """A fault in the rows `bad`. They may be left out, unless it is a doubt about them all."""

    def __init__(self, problem: str, bad: Any, droppable: bool = True) -> None:
        super().__init__(problem)
        self.bad, self.droppable = np.asarray(bad, bool), droppable


def reject(texts: pd.Series, bad: Any, problem: str, droppable: bool = True) -> None:
    if bad.any():
        value = texts[bad].iloc[0][:60]
        said = f"{value!r} {problem}" if value else "is empty."
        advice = " To ignore the column, pass timestamp=False." * (texts.name == "timestamp")
        raise CellError(f"the {texts.name} {said}{advice}", bad, droppable)


def converted(column: pd.Series, parse: Callable[..., pd.Series], *options: Any) -> pd.Series:
    """`parse` of each cell. It sees each distinct text once, and not once for each row."""
    codes, distinct = pd.factorize(column, use_na_sentinel=False)
    texts = pd.Series(distinct, name=column.name).astype("string").fillna("").astype(str)
    try:
        reject(texts := texts.str.strip(), texts == "", "")
        return parse(texts, *options).take(codes).set_axis(column.index)
    except CellError as error:
        raise CellError(str(error), error.bad[codes], error.droppable) from None


def unquoted(texts: pd.Series, quotes_left: bool) -> pd.Series:
    return texts.str.replace(r'^"([^"]+)"$', r"\1", regex=True) if quotes_left else texts


def ids(texts: pd.Series, quotes_left: bool) -> pd.Series:
    """Integers if every id is a plain integer, such as 7 or 7.0; otherwise the text as typed."""
    texts = unquoted(texts, quotes_left)
    reject(texts, texts.str.contains("\n"), "runs over several lines. Is a quote left open?")
    rounded = texts.str.fullmatch(r"\d[.,]\d+E\+\d\d")
    reject(texts, rounded, "is a long id that a spreadsheet has rounded. Export ids as text.")
    if texts.str.fullmatch(INTEGER).all():
        return texts.str.replace(r"\.0+$", "", regex=True).astype(np.int64)
    for text in texts[texts.duplicated()][:1]:
        note = f"Some {texts.name} ids, such as {text!r}, differ only by spaces: they count as one."
        warnings.warn(note, stacklevel=2)
    return texts.astype("category")  # until repeats have been sought


def ratings(texts: pd.Series, decimal: str | None) -> pd.Series:
    """Finite numbers, written with a decimal point or a decimal comma."""
    texts = texts.str.replace("\N{MINUS SIGN}", "-")
    if decimal is None:
        commas = texts.str.fullmatch(r"[+-]?[\d.]*,[\d.,]+")
        grouped = texts.str.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}")
        if grouped[commas].all() or texts.str.contains(".", regex=False).any():
            doubt = "could have decimals or thousands. Give decimal=',' or decimal='.'."
            reject(texts, commas, doubt, droppable=False)
        decimal = "," if commas.any() else "."
    thousands = r"\." if decimal == "," else ","
    plain = texts.str.replace(rf"(?<=\d){thousands}(?=\d{{3}}(?!\d))", "", regex=True)
    plain = plain.mask(plain.str.contains(thousands), "").str.replace(decimal, ".")
    numbers = pd.to_numeric(plain, errors="coerce").astype(float)
    reject(texts, ~np.isfinite(numbers), "is not a number.")
    return numbers


def _dates(texts: pd.Series, dayfirst: bool) -> pd.Series:
    """Dates in the form of the first one, and NaT for those that do not fit it."""
    if texts[:1].str.match(r"\d{4}-\d\d-\d\d").all():
        return pd.to_datetime(texts, format="ISO8601", errors="coerce", utc=True)
    with warnings.catch_warnings(action="ignore"):  # about `dayfirst`: the caller tries both
        form = guess_datetime_format(texts[0], dayfirst=dayfirst) or "%Y"
    if (dates := pd.to_datetime(texts, format=form, errors="coerce", utc=True)).notna().all():
        return dates
    # pandas reads these one by one, and quietly swaps a day and month that do not fit.
    dates = pd.to_datetime(texts, format="mixed", dayfirst=dayfirst, errors="coerce", utc=True)
    leading = texts.str.extract(r"^(\d\d?)[-/.]\d", expand=False).astype(float)
    in_order = leading.isna() | (leading == (dates.dt.day if dayfirst else dates.dt.month))
    return dates.where(in_order & texts.str.contains(r"\d\d?[-/. ]\w|[A-Za-z]{3}.*\d"))


def times(texts: pd.Series, dayfirst: bool | None) -> pd.Series:
    """Numbers as they are, and dates as seconds since 1970, taking UTC where no zone is given."""
    if (partial := texts.str.fullmatch(r"\d\d?\.(19|20)\d\d|\d\d\.[01]\d")).all():
        reject(texts, partial, "is part of a date, unlike 2025-01-31.", droppable=False)
    if pd.notna(pd.to_numeric(texts[0], errors="coerce")):
        seconds = pd.to_numeric(texts, errors="coerce")
    else:
        texts = texts.str.replace(ZONE, lambda z: f"{z[1]}{z[2]:0>2}{z[3] or '00'}", regex=True)
        orders = [False, True] if dayfirst is None else [dayfirst]
        readings = [_dates(texts, each) for each in ([False] if texts[0][:4].isdigit() else orders)]
        if all(reading.notna().all() for reading in readings):
            doubt = "could have its day or its month first. Give dayfirst=True or dayfirst=False."
            reject(texts, readings[0] != readings[-1], doubt, droppable=False)
        seconds = (
            max(readings, key=pd.Series.count) - pd.Timestamp(0, tz="UTC")
        ).dt.total_seconds()
    reject(texts, ~np.isfinite(seconds), "is not a number or a date in the form of the others.")
    return seconds if (seconds % 1).any() else seconds.astype(np.int64)

"""Check a student's answer on inputs that they have not seen, and name the likely mistake.

A *sheet* is an exercise as JSON: its hints, its cases, and what each known mistake gives on them.
`authoring.py` computes it from the exercise's source.
"""

import base64
import json
import linecache
import traceback
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from io import StringIO
from pathlib import Path
from typing import Any

import numpy as np

from helpers.course.values import decode, encode, same, shown

CHECKS = Path(__file__).with_name("checks")
Sheet = dict[str, Any]
Outcome = dict[str, Any]  # one of {"value": ...}, {"crash": why} and {"blank": True}

Examiner = Callable[[str, Callable[..., Any]], None]  # is given an exercise's number, and an answer

_handed_out: dict[str, Sheet] = {}
_examiners: list[Examiner] = []


@dataclass(frozen=True)
class Verdict:
    passed: bool
    message: str

    def __repr__(self) -> str:
        return self.message

    def __bool__(self) -> bool:
        return self.passed


def load_checks(packed: str) -> None:
    """Make `check` and `hint` work for a handout's exercises. Its first cell calls this."""
    _handed_out.update(json.loads(zlib.decompress(base64.b64decode(packed))))


def _sheet(number: str) -> Sheet:
    for path in CHECKS.glob("*.json"):
        if path.stem.lstrip("0") == number.split(".")[0]:
            sheets = json.loads(path.read_text("utf-8")) | _handed_out
            break
    else:
        sheets = _handed_out
    if number not in sheets:
        raise ValueError(
            f"There is no exercise {number!r}. Give its number, as in '2.1'. If the exercise is "
            "newer than your copy of the package, follow Updating on the course's install page."
        )
    return sheets[number]


def attempt(answer: Callable[..., Any], arguments: Any) -> Outcome:
    """What the function does with one case's arguments, of which it gets its own copy."""
    try:
        with np.errstate(all="ignore"), redirect_stdout(StringIO()):
            result = answer(*decode(arguments))
            return {"blank": True} if result is ... else {"value": encode(result)}
    except (Exception, SystemExit) as error:  # whatever the answer does, the notebook goes on
        code, where = getattr(answer, "__code__", None), ""
        for frame, line in traceback.walk_tb(error.__traceback__):
            if frame.f_code is code:
                text = linecache.getline(code.co_filename, line).strip()
                where = f" in its line {line - code.co_firstlineno + 1}, `{text}`"
        return {"crash": f"{type(error).__name__}{where}: {str(error)[:300]}"}


def agree(a: Outcome, b: Outcome, tolerance: float) -> bool:
    if "value" in a and "value" in b:
        return same(decode(a["value"]), decode(b["value"]), tolerance)
    return a.keys() == b.keys()


def judge(number: str, sheet: Sheet, outcomes: list[Outcome]) -> Verdict:
    """The verdict on an answer that had these outcomes on the sheet's cases, smallest first."""

    def verdict(text: str) -> Verdict:
        return Verdict(text == "correct.", f"Exercise {number}: {text}")

    def agreeing(others: list[Outcome]) -> np.ndarray:
        pairs = zip(outcomes, others, strict=True)
        return np.array([agree(ours, theirs, sheet["tolerance"]) for ours, theirs in pairs])

    if (right := agreeing(sheet["expected"])).all():
        return verdict("correct.")
    if any("blank" in outcome for outcome in outcomes):
        return verdict(f"not answered yet. For help, run hint({number!r}).")
    if all(outcome == {"value": None} for outcome in outcomes):
        return verdict("your function returned None. Is a `return` missing?")
    returned = np.array(["value" in outcome for outcome in outcomes])
    if (wrong := returned & ~right).any():
        # A mistake fits if it gives every wrong result, and seldom fails where the answer does not.
        fits = {message: agreeing(theirs) for message, theirs in sheet["mistakes"].items()}
        misses = {message: (~fit).sum() for message, fit in fits.items() if fit[wrong].all()}
        if misses and misses[best := min(misses, key=misses.__getitem__)] <= wrong.sum() / 3:
            return verdict(f"not yet. {best}")
    at = int(np.argmin(right))
    given = zip(sheet["parameters"], decode(sheet["inputs"][at]), strict=True)
    case = "".join(f"\n    {name} = {shown(value)}" for name, value in given)
    if not returned[at]:
        return verdict(f"your function raised {outcomes[at]['crash']}\nIt was given{case}")
    ours, theirs = (shown(decode(o[at]["value"])) for o in (outcomes, sheet["expected"]))
    return verdict(
        f"not yet. Given{case}\nyou returned {ours}\nand the answer is {theirs}\n"
        f"For help, run hint({number!r})."
    )


@contextmanager
def examined_by(examiner: Examiner) -> Iterator[None]:
    """While a notebook is being marked, `check` hands each answer to the examiner."""
    _examiners.append(examiner)
    try:
        yield
    finally:
        _examiners.pop()


def check(number: str, answer: Callable[..., Any]) -> Verdict:
    """Run the function `answer` on an exercise's hidden cases, as in `check("2.1", my_rmse)`."""
    number = str(number)
    if _examiners:
        _examiners[-1](number, answer)
        return Verdict(True, f"Exercise {number}: handed in.")
    sheet = _sheet(number)
    if "inputs" not in sheet:
        return Verdict(False, f"Exercise {number} is open, so it has no check. It does have hints.")
    if not callable(answer):
        advice = "pass the function itself, with no brackets after its name."
        return Verdict(False, f"Exercise {number}: {advice}")
    return judge(number, sheet, [attempt(answer, arguments) for arguments in sheet["inputs"]])


def hint(number: str, level: int = 1) -> None:
    """Print a hint for an exercise. A higher `level` gives more away."""
    hints = _sheet(str(number))["hints"] or ["This exercise has no hints."]
    level = min(max(level, 1), len(hints))
    more = f" For more, run hint({str(number)!r}, {level + 1})." if level < len(hints) else ""
    print(hints[level - 1] + more)

"""The checks pass right answers in other styles, and fail wrong ones, whether listed or not.

Each file in `answers/` has `RIGHT` and `WRONG`, from an exercise's number to a list of functions.
It also has `NAMED`, from the number to wrong answers, each with words from the message it must get.
If one is misjudged, mend the exercise's inputs, or add the wrong answer to its `mistakes`.
"""

import runpy
from pathlib import Path

import pytest

from helpers.course import check
from helpers.course.exercises import agree, attempt, judge
from teaching.build import CHAPTERS
from tests.chapters import checked

KEY = {number: each for chapter in CHAPTERS for number, each in checked(chapter).items()}
FILES = [runpy.run_path(str(path)) for path in sorted(Path(__file__).parent.glob("answers/*.py"))]
RIGHT, WRONG, NAMED = (
    {number: answers for file in FILES for number, answers in file[name].items()}
    for name in ("RIGHT", "WRONG", "NAMED")
)
each_exercise = pytest.mark.parametrize("number", [number for number in KEY if number in RIGHT])


def mistake_named(number, answer):
    """The listed mistake that the check tells this answer of, or "" if it names none."""
    message = check(number, answer).message.removeprefix(f"Exercise {number}: not yet. ")
    return message if message in KEY[number].mistakes else ""


def test_every_checked_exercise_has_answers():
    for answers in (RIGHT, WRONG, NAMED):
        assert set(answers) == set(KEY), "Give each exercise answers in tests/course/answers/."


@each_exercise
def test_the_shipped_check_tells_right_from_wrong(number):
    assert len(RIGHT[number]) >= 2 and len(WRONG[number]) >= 3
    for answer in RIGHT[number]:
        assert check(number, answer), answer.__name__
    assert not [answer.__name__ for answer in WRONG[number] if check(number, answer)]


@each_exercise
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_fresh_marking_cases_tell_right_from_wrong(number, seed):
    sheet = KEY[number].sheet(seed, 40)
    for answer in RIGHT[number]:
        outcomes = [attempt(answer, given) for given in sheet["inputs"]]
        assert judge(number, sheet, outcomes), answer.__name__
    for answer in WRONG[number]:  # one case is enough to fail, so stop at the first
        cases = zip(sheet["inputs"], sheet["expected"], strict=True)
        fits = (agree(attempt(answer, given), right, sheet["tolerance"]) for given, right in cases)
        assert not all(fits), answer.__name__


@each_exercise
def test_a_mistake_made_with_the_chapters_own_functions_is_named(number):
    for answer, words in NAMED[number].items():
        assert words in mistake_named(number, answer), answer.__name__


@each_exercise
def test_every_listed_mistake_is_made_by_some_answer(number):
    made = {mistake_named(number, answer) for answer in [*WRONG[number], *NAMED[number]]}
    assert not [message for message in KEY[number].mistakes if message not in made]

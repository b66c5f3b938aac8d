"""The usual names of columns, and which column of a header plays which role."""

import re
from reprlib import repr as brief
from typing import Any

Names = dict[str, list[list[str]]]  # for each role, the surest first: `movieId` wins over `title`
Chosen = dict[str, Any]  # for some roles, the caller's choice: a name, a position, or False

PEOPLE = "user customer reviewer reader member student person respondent rater visitor profile"
PEOPLE += " listener"
THINGS = "item movie book product film song track article game anime recipe business joke show"
THINGS += " artist album place restaurant video"
RATINGS = "rating ratings score stars grade overall reviewscore starrating yourrating myrating"
COUNTS = "weight plays playcount count hours quantity qty listens clicks views purchases"
MOMENTS = "timestamp datetime unixtime unixreviewtime ts ratedat createdat"
DATES = "date ratingdate reviewdate daterated orderdate purchasedate"


def _each(words: str, *endings: str) -> list[str]:
    return [word + ending for word in words.split() for ending in endings or [""]]


IDS, TITLES = _each(THINGS, "id") + _each("iid isbn asin sku"), _each(THINGS, "name", "title")
OF_RATINGS = {
    "user": [_each(f"{PEOPLE} u", "id"), _each(PEOPLE), _each(PEOPLE, "name")],
    "item": [IDS, _each(THINGS), [*TITLES, "title"]],
    "rating": [_each(RATINGS) + _each(f"user {THINGS}", "rating"), _each(COUNTS)],
    "timestamp": [_each(MOMENTS), _each(DATES), ["time", "eventtime"]],
}
OF_TITLES = {
    "item": [[*IDS, "id"], _each(THINGS)],
    "title": [[*TITLES, "title"], ["name"], _each(THINGS)],
}


def plain(name: str) -> str:
    """`User-ID`, `user_id:token` and `Rating (1-5)` as `userid`, `userid` and `rating`."""
    return re.sub(r"[:(\[].*|[\W_]", "", name.casefold())


def matches(header: list[str], tiers: list[list[str]], choice: Any = None) -> list[int]:
    """The positions that could play a role: the one chosen, or else those with the surest names."""
    if isinstance(choice, int):
        return [choice] if choice is not False and 0 <= choice < len(header) else []
    if choice is not None:
        return [at for at, name in enumerate(header) if name.casefold() == choice.casefold()]
    found = ([at for at, name in enumerate(header) if plain(name) in tier] for tier in tiers)
    return next(filter(None, found), [])


def settle(header: list[str], names: Names, chosen: Chosen) -> dict[str, int]:
    """One position for each role that has any."""
    found = {role: matches(header, tiers, chosen.get(role)) for role, tiers in names.items()}
    taken = {at for role in chosen for at in found.get(role, [])}
    columns = {}
    for role, places in found.items():
        if not places and chosen.get(role, False) is not False:
            raise ValueError(f"{role}={chosen[role]!r} is no column of {brief(header)}.")
        if len(places := [at for at in places if role in chosen or at not in taken]) > 1:
            rivals = brief([header[at] for at in places])
            raise ValueError(f"any of {rivals} could hold the {role}. Name one with {role}=.")
        if places:
            columns[role] = places[0]
    if len(set(columns.values())) < len(columns):
        raise ValueError(f"one column has two roles: {columns}. Give each role's option.")
    return columns

"""Which column plays which role. Each role has usual names, the surest first: id, then title."""

import re
from reprlib import repr as brief
from typing import Any

Chosen = dict[str, Any]  # for some roles, the caller's choice: a name, a position, or False

PEOPLE = "user|customer|reviewer|reader|listener|member|student|person|respondent|rater|visitor"
THINGS = "item|movie|book|product|film|song|track|article|game|anime|recipe|business|joke|show"
THINGS += "|artist|album|place|restaurant|video"
USERS = [f"({PEOPLE}|profile|u)id", f"{PEOPLE}|profile", f"({PEOPLE}|profile)name"]
IDS, TITLES = f"({THINGS}|i)id|isbn|asin|sku", f"({THINGS})(name|title)|title"
RATINGS = f"(user|star|your|my|{THINGS})?rating|ratings|(review)?score|stars|grade|overall"
COUNTS = "weight|plays|playcount|count|hours|quantity|qty|listens|clicks|views|purchases"
MOMENTS = "timestamp|datetime|unixtime|unixreviewtime|ts|ratedat|createdat"
TIMES = [MOMENTS, "(rating|review|order|purchase|invoice)?date|daterated", "(event)?time"]
OF_RATINGS = dict(user=USERS, item=[IDS, THINGS, TITLES], rating=[RATINGS, COUNTS], timestamp=TIMES)
OF_TITLES = dict(item=[f"{IDS}|id", THINGS], title=[TITLES, "name", THINGS])
SUMS = "(class|grand)?(total|sum|average|avg|mean)s?(rating|score|points)?"
NOT_ITEMS = f"id|no|nr|age|howold.*|year|zipcode|date|(start|completion)?time|{MOMENTS}|{SUMS}"


def is_named(name: str, pattern: str) -> bool:
    """Taking `User-ID`, `user_id:token` and `Rating (1-5)` as `userid`, `userid` and `rating`."""
    return bool(re.fullmatch(pattern, re.sub(r"[:(\[].*|[\W_]", "", name.casefold())))


def matches(header: list[str], tiers: list[str], choice: Any = None) -> list[int]:
    """The positions that could play a role: the one chosen, or else those with the surest names."""
    if isinstance(choice, int):
        return [choice] if choice is not False and 0 <= choice < len(header) else []
    if choice is not None:
        return [at for at, name in enumerate(header) if name.casefold() == choice.casefold()]
    found = ([at for at, name in enumerate(header) if is_named(name, tier)] for tier in tiers)
    return next(filter(None, found), [])


def settle(header: list[str], names: dict[str, list[str]], chosen: Chosen) -> dict[str, int]:
    """One position for each role that has any. The caller's choices are served first."""
    columns: dict[str, int] = {}
    for role in sorted(names, key=lambda role: role not in chosen):
        places = sorted(set(matches(header, names[role], chosen.get(role))) - {*columns.values()})
        if len(places) > 1:
            rivals = brief([header[at] for at in places])
            raise ValueError(f"any of {rivals} could hold the {role}. Name one with {role}=.")
        if places:
            columns[role] = places[0]
        elif chosen.get(role, False) is not False:
            raise ValueError(f"{role}={chosen[role]!r} is no free column of {brief(header)}.")
    return columns

"""The rules on which tables differ."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Any, Literal

from companion.rules.cards import DECK, Rank

RuleValue = bool | int | str

UNTIL_PLAYABLE = len(DECK)  # as a draw limit: no turn can reach it
JOBS = ("draw_two", "skip", "reverse")  # what a rank can be given to do
NO_LIMIT, NO_RANK = "until-playable", "none"

_RANKS: dict[RuleValue, Rank] = {rank.value: rank for rank in Rank if rank is not Rank.EIGHT}
_NOTHING = ("none", "false", "no", "off", "ingen", "nei", "av", "0", "")
_OTHER_NAMES = {
    name: rank.value
    for rank, names in zip(
        Rank,
        (
            *("to toer", "tre treer", "fire firer", "fem femmer", "seks sekser", "sju syv sjuer"),
            *(
                "åtte åtter",
                "ni nier",
                "ti tier",
                "j jack",
                "q d queen dronning",
                "k king",
                "a ace",
            ),
        ),
        strict=True,
    )
    for name in names.split()
}
_BOOLEANS = (True, False)
_ONE_TO_TEN = tuple(range(1, 11))
CHOICES: dict[str, tuple[RuleValue, ...]] = {
    "call": ("either", "olsen", "ett-kort-igjen", "none"),
    "several_of_a_rank": _BOOLEANS,
    "first_round_eights": _BOOLEANS,
    "draw_limit": (*_ONE_TO_TEN, NO_LIMIT),
    "knock_penalty": _ONE_TO_TEN,
    "out_on_eight": _BOOLEANS,
    "ends": ("last-player", "first-out"),
    "coach": _BOOLEANS,
    **dict.fromkeys(JOBS, (NO_RANK, *_RANKS)),
    "starts": ("same", "next", "winner", "olsen"),
    "match": (0, *_ONE_TO_TEN[1:]),
}


class RankTaken(ValueError):
    """A job for a rank that has one. `job` is None for the eight."""

    def __init__(self, rule: str, rank: Rank, job: str | None) -> None:
        reason = (
            f"{job} is {rank} too, and no rank has two jobs" if job else "the eight has its own job"
        )
        super().__init__(f"{rule} cannot be {rank}: {reason}; use another rank")
        self.rule, self.rank, self.job = rule, rank, job


@dataclass(frozen=True)
class HouseRules:
    call: Literal["either", "olsen", "ett-kort-igjen", "none"] = "either"
    several_of_a_rank: bool = True
    first_round_eights: bool = False
    draw_limit: int = 3
    knock_penalty: int = 3
    out_on_eight: bool = True
    ends: Literal["last-player", "first-out"] = "last-player"
    coach: bool = False
    draw_two: Rank | None = None
    skip: Rank | None = None
    reverse: Rank | None = None
    starts: Literal["same", "next", "winner", "olsen"] = "same"
    match: int = 0  # wins, or 0 for no match

    def __post_init__(self) -> None:
        for rule in JOBS:
            rank = getattr(self, rule)
            if rank is Rank.EIGHT or (rank and self.job_of(rank) != rule):
                raise RankTaken(rule, rank, None if rank is Rank.EIGHT else self.job_of(rank))

    def job_of(self, rank: Rank | None) -> str | None:
        return next((job for job in JOBS if rank and getattr(self, job) is rank), None)

    def with_rule(self, name: str, value: object) -> "HouseRules":
        try:
            return self.with_rules({name: value})
        except RankTaken as taken:  # it is the new rule that cannot be, whichever comes first
            raise RankTaken(name, taken.rank, self.job_of(taken.rank)) from None

    def with_rules(self, values: Mapping[str, object]) -> "HouseRules":
        """All at once, so that two ranks can swap jobs. It raises as `choice_of` does."""
        chosen = {name: choice_of(name, value) for name, value in values.items()}
        changes: dict[str, Any] = {
            name: _RANKS.get(one) if name in JOBS else UNTIL_PLAYABLE if one == NO_LIMIT else one
            for name, one in chosen.items()
        }
        return replace(self, **changes)

    def as_dict(self) -> dict[str, RuleValue]:
        """Each value as it is among the CHOICES."""
        values = {name: getattr(self, name) for name in CHOICES}
        values |= {job: str(values[job] or NO_RANK) for job in JOBS}
        return values | ({"draw_limit": NO_LIMIT} if self.draw_limit == UNTIL_PLAYABLE else {})


def choice_of(name: str, value: object) -> RuleValue:
    """Takes the value or its text. A ValueError says what is wrong and what would be right."""
    if name not in CHOICES:
        (nearest,) = get_close_matches(name, CHOICES, n=1, cutoff=0)
        raise ValueError(f"there is no house rule {name!r}; the nearest is {nearest!r}")
    by_text = {str(choice).lower(): choice for choice in CHOICES[name]}
    text = re.sub(r"[\s_]+", "-", str(value).strip().lower())
    if text in _NOTHING and name in (*JOBS, "match"):
        return CHOICES[name][0]
    text = _OTHER_NAMES.get(text, text) if name in JOBS else text
    if name in JOBS and text == Rank.EIGHT:
        raise RankTaken(name, Rank.EIGHT, None)
    if text not in by_text:
        raise ValueError(f"{name} cannot be {value!r}; use one of {', '.join(by_text)}")
    return by_text[text]

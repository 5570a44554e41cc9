"""The rules on which tables differ."""

from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Any, Literal

from companion.rules.cards import DECK, Rank

RuleValue = bool | int | str

UNTIL_PLAYABLE = len(DECK)  # as a draw limit: no turn can reach it
JOBS = ("draw_two", "skip", "reverse")  # what a rank can be given to do

_BOOLEANS = (True, False)
_ONE_TO_TEN = tuple(range(1, 11))
CHOICES: dict[str, tuple[RuleValue, ...]] = {
    "call": ("either", "olsen", "ett-kort-igjen", "none"),
    "several_of_a_rank": _BOOLEANS,
    "first_round_eights": _BOOLEANS,
    "draw_limit": _ONE_TO_TEN,
    "knock_penalty": _ONE_TO_TEN,
    "out_on_eight": _BOOLEANS,
    "ends": ("last-player", "first-out"),
    "coach": _BOOLEANS,
}


class RankTaken(ValueError):
    """A job for a rank that has one. `job` is None for the eight."""

    def __init__(self, rule: str, rank: Rank, job: str | None) -> None:
        reason = f"{job} is {rank} too, and no rank has two jobs" if job else "the eight twists"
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
        """Takes the value or its text. A ValueError says what is wrong and what would be right."""
        if name not in CHOICES:
            (nearest,) = get_close_matches(name, CHOICES, n=1, cutoff=0)
            raise ValueError(f"there is no house rule {name!r}; the nearest is {nearest!r}")
        by_text = {str(choice).lower(): choice for choice in CHOICES[name]}
        text = str(value).strip().lower()
        if text not in by_text:
            raise ValueError(f"{name} cannot be {value!r}; use one of {', '.join(by_text)}")
        change: dict[str, Any] = {name: by_text[text]}
        return replace(self, **change)

    def as_dict(self) -> dict[str, RuleValue]:
        return {name: getattr(self, name) for name in CHOICES}

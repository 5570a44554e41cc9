"""The rules on which tables differ."""

from dataclasses import dataclass, fields, replace
from difflib import get_close_matches
from typing import Any, Literal

RuleValue = bool | int | str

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
        return {field.name: getattr(self, field.name) for field in fields(self)}

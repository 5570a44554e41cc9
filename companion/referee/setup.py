"""Between games: who plays, with how many cards, and the turned-up card."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from math import inf

from companion.events import observations as o
from companion.events import remarks as r
from companion.events.actions import Remark
from companion.events.inputs import Voice
from companion.events.records import Choice, person
from companion.referee import roll_call, thresholds
from companion.referee.choices import Choices
from companion.referee.evening import Evening
from companion.referee.floor import Floor
from companion.referee.game import Game
from companion.referee.roll_call import Introduction
from companion.rules.cards import Card
from companion.rules.game import HAND_SIZES, PLAYER_COUNTS

_NAMES = ("names", "seating")


@dataclass(frozen=True)
class _Plan:
    invited: bool  # somebody has asked for a game; until then a card starts nothing
    players_before: int | None  # these three are for "angre"
    cards_before: int | None
    names_before: tuple[Choice, ...]
    stated_players: int | None = None
    starter: int | None = None
    roll: tuple[Introduction, ...] = ()
    samples: tuple[Voice, ...] = ()  # by seat
    early_cards: int = 0  # announced before a game could begin


class Setup:
    def __init__(self, game: Game, floor: Floor, evening: Evening, choices: Choices) -> None:
        self._game, self._floor, self._evening, self._choices = game, floor, evening, choices
        self._plan: _Plan | None = None
        self._prompt: Remark | None = None
        self._prompt_at = inf

    @property
    def due(self) -> float:
        return self._floor.when_quiet(self._prompt_at) if self._plan else inf

    def on_time(self) -> None:
        self.prompt()

    @property
    def has_the_last_names(self) -> bool:
        names = self._evening.memory.names
        return (
            self._game.latest is not None and self._choices.preferences.names[: len(names)] == names
        )

    @property
    def is_open(self) -> bool:
        return self._plan is not None

    @property
    def wants_a_number(self) -> bool:
        memory = self._evening.memory
        return bool(self._plan and self._plan.invited) and None in (memory.players, memory.cards)

    @property
    def can_undo(self) -> bool:
        return bool(self._plan and (self._plan.roll or self._game.latest))

    @property
    def waiting_for(self) -> Remark:
        plan, memory = self._plan, self._evening.memory
        if plan is None or not plan.invited:
            return r.Fixed.HOW_TO_START
        if memory.players is None:
            return r.Fixed.NEXT_NAME if plan.roll else r.Fixed.HOW_MANY_PLAYERS
        if memory.cards is None:
            return r.Fixed.HOW_MANY_CARDS
        return r.Offer(memory.players, memory.cards)

    def wait(self, invited: bool = False, players: int | None = None) -> _Plan:
        """Opens in silence."""
        memory = self._evening.memory
        names = tuple(choice for choice in self._choices.made if choice.name in _NAMES)
        plan = self._plan or _Plan(invited, memory.players, memory.cards, names, players)
        self._plan, self._prompt_at = replace(plan, invited=invited, early_cards=0), inf
        return self._plan

    def invite(self) -> None:
        self.wait(invited=True)
        self.prompt()

    def prompt(self) -> None:
        """A table that says "tre spillere og fem kort" is not asked how many cards."""
        self._withdraw_prompt()
        self._prompt, self._prompt_at = self.waiting_for, inf
        self._floor.tell(self._prompt)

    def close(self) -> None:
        """Back to the last game, under its own names."""
        if self._plan:
            plan, memory = self._plan, self._evening.memory
            others = (choice for choice in self._choices.made if choice.name not in _NAMES)
            self._choices.restore((*others, *plan.names_before))
            self._evening.memory = replace(
                memory, players=plan.players_before, cards=plan.cards_before
            )
        self._plan = None

    @contextmanager
    def set_aside(self) -> Iterator[None]:
        plan, self._plan = self._plan, None
        yield
        self._plan = plan

    def set_players(self, count: int) -> None:
        if count not in PLAYER_COUNTS:
            self._floor.tell(r.Fixed.PLAYERS_OUT_OF_RANGE)
            return
        self._plan = replace(self.wait(invited=True), stated_players=count)
        if self._plan.roll:
            self._seat(self._plan.roll[:count])
        self._evening.memory = replace(self._evening.memory, players=count)
        self.prompt()

    def set_cards(self, count: int) -> None:
        if count not in HAND_SIZES:
            self._floor.tell(r.Fixed.CARDS_OUT_OF_RANGE)
            return
        self.wait(invited=True)
        self._evening.memory = replace(self._evening.memory, cards=count)
        self.prompt()

    def answer_number(self, number: int) -> None:
        (self.set_players if self._evening.memory.players is None else self.set_cards)(number)

    def set_starter(self, player: int) -> None:
        players = self._evening.memory.players
        if 1 <= player <= (players or max(PLAYER_COUNTS)):
            self._plan = replace(self.wait(invited=True), starter=player)
            self._floor.tick()
        else:
            self._floor.tell(r.NoSuchPlayer(players) if players else r.Fixed.PLAYERS_OUT_OF_RANGE)

    def forget_roll(self) -> None:
        if self._plan:
            self._plan = replace(self._plan, roll=(), samples=())

    def introduce(self, name: str, voice: Voice) -> None:
        roll, one = self.wait(invited=True).roll, Introduction(name, voice)
        if roll_call.is_repeated(one, roll):
            self._floor.tick()
            return
        if len(roll) == max(PLAYER_COUNTS):
            self._floor.tell(r.Fixed.PLAYERS_OUT_OF_RANGE)
            return
        is_taken = any(person(name) == person(other.name) for other in roll)
        seated = self._seat((*roll, replace(one, name="") if is_taken else one))
        seat = len(roll) + 1
        if not roll:  # a lone name may be a guest's, or keep its seat
            own = (at for at, other in enumerate(seated, 1) if other is one or other == one)
            seat = next(own, 1)
        self._floor.tick()
        self._floor.chat(r.Welcome(seat))
        self._prompt_at = self._floor.now + thresholds.NEXT_NAME_WAIT

    def leave(self, player: int) -> None:
        """Somebody goes to bed."""
        players = self._evening.memory.players or 0
        if not 1 <= player <= players or players - 1 not in PLAYER_COUNTS:
            self._floor.tell(r.Fixed.PLAYERS_OUT_OF_RANGE)
            return
        plan, names = self.wait(invited=True), self._choices.preferences.names[:players]
        self._choices.seat(names[: player - 1] + names[player:])
        samples = plan.samples[: player - 1] + plan.samples[player:]
        self._plan = replace(plan, roll=(), samples=samples, starter=None, stated_players=None)
        self._evening.memory = replace(self._evening.memory, players=players - 1)
        self.prompt()

    def undo_introduction(self) -> bool:
        plan = self._plan
        if plan is None or not plan.roll:
            return False
        cards = self._evening.memory.cards
        self.close()
        self._plan = replace(plan, roll=(), samples=())
        players = plan.stated_players or plan.players_before
        self._evening.memory = replace(self._evening.memory, players=players, cards=cards)
        if plan.roll[:-1]:
            self._seat(plan.roll[:-1])
        return True

    def turn_up(self, card: Card) -> bool:
        """Whether that began a game."""
        plan, memory, preferences = self._plan, self._evening.memory, self._choices.preferences
        if plan and plan.invited and memory.players and memory.cards:
            starter = plan.starter if plan.starter and plan.starter <= memory.players else None
            dealt = o.Dealt(memory.players, memory.cards, card, starter)
            self._evening.deal(
                dealt, preferences.rules, preferences.names[: memory.players], plan.samples
            )
            self._withdraw_prompt()
            self._plan = None
            self._floor.tick()
            return True
        if plan:
            self._plan = replace(plan, early_cards=plan.early_cards + 1)
            # A table that asked for a game may believe that its answer was heard.
            is_due = plan.invited and plan.early_cards % thresholds.CARDS_BETWEEN_PROMPTS == 0
            if is_due or not plan.early_cards:
                self.prompt()
        return False

    def _seat(self, roll: tuple[Introduction, ...]) -> list[Introduction]:
        plan, evening = self.wait(invited=True), self._evening
        at_the_table: tuple[str, ...] = ()
        if self._game.latest and evening.goes_on:
            players = len(self._game.position.seats)
            at_the_table = (*evening.memory.names, *[""] * players)[:players]
        seated = roll_call.seating(
            roll, at_the_table, self._choices.typed_names, plan.stated_players
        )
        self._choices.seat(tuple(one.name for one in seated))
        self._plan = replace(plan, roll=roll, samples=tuple(one.voice for one in seated))
        count = len(seated) if len(seated) in PLAYER_COUNTS else plan.players_before
        evening.memory = replace(evening.memory, players=count)
        return seated

    def _withdraw_prompt(self) -> None:
        if self._prompt:
            self._floor.unsay(self._prompt)

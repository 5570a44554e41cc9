"""One game, and what is counted in it. The players know the truth, and know cards by sight."""

from collections import Counter
from random import Random

from benchmarks.simulated_table.cards import Cards
from benchmarks.simulated_table.device import Device
from benchmarks.simulated_table.habits import Habits
from companion.events import meanings as m
from companion.events import remarks as r
from companion.events.actions import Say, SayKind
from companion.events.meanings import Plain
from companion.events.state import Phase
from companion.rules.cards import Card

DRAW_LIMIT = PENALTY = 3
MOST_TURNS = 1000


class SimulatedGame:
    def __init__(self, seed: int, habits: Habits) -> None:
        self.counts: Counter[str] = Counter(games=1)
        self._habits = habits
        self._random = Random(seed)
        players, each = self._random.randint(2, 5), self._random.randint(5, 8)
        self._cards = Cards(self._random, players, each)
        self._device = Device(self._random, 0.0, players, each)
        self._device.hear(m.Lay(self._cards.pile[-1]))
        self._device.misheard = habits.misheard
        self._laid_by: dict[Card, int] = {}
        self._last_layer = 1
        self._forgot: set[int] = set()  # open to a knock
        self._late_knock = False
        self._wronged = 0  # by the last penalty
        self._is_unheeded = False  # the last card said found the game over, and did not resume it

    def play(self) -> Counter[str]:
        for _ in range(MOST_TURNS):
            if len(self._cards.holders) < 2:
                break
            self._turn()
        self._pause(5.0)
        self.counts["cut short"] = int(self._is_unheeded and not self._top_is_right)
        self.counts["end seen"] = int(self._is_thought_over)
        counts = self.counts
        counts["interruptions"] = (
            counts["objection"] + counts["question"] - counts["knock questions"]
        )
        counts["wrong penalties standing"] = counts["wrong penalties"] - counts["taken back"]
        return counts

    @property
    def _is_thought_over(self) -> bool:
        return self._device.referee.state.phase is Phase.OVER

    @property
    def _top_is_right(self) -> bool:
        return self._device.referee.state.top == self._cards.pile[-1]

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability

    def _turn(self) -> None:
        player, cards = self._cards.turn, self._cards
        self._forgot.discard(player)
        knock_after, self._late_knock = self._late_knock, False
        laying = self._draw_until_able(player)
        if laying:
            self._lay(player, laying)
        else:
            if not self._chance(self._habits.pass_unsaid):
                self._device.hear(Plain.PASS)
            cards.end_turn()
        if len(cards.holders) > 1:
            self._maybe_knock(player, bool(laying), knock_after)
        if self._chance(self._habits.chatter):
            self._device.hear_chatter()
        self._pause(self._random.uniform(1.5, 4.0))

    def _draw_until_able(self, player: int) -> list[Card]:
        for _ in range(DRAW_LIMIT):
            if (laying := self._cards.choose()) or not self._cards.draw(player):
                return laying
            if not self._chance(self._habits.draw_unsaid):
                self._device.hear(m.Draw())
            self._pause(1.0)
        return self._cards.choose()

    def _lay(self, player: int, laying: list[Card]) -> None:
        twist = self._cards.lay(laying)
        self._cards.end_turn()
        self._last_layer, left = player, len(self._cards.hands[player])
        calls = left == 1 and not self._chance(self._habits.forgets_call)
        if left == 1 and not calls:
            self._forgot.add(player)
        said = not self._chance(self._habits.card_unsaid)
        calls_apart = calls and (not said or self._chance(self._habits.calls_apart))
        if said:
            words: list[m.Meaning] = [m.Lay(card) for card in laying]
            words += [m.Twist(twist)] if twist else []
            self._announce(player, words + [m.Call("olsen")] * (calls and not calls_apart))
        if calls_apart:
            self._device.wait(0.6)
            self._device.hear(m.Call("olsen"))
        if left == 0 and self._chance(self._habits.says_out):
            self._device.wait(0.6)
            self._device.hear(Plain.OUT)
        self._pause(0.0)

    def _announce(self, player: int, words: list[m.Meaning]) -> None:
        was_over = self._is_thought_over
        self._laid_by |= dict.fromkeys(self._device.hear(*words), player)
        self._is_unheeded = was_over and not self._top_is_right
        self.counts["cards said"] += 1
        self.counts["top right"] += self._top_is_right

    def _maybe_knock(self, player: int, has_laid: bool, was_due: bool) -> None:
        habits = self._habits
        if player in self._forgot and self._chance(habits.knocks_rightly):
            self._late_knock = not was_due and self._chance(habits.knocks_late)
            if not self._late_knock:
                self._knock(presses=self._random.randint(1, 3))
        elif was_due and self._forgot:
            self._knock(presses=1)
        elif has_laid and 0 < len(self._cards.hands[player]) <= 2:
            if self._chance(habits.knocks_wrongly):
                self._knock(presses=1)
        elif self._chance(habits.mashes):
            for _ in range(self._random.randint(1, 5)):
                self._knock(presses=self._random.randint(1, 8))

    def _knock(self, presses: int) -> None:
        due = set(self._forgot)
        self._device.wait(self._random.uniform(0.3, 2.0))
        for _ in range(presses):
            self._device.press()
            self._device.wait(0.2)
        if self._chance(0.5):
            self._device.hear(Plain.KNOCK)
        self._pause(3.0)
        if due and due == self._forgot and self._chance(self._habits.answers):
            self._device.press()  # one more try, and then they let it go
            self._pause(3.0)
            self.counts["second knocks"] += 1
        self.counts["knocks"] += 1
        self.counts["rightful knocks"] += bool(due)
        self.counts["rightful knocks punished"] += bool(due - self._forgot)

    def _pause(self, seconds: float) -> None:
        self._device.wait(seconds)
        while said := self._device.take_said():
            replies = [reply for say in said if (reply := self._reply(say))]
            if replies and self._chance(self._habits.answers):
                self._device.wait(2.0)
                self._device.hear(replies[-1])
                self._device.wait(0.5)
            if any(map(self._names_the_wrong_seat, said)) and self._chance(self._habits.corrects):
                self._device.hear(m.SetTurn(self._cards.turn))

    def _reply(self, say: Say) -> m.Meaning | None:
        self.counts[say.kind] += 1
        match say.remark:
            case r.Penalty(caught):
                self.counts["penalties by name"] += len(caught)
                players = [self._who(named) for named in caught] or [min(self._forgot, default=0)]
                self._wronged = sum(not self._punish(player) for player in players)
                return Plain.NO if self._wronged else None
            case r.Fixed.PENALTY_TAKEN_BACK:
                self.counts["taken back"] += self._wronged
            case r.Fixed.NO_CAUSE | r.Safe() if self._forgot:
                return Plain.YES
            case r.DidForget(named):
                self.counts["knock questions"] += 1
                return _yes_if(self._who(named) in self._forgot if named else bool(self._forgot))
            case r.AskIfOut():
                return _yes_if(not self._cards.hands[self._last_layer])
            case r.IsOut() if self._cards.hands[self._last_layer]:
                self.counts["wrongly out"] += 1
                return Plain.NO
            case r.GameOver() if len(self._cards.holders) > 1:
                self.counts["early ends"] += 1
            case r.Fixed.WHICH_SUIT if self._cards.suit:
                return m.BareSuit(self._cards.suit)
        if say.kind is not SayKind.OBJECTION:
            return None
        # Nobody here breaks a rule, so they insist, or say the card again if it was misheard.
        top = self._cards.pile[-1]
        misheard = isinstance(say.remark, r.Misfit) and say.remark.card not in self._cards.pile
        return m.Lay(top) if misheard and self._chance(0.8) else Plain.YES

    def _who(self, named: r.Named) -> int:
        return self._laid_by.get(named.laid, named.player) if named.laid else named.player

    def _names_the_wrong_seat(self, say: Say) -> bool:
        match say.remark:
            case r.Penalty((named, *_)) | r.Safe(named) | r.DidForget(r.Named() as named):
                return self._who(named) != named.player
        return False

    def _punish(self, player: int) -> bool:
        self.counts["penalties"] += 1
        if player not in self._forgot:
            self.counts["wrong penalties"] += 1
            return False
        self._forgot.remove(player)
        for _ in range(PENALTY):
            self._cards.draw(player)
        return True


def _yes_if(truth: bool) -> Plain:
    return Plain.YES if truth else Plain.NO


def play_games(habits: Habits, seeds: range) -> Counter[str]:
    return sum((SimulatedGame(seed, habits).play() for seed in seeds), Counter())

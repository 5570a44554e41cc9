"""One evening of games, and what is counted in it. The players know the truth."""

from collections import Counter
from collections.abc import Iterator
from random import Random

from benchmarks.simulated_table.cards import Cards
from benchmarks.simulated_table.device import GUEST, Device
from benchmarks.simulated_table.habits import Habits
from companion.events import meanings as m
from companion.events import remarks as r
from companion.events.actions import Say, SayKind, Verdict
from companion.events.meanings import Asked, Plain
from companion.events.state import Phase
from companion.rules.cards import DECK, Card

PENALTY = 3
MOST_TURNS = 1000
PLAYERS = (2, 4, 6)
RUN_ON = 5.0


class SimulatedGame:
    """Nobody answers or corrects during play."""

    def __init__(self, random: Random, habits: Habits, cards: Cards, device: Device) -> None:
        self.counts: Counter[str] = Counter(games=1)
        self._random, self._habits, self._cards, self._device = random, habits, cards, device
        self._out: list[int] = []
        self._layers: dict[Card, int] = {}
        self._unpunished: set[int] = set()  # forgot the call, and are open until their next turn

    def play(self) -> Counter[str]:
        self._device.tell(m.Lay(self._cards.pile[-1]))
        self._device.result = None
        for _ in range(MOST_TURNS):
            if len(self._cards.holders) < 2:
                break
            self._turn()
        self._device.wait(RUN_ON)
        self._listen()
        state = self._device.referee.state
        if state.phase is Phase.OVER:
            is_right = (
                state.out[:1] == tuple(self._out[:1]) and [state.olsen] == self._cards.holders
            )
            self.counts["result right" if is_right else "result wrong"] += 1
        if self._habits.names_the_winner:
            self._name_the_winner()
        return self.counts

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability

    def _turn(self) -> None:
        cards, habits, player = self._cards, self._habits, self._cards.turn
        self._unpunished.discard(player)
        if self._chance(habits.misfit) and (misfit := cards.misfit()):
            self._device.hear(player, m.Lay(misfit))
        if laying := self._choose() if cards.owed else self._draw_until_able(player):
            self._lay(player, laying)
        elif cards.owed:
            self._draw_what_is_owed(player)
        else:
            cards.end_turn()
            self._announce(player, [Plain.PASS], not self._chance(habits.pass_unsaid))
        anyone = self._random.choice(list(cards.hands))
        if self._chance(habits.chatter):
            self._device.hear_mumble(anyone)
        if self._chance(habits.invented):
            self._device.hear(anyone, m.Lay(self._random.choice(DECK)))
        if self._chance(habits.comments / 2):
            self._device.hear(GUEST, m.Lay(cards.pile[-1]))
        if self._chance(habits.comments / 2):
            self._device.hear_mumble(GUEST)
        self._listen()

    def _draw_until_able(self, player: int) -> list[Card]:
        is_said = not self._chance(self._habits.silent_draws)
        for _ in range(self._habits.rules.draw_limit):
            if (laying := self._choose()) or not self._cards.draw(player):
                return laying
            if is_said:
                self._announce(player, [m.Draw()], is_said=True)
        return self._choose()

    def _draw_what_is_owed(self, player: int) -> None:
        owed = self._cards.owed
        for _ in range(owed):
            self._cards.draw(player)
        self._cards.end_turn()
        if not self._chance(self._habits.silent_draws):
            for count in self._random.choice([[owed], [owed], [1], [1] * owed]):
                self._announce(player, [m.Draw(count)], is_said=True)

    def _choose(self) -> list[Card]:
        habits = self._habits
        return self._cards.choose(
            self._chance(habits.saves_eights), self._chance(habits.lays_several)
        )

    def _lay(self, player: int, laying: list[Card]) -> None:
        cards, habits = self._cards, self._habits
        twist = cards.lay(laying)
        self._layers[laying[-1]] = player
        cards.end_turn(laying)
        left = len(cards.hands[player])
        calls = left == 1 and not self._chance(habits.forgets_call)
        is_said = not self._chance(habits.card_unsaid)
        calls_apart = calls and self._chance(habits.calls_apart if is_said else 0.5)
        words: list[m.Meaning] = [m.Lay(card) for card in laying]
        words += [m.Twist(twist)] if twist else []
        words += [m.Call("olsen")] * (calls and not calls_apart)
        self._announce(player, words, is_said)
        if calls_apart:
            self._device.hear(player, m.Call("olsen"), after=1.0)
        if left == 0:
            self._out.append(player)
            if self._chance(habits.says_out):
                self._device.hear(player, Plain.OUT, after=self._random.choice([1.0, 3.0]))
        elif left == 1 and not calls:
            if self._chance(habits.knocks_rightly):
                self._knock(player, laying[-1], is_rightful=True)
            else:
                self._unpunished.add(player)
        elif left <= 2 and self._chance(habits.knocks_wrongly):
            self._knock(player, laying[-1], is_rightful=False)

    def _announce(self, player: int, words: list[m.Meaning], is_said: bool) -> None:
        was_heard = is_said and self._device.hear(player, *words)
        if len(self._cards.holders) > 1:
            is_right = self._device.referee.state.turn == self._cards.turn
            self.counts.update({"moves": 1, "turn right": is_right})
            self.counts.update(
                {"moves heard": was_heard, "turn right, heard": is_right and was_heard}
            )

    def _knock(self, player: int, card: Card, is_rightful: bool) -> None:
        """The table punishes this player by itself, and an earlier one only when told outright."""
        self._listen()
        self._device.press()
        self._device.wait(1.0)
        said = self._listen()
        guilty = self._unpunished | ({player} if is_rightful else set())
        is_asked = any(say.kind is SayKind.QUESTION for say in said)
        self.counts["rightful" if is_rightful else "idle knocks"] += 1
        self.counts["knocks"] += 1
        for ruling in (say for say in said if say.verdict):
            self._count(ruling, guilty, player if is_rightful else None, card, is_asked)
            if ruling.verdict is Verdict.PENALTY:
                for caught in sorted(self._unpunished & set(ruling.players)):
                    self._unpunished.remove(caught)
                    self._penalise(caught)
        if is_rightful:
            self._penalise(player)

    def _count(
        self, ruling: Say, guilty: set[int], culprit: int | None, card: Card, is_asked: bool
    ) -> None:
        """`culprit` has just laid `card`, and forgotten the call."""
        remark, is_outright = ruling.remark, ruling.verdict is Verdict.PENALTY
        named = remark.caught if isinstance(remark, r.Penalty) else ()
        if isinstance(remark, r.IfOneCard | r.Safe) and remark.who:
            named = (remark.who,)
        seats = {who.player or self._layers.get(who.laid or card) for who in named}
        if ruling.verdict is Verdict.SAFE:
            guilty = {p for p, hand in self._cards.hands.items() if len(hand) == 1} - guilty
        is_wrong = not seats <= guilty
        self.counts.update({"rulings": 1, "wrong name": is_wrong, "outright": is_outright})
        self.counts["outright wrong"] += is_outright and is_wrong
        if is_outright or ruling.verdict is Verdict.CONDITIONAL:
            self.counts["idle knocks, ordered"] += not guilty
            if culprit and not is_asked and (culprit in seats or not seats):
                self.counts.update({"rightful, ordered": 1, "rightful, outright": is_outright})

    def _penalise(self, player: int) -> None:
        for _ in range(PENALTY):
            self._cards.draw(player)

    def _listen(self) -> list[Say]:
        said = self._device.take_said()
        for say in said:
            self.counts[say.kind] += 1
            if isinstance(say.remark, r.WentOut):
                self.counts["false news"] += bool(self._cards.hands[say.remark.player])
            elif isinstance(say.remark, r.GameOver):
                self.counts["false news"] += len(self._cards.holders) > 1
        return said

    def _name_the_winner(self) -> None:
        device, winner = self._device, self._out[0]
        if device.referee.state.phase is Phase.OVER and device.referee.state.out[0] != winner:
            device.tell(Plain.NO, m.Won(winner))
            self.counts["winners corrected"] += 1
        was_over = device.referee.state.phase is Phase.OVER
        device.result = device.referee.state if was_over else None
        device.tell(Plain.NEW_GAME)
        if device.referee.state.asked is Asked.PLAYER:
            device.tell(m.BarePlayer(winner))
            self.counts["winners asked for"] += 1
        elif not was_over:
            device.tell(Plain.YES)
        device.take_said()
        self.counts["winners named"] += 1
        self.counts["winner right"] += bool(device.result and device.result.out[:1] == (winner,))


def play_evening(habits: Habits, seed: int, spread: float) -> Iterator[tuple[Counter[str], Device]]:
    random = Random(seed)
    habits = habits.varied(random, spread)
    players, each = PLAYERS[seed % len(PLAYERS)], random.randint(5, 8)
    device = Device(random, habits, players, each)
    for _ in range(habits.games):
        cards = Cards(random, players, each, habits.rules)
        yield SimulatedGame(random, habits, cards, device).play(), device


def play_games(habits: Habits, seeds: range, spread: float = 0.5, first: int = 1) -> Counter[str]:
    """Counts each evening from its `first` game on."""
    total: Counter[str] = Counter()
    for seed in seeds:
        for counts, _ in list(play_evening(habits, seed, spread))[first - 1 :]:
            total.update(counts)
    return total

"""Which moves count in which phase, and which part takes them. All others are table talk."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from companion.events import meanings as m
from companion.events import remarks as r
from companion.events.actions import Signal
from companion.events.meanings import Plain
from companion.events.state import Phase
from companion.referee import enquiries, thresholds
from companion.referee.announcements import Correction, Drawing, Laying, Move, Spoken
from companion.referee.phases import Phases
from companion.referee.questions import Topic
from companion.rules import legality

Handler = Callable[[], object]  # False if the move turned out to be table talk


def handler_for(table: Phases, move: Move, spoken: Spoken) -> Handler | None:
    return (
        _answer(table, move, spoken)
        or _in_any_phase(table, move, spoken)
        or (None if table.rest.is_resting else _while_awake(table, move))
        or _PHASES[table.phase](table, move, spoken)
    )


def press(table: Phases, spoken: Spoken) -> None:
    """Only the first press of a run does anything, so mashing is one press."""
    if table.knocks.continues_a_run(spoken.at):
        return
    if table.phase is Phase.RESTING:
        table.wake()
    elif table.phase is Phase.PLAYING or (
        table.phase is Phase.OVER and table.knocks.may_reopen_the_game(spoken.at)
    ):
        table.knocks.knock(spoken.at)
    elif (
        table.phase is Phase.SETUP
        or spoken.at.start - table.finish.ended_at > thresholds.GENTLE_END
    ):
        table.open_setup(spoken)


def _answer(table: Phases, move: Move, spoken: Spoken) -> Handler | None:
    question = table.questions.open
    if question is None:
        return None
    handler = question.yes if move is Plain.YES else question.no if move is Plain.NO else None
    if question.named and (player := _player_named(table, move, spoken)):
        handler = partial(question.named, player)
    return handler and partial(table.questions.answer, handler, spoken)


def _player_named(table: Phases, move: Move, spoken: Spoken) -> int | None:
    match move:
        case m.BarePlayer(player) | m.BareNumber(player):
            return player
        case m.Won(player) | m.IsOut(player) if table.questions.topic is Topic.WHO_WON:
            return player
        case Plain.OUT if table.questions.topic is Topic.WHO_WON:  # "jeg vant"
            return table.game.belief.seat_of(spoken.voice)
    return None


def _in_any_phase(table: Phases, move: Move, spoken: Spoken) -> Handler | None:
    tell = table.floor.tell
    match move:
        case Plain.NEW_GAME:
            return partial(table.new_game, spoken)
        case Plain.ASK_TOP | Plain.ASK_SUIT | Plain.ASK_TURN | m.AskLaid():
            if table.in_mid_game:
                return lambda: tell(enquiries.about_the_game(table.game, move))
            return partial(tell, r.Fixed.NO_GAME)
        case Plain.ASK_RULES:
            return partial(tell, r.TheRules(table.choices.preferences.rules))
        case Plain.ASK_TALLY:
            return lambda: tell(r.Tally(table.evening.tonight))
        case Plain.ASK_CODE:
            return lambda: None  # the loop knows the code, and answers
        case Plain.HELP:
            return table.give_help
        case m.SetNames(names):
            return partial(_set_names, table, names)
        case m.SetVolume(volume):
            return partial(table.choices.set_volume, volume)
        case Plain.END_GAME:
            return partial(table.end_game, spoken)
        case Plain.RESUME if table.phase is not Phase.OVER:
            return table.wake
    return None


def _while_awake(table: Phases, move: Move) -> Handler | None:
    choices = table.choices
    match move:
        case Plain.REPEAT:
            return table.repeat
        case Plain.LOUDER | Plain.QUIETER:
            return partial(choices.turn_volume, 1 if move is Plain.LOUDER else -1)
        case Plain.TALK_MORE | Plain.TALK_LESS:
            return partial(choices.turn_talk, 1 if move is Plain.TALK_MORE else -1)
        case Plain.SAY_TURNS | Plain.HIDE_TURNS:
            return partial(choices.say_turns, move is Plain.SAY_TURNS)
        case m.SetRule() if table.in_mid_game:
            return partial(table.floor.tell, r.Fixed.RULES_BETWEEN_GAMES)
        case m.SetRule(name, value):
            return partial(choices.set_rule, name, value)
        case Plain.PAUSE if table.phase is not Phase.OVER:
            return table.pause
    return None


def _between_games(table: Phases, move: Move, spoken: Spoken) -> Handler | None:
    match move:
        case Plain.AGAIN:
            return partial(table.open_setup, spoken)
        case m.Players(count):
            return lambda: table.between_games().set_players(count)
        case m.CardsEach(count):
            return lambda: table.between_games().set_cards(count)
        case m.Starts(player):
            return lambda: table.between_games().set_starter(player)
        case m.Introduces(name):
            return lambda: table.between_games().introduce(name, spoken.voice)
        case m.Leaves(player):
            return lambda: table.between_games().leave(player)
        case m.UnusableName():
            return partial(table.floor.tell, r.Fixed.UNUSABLE_NAME)
    return None


def _in_setup(table: Phases, move: Move, spoken: Spoken) -> Handler | None:
    match move:
        case Laying(cards=(card,)) | m.SetTop(card) | Correction(Laying(cards=(card,))):
            return partial(table.turn_up, card)
        case m.BareNumber(number) if table.setup.wants_a_number:
            return partial(table.setup.answer_number, number)
        case m.SetTurn(player):
            return partial(table.setup.set_starter, player)
        case m.Won(player) if table.evening.goes_on and table.setup.has_the_last_names:
            return partial(table.correct_the_winner, player, spoken)
        case Plain.UNDO:
            return partial(table.undo, spoken)
    return _between_games(table, move, spoken)


def _in_play(table: Phases, move: Move, spoken: Spoken) -> Handler | None:
    play, repairs, position = table.play, table.repairs, table.game.position
    match move:
        case Drawing(passes=False) if table.knocks.is_paying(spoken):
            return table.floor.tick
        case Laying() | Drawing():
            return partial(play.move, move, spoken)
        case m.Draw(count) if position.drawn:  # "ett til"
            return partial(play.move, Drawing(count), spoken)
        case m.Call(words):
            return partial(_call, table, words, spoken)
        case Plain.KNOCK:
            return partial(press, table, spoken)
        case Plain.SAID_CALL:
            return partial(table.knocks.claims_to_have_called, spoken)
        case Plain.OUT:
            return partial(table.finish.claim, spoken)
        case Plain.AGAIN:
            return partial(table.again, spoken)
        case m.BareSuit(suit) if play.awaits_suit:
            return partial(play.name_suit, suit, spoken)
        case m.SetTop(card):
            return partial(repairs.set_top, card, spoken)
        case m.SetSuit(suit):
            return partial(repairs.set_suit, suit, spoken)
        case m.SetTurn(player):
            return partial(repairs.set_turn, player, spoken)
        case m.Starts(player) if len(position.waiting) == len(position.seats):
            return partial(repairs.set_turn, player, spoken)
        case m.Leaves(player):
            return partial(repairs.leave, player, spoken)
    return _second_thoughts(table, move, spoken)


def _in_a_rest(table: Phases, move: Move, spoken: Spoken) -> Handler | None:
    if table.setup.is_open:
        return partial(table.open_setup, spoken) if move is Plain.AGAIN else None
    if isinstance(move, Laying | Drawing):
        return partial(table.move_in_a_rest, move, spoken)
    return partial(table.again, spoken) if move is Plain.AGAIN and table.may_be_played_out else None


def _after_the_end(table: Phases, move: Move, spoken: Spoken) -> Handler | None:
    lay = table.game.last_lay
    match move:
        case Laying() | Drawing() if table.may_resume(spoken):
            return partial(table.move_after_the_end, move, spoken)
        case m.Call(words) if (
            lay is table.game.history and spoken.at.start - lay.at.end <= thresholds.NEW_CALL
        ):
            return partial(_call, table, words, spoken)
        case Plain.KNOCK if table.knocks.may_reopen_the_game(spoken.at):
            return partial(press, table, spoken)
        case m.Draw(only_after_a_draw=True) if not table.may_resume(spoken):  # "en til"
            return partial(table.open_setup, spoken)
        case Plain.OUT if table.may_resume(spoken):
            return partial(_out_after_the_end, table, spoken)
    # After a while the result stands, whatever is said at dinner.
    is_fresh = (
        table.floor.now - max(table.finish.ended_at, table.started_at) <= thresholds.REST_AFTER
    )
    may_change = (is_fresh or spoken.tapped) and (
        move is Plain.UNDO or not table.game.position.stopped
    )
    return _between_games(table, move, spoken) or (
        _second_thoughts(table, move, spoken) if may_change else None
    )


def _second_thoughts(table: Phases, move: Move, spoken: Spoken) -> Handler | None:
    repairs, is_over = table.repairs, table.game.position.over
    match move:
        case Plain.UNDO:
            return partial(table.undo, spoken)
        case Correction(instead):
            return partial(repairs.correct, instead, spoken)
        case m.SetCount(player, count) if count or not is_over:
            return partial(repairs.set_count, player, count, spoken)
        case m.IsOut(player) if not is_over or player in table.game.position.out:
            return partial(repairs.set_count, player, 0, spoken)
        case m.NotOut(player):
            return partial(repairs.set_count, player, None, spoken)
        case m.Won(player):
            return partial(repairs.set_winner, player, spoken)
    return None


def _call(table: Phases, words: str, spoken: Spoken) -> None:
    """It ticks whoever it goes to, so that the tick gives nothing away."""
    if not spoken.tapped and not legality.is_call(table.game.rules, words):
        return
    if Signal.TICK not in table.floor.actions:
        table.floor.emit(Signal.TICK)
    held = table.play.held_laying
    if held and held.cards and not table.game.position.exposed:
        table.play.amend_held(Laying(calls=(words,)))
    else:
        table.knocks.call(spoken)


def _out_after_the_end(table: Phases, spoken: Spoken) -> None:
    """After a card that did not fit, "ferdig" shows that they were playing on after all."""
    if any(isinstance(held.move, Laying) for held in table.overheard.moves):
        table.resume(spoken)
    table.finish.claim(spoken)


def _set_names(table: Phases, names: tuple[str, ...]) -> None:
    table.choices.set_names(names)
    table.setup.forget_roll()
    if table.in_mid_game:
        memory = table.evening.memory
        table.evening.memory = replace(memory, names=names[: len(table.game.position.seats)])
    table.floor.tick()


_PHASES: dict[Phase, Callable[[Phases, Move, Spoken], Handler | None]] = {
    Phase.SETUP: _in_setup,
    Phase.PLAYING: _in_play,
    Phase.RESTING: _in_a_rest,
    Phase.OVER: _after_the_end,
}

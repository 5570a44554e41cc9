"""Setting up, resting, ending, and the next game."""

from dataclasses import replace

from companion.events import remarks as r
from companion.events.meanings import Asked
from companion.events.records import Decision, Step, tally_with
from companion.events.state import Phase, Talk
from companion.referee import counts, enquiries, knock, play, thresholds
from companion.referee.announcements import Drawing, Laying
from companion.referee.session import Knocks, Session, Setup, Topic, Wait
from companion.rules import moves
from companion.rules.cards import Card
from companion.rules.game import HAND_SIZES, PLAYER_COUNTS, Game, deal


def button(s: Session) -> None:
    """Only the first press of a run does anything, so mashing is one press."""
    if knock.continues_a_run(s):
        return
    if s.phase is Phase.PLAYING:
        knock.knock(s)
    elif s.phase is Phase.RESTING:
        wake(s)
    elif s.now - s.over_at > thresholds.GENTLE_END or s.setup:
        open_setup(s)


def new_game(s: Session) -> None:
    if s.in_mid_game:
        s.ask(r.Fixed.CONFIRM_NEW_GAME, Topic.NEW_GAME)
    else:
        open_setup(s)


def end_game(s: Session) -> None:
    if s.in_mid_game:
        s.ask(r.Fixed.CONFIRM_END_GAME, Topic.END_GAME)
    else:
        s.setup = None if s.steps else Setup(invited=False)
        s.tell(r.Fixed.STOPPED)


def stop_game(s: Session) -> None:
    s.drop_loose_ends()
    s.resting = False
    s.push(Decision.STOP, moves.stop(s.game))


def open_setup(s: Session) -> None:
    _invite(s)
    prompt(s)


def leave_setup(s: Session) -> None:
    """Goes back to the game that "nytt spill" put an end to."""
    if not s.steps:
        s.tell(r.Fixed.NOTHING_TO_UNDO)
        return
    s.setup = None
    if s.game.stopped:
        s.pop()
    s.tick()
    s.chat(r.Fixed.UNDONE, *enquiries.position(s))


def asked_in_setup(s: Session) -> Asked | None:
    invited = s.phase is Phase.SETUP and s.setup and s.setup.invited
    return Asked.NUMBER if invited and None in (s.memory.players, s.memory.cards) else None


def set_players(s: Session, count: int) -> None:
    if count in PLAYER_COUNTS:
        s.memory = replace(s.memory, players=count)
        open_setup(s)
    else:
        s.tell(r.Fixed.PLAYERS_OUT_OF_RANGE)


def set_cards(s: Session, count: int) -> None:
    if count in HAND_SIZES:
        s.memory = replace(s.memory, cards=count)
        open_setup(s)
    else:
        s.tell(r.Fixed.CARDS_OUT_OF_RANGE)


def answer_number(s: Session, number: int) -> None:
    (set_players if s.memory.players is None else set_cards)(s, number)


def set_starter(s: Session, player: int) -> None:
    players = s.memory.players or max(PLAYER_COUNTS)
    if 1 <= player <= players:
        _invite(s)
        s.setup = Setup(invited=True, starter=player)
        s.tick()
    else:
        s.tell(r.NoSuchPlayer(players) if s.memory.players else r.Fixed.PLAYERS_OUT_OF_RANGE)


def turn_up(s: Session, card: Card) -> None:
    players, cards = s.memory.players, s.memory.cards
    if s.setup and s.setup.invited and players and cards:
        starter = s.setup.starter if s.setup.starter <= players else 1
        _shelve(s, players)
        s.steps = (Step(Decision.DEAL, deal(players, cards, card, starter)),)
        s.setup, s.knocks, s.laid, s.active_at = None, Knocks(), {}, s.now
        s.tick()
        if s.preferences.talk is Talk.EVERY_CARD:
            s.tell(*enquiries.position(s))
    elif not s.hinted:
        s.hinted = True
        prompt(s)


def prompt(s: Session) -> None:
    s.tell(enquiries.next_in_setup(s))


def rest(s: Session) -> None:
    s.release(Wait.NEWS)
    s.drop_loose_ends()
    s.resting = True
    s.tell(r.Fixed.RESTING)


def wake(s: Session) -> None:
    if s.setup:
        open_setup(s)
        return
    if s.resting:
        s.resting, s.awaited = False, None
    s.active_at = s.now
    s.tell(*enquiries.position(s))


def may_resume(s: Session) -> bool:
    was_played_out = s.game.out and s.steps[-1].decision not in (Decision.LEAVE, Decision.STOP)
    if not was_played_out or s.spoken.began - s.played_on_at > thresholds.GENTLE_END:
        return False
    return not moves.bring_back(s.game, s.game.out[-1], s.rules).over


def move_after_the_end(s: Session, move: Laying | Drawing) -> None:
    """A card that fits resumes the game. Other moves, in silence, keep that door open."""
    game = moves.bring_back(s.game, s.game.out[-1], s.rules)
    if isinstance(move, Laying) and move.cards[-1:] == (game.top,):
        return
    if isinstance(move, Laying) and not move.cards and s.game.just_laid and game.suit is None:
        return  # the suit for the eight that ended the game
    s.played_on_at = s.now
    if isinstance(move, Drawing):
        return
    if not play.fits(s, game, move) and not play.fits_the_held(s, game, move):
        s.held = move
        return
    _resume(s, game)
    play.lay(s, move)


def out_after_the_end(s: Session) -> None:
    """A card that did not fit, and then "ferdig": they were playing on after all."""
    _resume(s, moves.bring_back(s.game, s.game.out[-1], s.rules))
    play.insist(s)
    counts.claim_out(s)


def _resume(s: Session, game: Game) -> None:
    s.cancel(Wait.NEWS)
    s.push(Decision.REPAIR, game)
    s.awaited = None
    s.chat(r.Fixed.PLAYING_ON)


def _invite(s: Session) -> None:
    s.release(Wait.NEWS)
    s.drop_loose_ends()
    s.setup = replace(s.setup, invited=True) if s.setup else Setup(invited=True)
    s.resting = s.hinted = False
    s.active_at = s.now


def _shelve(s: Session, players: int) -> None:
    results, names = [s.saved.result], s.preferences.names[:players]
    same_table = s.steps and len(s.game.seats) == players and s.memory.names == names
    same_evening = same_table and s.now - s.over_at < thresholds.EVENING_BREAK
    s.memory = replace(
        s.memory,
        names=names,
        evening=tally_with(s.memory.evening, results) if same_evening else (),
        family=tally_with(s.memory.family, results),
    )
    s.deals += 1

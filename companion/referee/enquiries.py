"""Answers to the table's questions. None of them gives away a count."""

from itertools import islice

from companion.events import meanings as m
from companion.events import remarks as r
from companion.events.actions import Remark
from companion.events.meanings import Plain, RuleTopic
from companion.events.moves import Spoken
from companion.events.results import name_in_the_tally, person
from companion.events.state import TallyRow
from companion.referee import evening, series
from companion.referee.shown import waiting_for, where_we_are
from companion.referee.state import State
from companion.rules import legality
from companion.rules.cards import Card, Rank
from companion.rules.game import LEFT, PLAYER_COUNTS
from companion.rules.house import HouseRules
from companion.rules.legality import Foul, Lead

ABOUT_THE_GAME = (Plain.ASK_TOP, Plain.ASK_SUIT, Plain.ASK_TURN, m.AskLaid)
ABOUT_THE_RULES = (Plain.ASK_RULES, m.AskRule, m.AskCard)
ABOUT_THE_SCORE = (Plain.ASK_TALLY, Plain.ASK_WINNER, m.AskWins)
_LAST_CARDS = 3


def about_the_game(state: State, question: Plain | m.AskLaid, _: Spoken) -> State:
    position = state.position
    match question:
        case m.AskLaid(suit) if state.rules.coach:
            return state.tell(r.LaidSoFar(suit, position.laid_of(suit)))
        case m.AskLaid():
            return state.tell(r.Fixed.NO_COACH)
        case Plain.ASK_SUIT:
            return state.tell(r.SuitInForce(position.suit, position.twisted))
    return state.tell(where_we_are(state)[question is Plain.ASK_TURN])


def who_begins(state: State, _: Plain, __: Spoken) -> State | None:
    if not (state.setup and state.seats):
        return None
    by_rule = series.starter(state, state.names, state.seats)
    return state.tell(r.OpensTheGame(state.setup.starter or by_rule or 1))


def about_the_rules(state: State, question: Plain | m.AskRule | m.AskCard, _: Spoken) -> State:
    match question:
        case m.AskRule(topic):
            direction = state.position.effects.direction if state.in_mid_game else LEFT
            return state.tell(r.AboutARule(topic, _rules(state), direction))
        case m.AskCard(rank):
            return state.tell(r.AboutARank(rank, _rules(state)))
    return state.tell(r.TheRules(_rules(state)))


def about_the_score(state: State, question: Plain | m.AskWins, _: Spoken) -> State:
    tonight, ever = evening.tonight(state), evening.ever(state)
    winners = tuple(row for row in ever if row.wins)[: max(PLAYER_COUNTS)]
    match question:
        case m.AskWins(int(player)) if player > 0:
            name = name_in_the_tally(state.names, player)
            rows = (row for row in ever if person(row.player) == person(name))
            return state.tell(r.Wins((next(rows, TallyRow(name, 0, 0, 0)),)))
        case Plain.ASK_WINNER if results := evening.results(state):
            return state.tell(r.LastWinner(results[-1].winner))
        case Plain.ASK_TALLY if wins := _rules(state).match:
            return state.tell(r.MatchStands(series.standing(state), wins))
        case Plain.ASK_TALLY if tonight == ever:
            return state.tell(r.Tally(tonight))
        case Plain.ASK_TALLY:
            so_far = r.Tally(tonight) if tonight else r.Fixed.NO_WINS_TONIGHT
            return state.tell(so_far, r.Wins(winners[:1], in_all=True))
    return state.tell(r.Wins(winners, in_all=tonight != ever))


def may_lay(state: State, question: m.AskMayLay, _: Spoken) -> State:
    """By the cards on the table alone: whether it is somebody's last is not for it to say."""
    rules, under = _rules(state), question.on
    if under and state.in_mid_game and _may_be(under, state.position.top):
        under = None
    if under and under.suit and under.rank:
        return state.tell(*_verdict(question.card, Lead(under.suit, under.rank, False), rules))
    if under or not state.in_mid_game:
        is_eight = question.card.rank is Rank.EIGHT
        rule = r.AboutARule(RuleTopic.LAYING, rules, LEFT)
        return state.tell(r.AboutARank(Rank.EIGHT, rules) if is_eight else rule)
    if state.position.suit is None:
        return state.tell(r.SuitInForce(None, False))
    return state.tell(*_verdict(question.card, state.position.lead, rules))


def last_cards(state: State, _: Plain, __: Spoken) -> State:
    """The oldest first. Nothing is said of calls, since that would tell who had made none."""
    lays: list[Remark] = []
    suit = state.position.suit
    for link in islice((link for link in state.history if link.laid), _LAST_CARDS):
        laid, position = link.laid, link.position
        assert laid
        twist = (laid.suit if lays else suit) if laid.twisted else None
        lays.insert(
            0, r.WhoLaid(position.mover if position.turn_is_sure else None, laid.cards, twist)
        )
    top, *turn = where_we_are(state)
    last = state.history.last_lay
    is_on_top = last and last.laid and last.laid.cards[-1] == state.position.top
    return state.tell(*lays, *([] if is_on_top else [top]), *turn)


def where(state: State, _: Plain, __: Spoken) -> State:
    out = state.told if state.in_mid_game else ()
    state = state.tell(*map(r.WentOut, out), *where_we_are(state))
    return state.tell(r.Fixed.RESTING) if state.is_resting else state


def who_plays(state: State, _: Plain, __: Spoken) -> State:
    players = state.seats if state.setup else len(state.position.seats)
    return state.tell(r.Seating(players) if players else r.Fixed.NO_PLAYERS_YET)


def listening(state: State, _: Plain, __: Spoken) -> State:
    state = state.tell(r.Fixed.LISTENING)
    return state.tell(r.Fixed.RESTING) if state.is_resting else state


def help_them(state: State, _: Plain, __: Spoken) -> State:
    if state.is_resting:
        return state.tell(r.Fixed.RESTING)
    return state.tell(r.Fixed.HELP_IN_PLAY if state.in_mid_game else waiting_for(state))


def repeat(state: State) -> State:
    return state.tell(*(state.last_said or where_we_are(state)))


def _rules(state: State) -> HouseRules:
    return state.rules if state.in_mid_game else state.chosen.rules


def _may_be(said: Card, card: Card) -> bool:
    return said.suit in (None, card.suit) and said.rank in (None, card.rank)


def _verdict(card: Card, lead: Lead, rules: HouseRules) -> list[Remark]:
    eights = not legality.eights_are_plain(lead, rules)
    instead = r.MustDraw(lead.owed, rules.draw_two) if lead.owed else r.WhatFits(lead, eights)
    if card == Card(None, None):
        return [instead]
    whole = Card(card.suit or lead.suit, card.rank or lead.rank)
    foul = legality.lay_foul(lead, rules, [whole], None)
    if foul is Foul.FIRST_ROUND_EIGHT:
        return [r.DoesNotFit(card), r.Fixed.NO_FIRST_ROUND_TWIST]
    if foul:
        return [r.DoesNotFit(card), instead]
    is_any = card.rank is lead.rank or (card.suit is lead.suit and not lead.owed)
    is_any |= card.rank is Rank.EIGHT and eights
    if is_any or card == whole:
        return [r.Fits(card)]
    if card.rank is Rank.EIGHT:
        return [r.FitsOnlyAs(whole, is_a_no=True), r.Fixed.NO_FIRST_ROUND_TWIST]
    return [r.FitsOnlyAs(whole, is_a_no=card.rank is None)]

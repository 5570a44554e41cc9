"""Remarks to Norwegian, short enough for a seven-year-old."""

from collections.abc import Sequence

from companion.events import remarks as r
from companion.events.actions import Remark, RobotRemark
from companion.events.public import ROBOT_NAME
from companion.events.remarks import Fixed
from companion.events.state import TallyRow
from companion.language import host, rule_book
from companion.language import words as w
from companion.language.card_names import card, number
from companion.language.robot_sentences import common_remarks, robot_sentence
from companion.rules.cards import Card, Rank, Suit
from companion.rules.game import PLAYER_COUNTS
from companion.rules.house import HouseRules

_FIXED = {
    Fixed.READY: "Klar.",
    Fixed.HOW_TO_START: "Trykk på knappen, eller si nytt spill.",
    Fixed.HOW_MANY_PLAYERS: "Hvor mange er dere? Eller si hva dere heter, én og én.",
    Fixed.NEXT_NAME: "Hva heter nestemann?",
    Fixed.UNUSABLE_NAME: "Det navnet kan jeg ikke bruke i spillet. Har du et kallenavn?",
    Fixed.HOW_MANY_CARDS: "Hvor mange kort skal dere ha hver?",
    Fixed.PLAYERS_OUT_OF_RANGE: "Dere må være fra to til seks spillere.",
    Fixed.CARDS_OUT_OF_RANGE: "Dere kan ha fra fem til åtte kort hver.",
    Fixed.NUMBER_OUT_OF_RANGE: "Det går ikke an.",
    Fixed.FROM_THE_NEXT_GAME: "Dette gjelder fra neste spill.",
    Fixed.NO_GAME: "Det er ikke noe spill i gang.",
    Fixed.NO_FIRST_ROUND_TWIST: "Du kan ikke vri med åtter i første runde.",
    Fixed.ONE_CARD_AT_A_TIME: "Du kan bare legge ett kort om gangen.",
    Fixed.NO_OUT_ON_EIGHT: "Du kan ikke gå ut på en åtter.",
    Fixed.WHICH_SUIT: "Hvilken farge vrir du til?",
    Fixed.WHICH_ON_TOP: "Hvilken farge ligger øverst?",
    Fixed.SAY_IT_AGAIN: "Da må du si det på nytt.",
    Fixed.CONFIRM_NEW_GAME: "Vil dere begynne på nytt?",
    Fixed.CONFIRM_END_GAME: "Vil dere slutte nå?",
    Fixed.WHO_WON: "Hvem vant?",
    Fixed.WHO_HAS_ONE: "Hvem har bare ett kort?",
    Fixed.NO_CAUSE: "Jeg tror ingen har glemt noe.",
    Fixed.NO_MORE_CAUSE: "Jeg tror ingen flere har glemt noe.",
    Fixed.NO_KNOCK: "Ingen har banket ennå.",
    Fixed.NO_CALL_NEEDED: "Ingen straff. Vi spiller uten Olsen.",
    Fixed.PENALTY_TAKEN_BACK: "Da blir det ingen straff.",
    Fixed.PENALTY_STANDS: "Da blir straffen stående.",
    Fixed.TABLE_DECIDES: "Det må de andre si ja til.",
    Fixed.LET_PASS: "Da godtar vi det.",
    Fixed.NOT_IN_THE_LAST_GAME: "Den spilleren var ikke med sist.",
    Fixed.PRACTICE_LATER: "Vi kan øve når spillet er ferdig.",
    Fixed.UNDONE: "Da tar vi det tilbake.",
    Fixed.NOTHING_TO_UNDO: "Det er ikke mer å angre på.",
    Fixed.PLAYING_ON: "Da spiller vi videre.",
    Fixed.RESTING: "Si fortsett når dere vil spille videre.",
    Fixed.HELP_IN_PLAY: (
        "Si kortet du legger, eller si trekker eller pass. "
        "Hører jeg feil, si angre, eller si hva som ligger. "
        "Du kan spørre hva som ligger, hvem sin tur det er, og hvordan reglene er."
    ),
    Fixed.NO_COACH: "Det må dere huske selv.",
    Fixed.LOUDER: "Nå snakker jeg høyere.",
    Fixed.QUIETER: "Nå snakker jeg lavere.",
    Fixed.LOUDEST: "Jeg kan ikke snakke høyere.",
    Fixed.QUIETEST: "Jeg kan ikke snakke lavere.",
    Fixed.TALKS_LITTLE: "Jeg sier bare det jeg må.",
    Fixed.TALKS_NORMALLY: "Jeg snakker som vanlig.",
    Fixed.TALKS_EVERY_CARD: "Jeg sier hvert kort høyt.",
    Fixed.SAYS_TURNS: "Jeg skal si hvem sin tur det er.",
    Fixed.HIDES_TURNS: "Da holder dere orden på turen selv.",
    Fixed.LISTENING: "Ja, jeg hører deg.",
    Fixed.NO_TELLING: "Det sier jeg ikke. Dere må følge med selv.",
    Fixed.NO_WINS_TONIGHT: "Ingen har vunnet ennå i kveld.",
    Fixed.NO_PLAYERS_YET: "Jeg vet ikke hvem som er med ennå.",
    Fixed.UNKNOWN_RULE: "Den regelen kan jeg ikke.",
    Fixed.SAY_CARDS_ALOUD: "Jeg ser ikke kortene, så si høyt hva dere legger, og når dere trekker.",
    Fixed.REMEMBER_TO_SAY: "Husk å si kortene høyt, ellers klarer jeg ikke å følge med.",
    Fixed.WILL_GUIDE: "Gjerne! Jeg hjelper dere underveis.",
    Fixed.WILL_NOT_GUIDE: "Fint, da forklarer jeg ikke mer.",
    Fixed.WHAT_IS_YOUR_NAME: "Hva heter du? Si: jeg heter, og så navnet ditt.",
    Fixed.WAIT_FOR_THE_NEXT: "Vent til neste spill, og si hva du heter da.",
    Fixed.WHO_STEPS_OUT: "Si hvem vi skal hoppe over. For eksempel: vi hopper over spiller to.",
    Fixed.JOURNAL_DAMAGED: "Noe av det jeg hadde lagret, var ødelagt. Jeg bruker resten.",
    Fixed.JOURNAL_TOO_NEW: "Spillet er lagret av en nyere utgave. Jeg har lagt det til side.",
    Fixed.GAMES_MISSING: "Noen av de gamle spillene er borte. Jeg teller med resten.",
    Fixed.CANNOT_SAVE: "Jeg får ikke lagret spillet, men vi kan spille likevel.",
}
_CHEERS = ("{} vant! Gratulerer!", "{} vant! Godt spilt!", "Hurra, {} vant!", "{} vant! Bravo!")
_FIRST_OUT = ("{} gikk ut først! Bra spilt!", "Hurra, {} gikk ut først!", "{} gikk ut først!")
_COMFORTS = (
    "{} ble Olsen. Bedre lykke neste gang!",
    "{} ble Olsen, men kjempet godt.",
    "{} ble Olsen denne gangen. Lykken snur nok!",
)


def sentence(remark: Remark, names: Sequence[str]) -> str:
    if isinstance(remark, Fixed):
        return _FIXED[remark]
    if isinstance(remark, RobotRemark):
        return robot_sentence(remark, lambda seat: w.player(seat, names))
    return w.capital(
        _about_cards(remark)
        or _about_house_rules(remark, names)
        or _about_a_knock(remark, names)
        or _about_players(remark, names)
        or host.sentence(remark, names)
        or _about_the_game(remark, names)
    )


def common_sentences(names: Sequence[str], rules: HouseRules | None = None) -> list[str]:
    """Those worth synthesising ahead, the most urgent first, with one of each that names a card."""
    rules = rules or HouseRules()
    seats = range(1, (len(names) if len(names) in PLAYER_COUNTS else 4) + 1)
    one, other = Card(Suit.HEARTS, Rank.FIVE), Card(Suit.SPADES, Rank.NINE)
    cards, call = rules.knock_penalty, rules.call
    remarks: list[Remark] = [Fixed.READY, Fixed.NO_CAUSE]
    for who in (*(r.Named(seat) for seat in seats), r.Named(None, one)):
        remarks += [
            r.Penalty((who,), cards, call),
            r.IfOneCard(who, cards, call),
            r.Safe(who, call),
        ]
    remarks += [
        r.IfOneCard(None, cards, call),
        *(r.Misfit(one, other), r.DidYouSay(one), r.TakenBack(one), r.OnTop(one, one.suit)),
        Fixed.WHICH_SUIT,
        r.DrawLimit(rules.draw_limit),
        *map(r.MustFollow, Suit),
        *(r.DrawTwo(seat, cards) for cards in (2, 4) for seat in seats if rules.draw_two),
        *(r.Skips((seat,), 1) for seat in seats if rules.skip),
        *(r.Reverses(seat, 1) for seat in seats if rules.reverse),
        *(about(seat) for about in (r.WentOut, r.AskIfOut, r.Turn) for seat in seats),
        *(r.DidForget(r.Named(seat), call) for seat in seats),
        *(r.DidCall(seat, call) for seat in seats),
        r.Penalty((r.Named(1), r.Named(2)), cards, call),
        *Fixed,
    ]
    remarks += common_remarks() if ROBOT_NAME in names else []
    return list(dict.fromkeys(sentence(remark, names) for remark in remarks))


def _about_cards(remark: Remark) -> str | None:
    match remark:
        case r.Misfit(laid, top):
            return f"{card(laid)} passer ikke på {card(top)}."
        case r.MustFollow(suit):
            return f"Nå må du legge {suit}, eller en åtter."
        case r.SuitInForce(None, _):
            return "Jeg vet ikke fargen."
        case r.SuitInForce(suit, twisted):
            return f"Det er vridd til {suit}." if twisted else f"Fargen er {suit}."
        case r.OnTop(top, suit):
            twist = f" Det er vridd til {suit}." if suit not in (None, top.suit) else ""
            return f"Det ligger {card(top)}.{twist}"
        case r.Echo(rank, top_suit, count, twist_to):
            cards = w.laid(rank, top_suit, count)
            return f"{cards}, vridd til {twist_to}." if twist_to else f"{cards}."
        case r.DidYouSay(laid):
            return f"Sa du {card(laid)}?"
        case r.TakenBack(laid):
            return f"Da tar vi tilbake {card(laid)}."
        case r.LetLie(laid):
            return f"Da lar vi {card(laid)} ligge."
        case r.DrawLimit(limit):
            return f"Du kan bare trekke {w.cards(limit)}. Legg et kort, eller si pass."
        case r.LaidSoFar(suit, 0):
            return f"Det er ikke lagt noen {suit}."
        case r.LaidSoFar(suit, count):
            return f"Det er lagt {number(count)} {suit}."
    return None


def _about_house_rules(remark: Remark, names: Sequence[str]) -> str | None:
    match remark:
        case r.DrawTwo(int(player), cards):
            return f"{w.player(player, names)}, trekk {number(cards)}!"
        case r.DrawTwo(None, cards):
            return f"Nestemann må trekke {number(cards)}!"
        case r.Skips((), count):
            return "Nestemann står over." if count == 1 else f"De {number(count)} neste står over."
        case r.Skips(players):
            return f"{w.listed([w.player(seat, names) for seat in players])} står over."
        case r.Reverses(player, times):
            turn = f" Din tur, {w.player(player, names)}." if player else ""
            return ("Nå snur det!" if times % 2 else "Det snur, og snur tilbake!") + turn
        case r.MustDraw(cards, rank):
            return f"Du må trekke {number(cards)}, eller legge {card(Card(None, rank))}."
        case r.RankHasAJob(_, None):
            return "Det går ikke, for åtteren brukes til å vri. Velg et annet kort."
        case r.RankHasAJob(rank, str(job)):
            why = f"{card(Card(None, rank))} {rule_book.JOB[job]}"
            return f"Det går ikke, for {why}. Velg et annet kort."
        case r.OpensTheGame(player):
            return f"{w.player(player, names)} begynner."
        case r.MatchStands(rows, wins) if rows and rows[0].wins >= wins:
            winner = w.in_the_tally(rows[0].player)
            return f"{winner} har {w.wins(rows[0].wins)}, og vinner hele kampen!"
        case r.MatchStands(rows, wins):
            return f"{_lead(rows)} Vi spiller først til {number(wins)}."
    return None


def _about_a_knock(remark: Remark, names: Sequence[str]) -> str | None:
    match remark:
        case r.Penalty(caught, cards, call):
            who = w.listed([w.named(one, names) for one in caught])
            each = " hver" if len(caught) > 1 else ""
            return f"{who} glemte å si {w.call(call)}. Trekk {w.cards(cards)}{each}!"
        case r.IfOneCard(r.Named() as named, cards, _):
            who = w.named(named, names, whoever="du")
            return f"{who}, har du bare ett kort? Da må du trekke {w.count(cards)}."
        case r.IfOneCard(None, cards, call):
            return f"Den som har ett kort og ikke sa {w.call(call)}, må trekke {w.count(cards)}."
        case r.Safe(r.Named() as named, call):
            return f"{w.named(named, names)} rakk å si {w.call(call)}!"
        case r.Safe(None, call):
            return f"Det ble sagt {w.call(call)} i tide!"
        case r.WhoWasFirst(call_after, in_time, call):
            return _who_was_first(call_after, in_time, w.call(call))
        case r.DidForget(named, call):
            return f"Glemte {w.named(named, names) if named else 'noen'} å si {w.call(call)}?"
        case r.DidCall(player, call):
            return (
                f"Sa {w.player(player, names)} {w.call(call)}?"
                if player
                else f"Ble det sagt {w.call(call)}?"
            )
    return None


def _about_players(remark: Remark, names: Sequence[str]) -> str | None:
    match remark:
        case r.WentOut(player, 1, variant):
            return _one_of(_FIRST_OUT, variant).format(w.player(player, names))
        case r.WentOut(player):
            return f"{w.player(player, names)} er ferdig."
        case r.WonTheLast(player):
            return f"Da var det {w.player(player, names)} som vant forrige spill."
        case r.AskIfOut(player):
            return f"Er {w.player(player, names)} ferdig?"
        case r.StillIn(player):
            return f"Da er {w.player(player, names)} fortsatt med."
        case r.HasLeft(player):
            return f"{w.player(player, names)} har gitt seg. Takk for spillet!"
        case r.Welcome(player):
            name = w.name(player, names)
            return f"Hei, {name}!" if name else f"Hei! Jeg kaller deg spiller {number(player)}."
        case r.Turn(player, sure):
            return f"{'Det' if sure else 'Jeg tror det'} er {w.player(player, names)} sin tur."
        case r.YourTurn(player, sure):
            who = w.player(player, names)
            return f"Din tur, {who}." if sure else f"Da er det vel {who} sin tur."
        case r.WhichPlayer(players):
            choices = [f"{number(seat)} for {w.player(seat, names)}" for seat in players]
            return f"Hvem mente du? Si {w.listed(choices, 'eller')}."
    return None


def _about_the_game(remark: Remark, names: Sequence[str]) -> str:
    match remark:
        case r.NoSuchPlayer(players):
            return f"Dere er bare {number(players)} spillere."
        case r.Offer(players, cards, with_robot):
            people = "du" if players == 1 else f"{number(players)} spillere"
            table = f"{people}{' og roboten' * with_robot}, {w.cards(cards)} hver."
            return f"{table} Snu et kort, og si hva det er."
        case r.GameOver(out, olsen, variant):
            return _result(out, olsen, variant, names)
        case r.Leader(rows):
            return _lead(rows)
        case r.Tally(rows):
            behind = [row for row in rows if 0 < row.wins < rows[0].wins]
            rest = w.listed(
                [f"{w.in_the_tally(row.player)} har {w.wins(row.wins)}" for row in behind]
            )
            return f"{_lead(rows)} {w.capital(rest)}." if behind else _lead(rows)
        case r.Goodbye(rows):
            return _goodbye(rows)
        case r.RuleIs(name, value):
            return rule_book.rule(name, value)
        case r.TheRules(rules):
            return rule_book.whole(rules)
    raise TypeError(f"no sentence for {remark!r}")


def _who_was_first(call_after: float | None, in_time: bool, call: str) -> str:
    if call_after is None:
        return f"Jeg hørte bankingen, men ingen som sa {call}."
    if call_after <= 0:
        return f"{call} kom først, {_seconds(-call_after)} før bankingen."
    said = f"Bankingen kom først, {_seconds(call_after)} før {call}."
    return f"{said} Men det var rett etter kortet, så det holder." if in_time else said


def _seconds(seconds: float) -> str:
    tenths = max(round(10 * seconds), 1)
    if tenths == 5:
        return "et halvt sekund"
    if tenths < 10:
        return f"{'én tidel' if tenths == 1 else f'{number(tenths)} tideler'} av et sekund"
    return "ett sekund" if round(seconds) == 1 else f"{number(round(seconds))} sekunder"


def _result(out: Sequence[int], olsen: int | None, variant: int, names: Sequence[str]) -> str:
    parts = ["Spillet er slutt."]
    for place, seat in enumerate(out, 1):
        wording = _one_of(_CHEERS, variant) if place == 1 else f"{{}} ble nummer {number(place)}."
        parts.append(wording.format(w.player(seat, names)))
    if olsen:
        parts.append(_one_of(_COMFORTS, variant).format(w.player(olsen, names)))
    return " ".join(map(w.capital, parts))


def _leaders(rows: Sequence[TallyRow]) -> list[str]:
    return [w.in_the_tally(row.player) for row in rows if 0 < row.wins == rows[0].wins]


def _lead(rows: Sequence[TallyRow]) -> str:
    leaders = _leaders(rows)
    if not leaders:
        return "Ingen har vunnet ennå."
    if len(leaders) == 1:
        return f"{leaders[0]} leder, med {w.wins(rows[0].wins)}."
    return f"{w.listed(leaders)} har {w.wins(rows[0].wins)} hver."


def _goodbye(rows: Sequence[TallyRow]) -> str:
    leaders = _leaders(rows)
    if not leaders:
        return "Da slutter vi. Takk for nå!"
    wins = w.wins(rows[0].wins)
    if len(leaders) == 1:
        return f"{leaders[0]} er kveldens mester, med {wins}. Takk for i kveld!"
    return f"{w.listed(leaders)} er kveldens mestere, med {wins} hver. Takk for i kveld!"


def _one_of(wordings: Sequence[str], variant: int) -> str:
    return wordings[variant % len(wordings)]

"""Remarks to Norwegian, short enough for a seven-year-old."""

from collections.abc import Sequence

from companion.events import remarks as r
from companion.events.actions import Remark, RobotRemark
from companion.events.remarks import Fixed
from companion.events.state import TallyRow
from companion.language.card_names import card, number, plural
from companion.language.robot_sentences import robot_sentence
from companion.rules.cards import Card, Rank, Suit
from companion.rules.game import PLAYER_COUNTS
from companion.rules.house import JOBS, NO_LIMIT, NO_RANK, HouseRules, RuleValue

_FIXED = {
    Fixed.READY: "Klar.",
    Fixed.HOW_TO_START: "Trykk på knappen, eller si nytt spill.",
    Fixed.HOW_MANY_PLAYERS: "Hvor mange er dere? Eller si hva dere heter, én og én.",
    Fixed.NEXT_NAME: "Hva heter nestemann?",
    Fixed.UNUSABLE_NAME: "Det navnet kan jeg ikke bruke i spillet. Har du et kallenavn?",
    Fixed.HOW_MANY_CARDS: "Hvor mange kort skal dere ha hver?",
    Fixed.PLAYERS_OUT_OF_RANGE: "Dere kan være fra to til seks spillere.",
    Fixed.CARDS_OUT_OF_RANGE: "Dere kan ha fra fem til åtte kort hver.",
    Fixed.NUMBER_OUT_OF_RANGE: "Det går ikke an.",
    Fixed.FROM_THE_NEXT_GAME: "Dette gjelder fra neste spill.",
    Fixed.NO_GAME: "Vi spiller ikke nå.",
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
    Fixed.PENALTY_STANDS: "Da står straffen.",
    Fixed.TABLE_DECIDES: "Det må de andre si ja til.",
    Fixed.LET_PASS: "Da lar vi det gå.",
    Fixed.NOT_IN_THE_LAST_GAME: "Den spilleren var ikke med sist.",
    Fixed.PRACTICE_LATER: "Vi kan øve når spillet er ferdig.",
    Fixed.UNDONE: "Da tar vi det tilbake.",
    Fixed.NOTHING_TO_UNDO: "Det er ikke mer å angre.",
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
    Fixed.LOUDEST: "Høyere kan jeg ikke snakke.",
    Fixed.QUIETEST: "Lavere kan jeg ikke snakke.",
    Fixed.TALKS_LITTLE: "Jeg sier bare det jeg må.",
    Fixed.TALKS_NORMALLY: "Jeg snakker som vanlig.",
    Fixed.TALKS_EVERY_CARD: "Jeg sier hvert kort høyt.",
    Fixed.SAYS_TURNS: "Jeg skal si hvem sin tur det er.",
    Fixed.HIDES_TURNS: "Da passer dere turen selv.",
    Fixed.JOURNAL_DAMAGED: "Noe av det jeg hadde lagret, var ødelagt. Jeg bruker resten.",
    Fixed.JOURNAL_TOO_NEW: "Spillet er lagret av en nyere utgave. Jeg har lagt det til side.",
    Fixed.GAMES_MISSING: "Noen av de gamle spillene er borte. Jeg teller med resten.",
    Fixed.CANNOT_SAVE: "Jeg får ikke lagret spillet, men vi kan spille likevel.",
}
_CHEERS = ("{} vant! Gratulerer!", "{} vant! Godt spilt!", "Hurra, {} vant!", "{} vant! Bravo!")
_FIRST_OUT = ("{} er ferdig først! Bra spilt!", "Hurra, {} er ferdig først!", "{} er først ute!")
_COMFORTS = (
    "{} ble Olsen. Bedre lykke neste gang!",
    "{} ble Olsen, men kjempet godt.",
    "{} ble Olsen denne gangen. Det snur nok!",
)
_RULES: dict[tuple[str, RuleValue], str] = {
    ("call", "either"): "Når du har ett kort igjen, må du si Olsen, eller ett kort igjen.",
    ("call", "olsen"): "Når du har ett kort igjen, må du si Olsen.",
    ("call", "ett-kort-igjen"): "Når du legger nest siste kort, må du si ett kort igjen.",
    ("call", "none"): "Du trenger ikke si fra når du har ett kort igjen.",
    ("several_of_a_rank", True): "Du kan legge flere like på en gang.",
    ("several_of_a_rank", False): "Du kan bare legge ett kort om gangen.",
    ("first_round_eights", True): "Du kan vri med åtter i første runde også.",
    ("first_round_eights", False): "I første runde kan du ikke vri med åtter.",
    ("out_on_eight", True): "Du kan gå ut på en åtter.",
    ("out_on_eight", False): "Du kan ikke gå ut på en åtter.",
    ("ends", "last-player"): "Den som sitter igjen med kort til slutt, blir Olsen.",
    ("ends", "first-out"): "Spillet er slutt når den første er ferdig.",
    ("coach", True): "Du kan spørre meg hvor mange av en farge som er lagt.",
    ("coach", False): "Dere må selv huske hva som er lagt.",
    ("draw_limit", NO_LIMIT): "Du må trekke til du kan legge.",
    ("draw_two", NO_RANK): "Vi spiller uten trekk to.",
    ("skip", NO_RANK): "Vi spiller uten stå over.",
    ("reverse", NO_RANK): "Ingen kort snur retningen.",
    ("starts", "same"): "Den samme begynner hver gang.",
    ("starts", "next"): "Dere bytter på å begynne.",
    ("starts", "winner"): "Vinneren begynner neste spill.",
    ("starts", "olsen"): "Den som blir Olsen, begynner neste spill.",
    ("match", 0): "Vi spiller uten kamp.",
}
_JOBS = {
    "draw_two": "betyr trekk to for nestemann",
    "skip": "betyr at nestemann må stå over",
    "reverse": "snur retningen",
}


def sentence(remark: Remark, names: Sequence[str]) -> str:
    if isinstance(remark, Fixed):
        return _FIXED[remark]
    if isinstance(remark, RobotRemark):
        return robot_sentence(remark, lambda seat: _player(seat, names))
    return _capital(
        _about_cards(remark)
        or _about_house_rules(remark, names)
        or _about_a_knock(remark, names)
        or _about_players(remark, names)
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
            cards = _laid(rank, top_suit, count)
            return f"{cards}, vridd til {twist_to}." if twist_to else f"{cards}."
        case r.DidYouSay(laid):
            return f"Sa du {card(laid)}?"
        case r.TakenBack(laid):
            return f"Da tar vi tilbake {card(laid)}."
        case r.LetLie(laid):
            return f"Da lar vi {card(laid)} ligge."
        case r.DrawLimit(limit):
            return f"Du kan bare trekke {_cards(limit)}. Legg et kort, eller si pass."
        case r.LaidSoFar(suit, 0):
            return f"Det er ikke lagt noen {suit}."
        case r.LaidSoFar(suit, count):
            return f"Det er lagt {'én' if count == 1 else number(count)} {suit}."
    return None


def _about_house_rules(remark: Remark, names: Sequence[str]) -> str | None:
    match remark:
        case r.DrawTwo(int(player), cards):
            return f"{_player(player, names)}, trekk {number(cards)}!"
        case r.DrawTwo(None, cards):
            return f"Nestemann må trekke {number(cards)}!"
        case r.Skips((), count):
            return "Nestemann står over." if count == 1 else f"De {number(count)} neste står over."
        case r.Skips(players):
            return f"{_listed([_player(seat, names) for seat in players])} står over."
        case r.Reverses(player, times):
            turn = f" Din tur, {_player(player, names)}." if player else ""
            return ("Nå snur det!" if times % 2 else "Det snur, og snur tilbake!") + turn
        case r.MustDraw(cards, rank):
            return f"Du må trekke {number(cards)}, eller legge {card(Card(None, rank))}."
        case r.RankHasAJob(_, None):
            return "Det går ikke, for åtteren brukes til å vri. Velg et annet kort."
        case r.RankHasAJob(rank, str(job)):
            return f"Det går ikke, for {card(Card(None, rank))} {_JOBS[job]}. Velg et annet kort."
        case r.OpensTheGame(player):
            return f"{_player(player, names)} begynner."
        case r.MatchStands(rows, wins) if rows and rows[0].wins >= wins:
            return f"{_of_row(rows[0])} har {_wins(rows[0].wins)}, og vinner hele kampen!"
        case r.MatchStands(rows, wins):
            return f"{_lead(rows)} Vi spiller først til {number(wins)}."
    return None


def _about_a_knock(remark: Remark, names: Sequence[str]) -> str | None:
    match remark:
        case r.Penalty(caught, cards, call):
            who = _listed([_named(one, names) for one in caught])
            each = " hver" if len(caught) > 1 else ""
            return f"{who} glemte å si {_call(call)}. Trekk {_cards(cards)}{each}!"
        case r.IfOneCard(r.Named() as named, cards, _):
            who = _named(named, names, whoever="du")
            return f"{who}, har du bare ett kort? Da må du trekke {_count(cards)}."
        case r.IfOneCard(None, cards, call):
            return f"Den som har ett kort og ikke sa {_call(call)}, må trekke {_count(cards)}."
        case r.Safe(r.Named() as named, call):
            return f"{_named(named, names)} rakk å si {_call(call)}!"
        case r.Safe(None, call):
            return f"Det ble sagt {_call(call)} i tide!"
        case r.WhoWasFirst(call_after, in_time, call):
            return _who_was_first(call_after, in_time, _call(call))
        case r.DidForget(named, call):
            return f"Glemte {_named(named, names) if named else 'noen'} å si {_call(call)}?"
        case r.DidCall(player, call):
            return (
                f"Sa {_player(player, names)} {_call(call)}?"
                if player
                else f"Ble det sagt {_call(call)}?"
            )
    return None


def _about_players(remark: Remark, names: Sequence[str]) -> str | None:
    match remark:
        case r.WentOut(player, 1, variant):
            return _one_of(_FIRST_OUT, variant).format(_player(player, names))
        case r.WentOut(player):
            return f"{_player(player, names)} er ferdig."
        case r.WonTheLast(player):
            return f"Da var det {_player(player, names)} som vant forrige spill."
        case r.AskIfOut(player):
            return f"Er {_player(player, names)} ferdig?"
        case r.StillIn(player):
            return f"Da er {_player(player, names)} fortsatt med."
        case r.HasLeft(player):
            return f"{_player(player, names)} har gitt seg. Takk for spillet!"
        case r.Welcome(player):
            name = _name(player, names)
            return f"Hei, {name}!" if name else f"Hei! Jeg kaller deg spiller {number(player)}."
        case r.Turn(player, sure):
            return f"Det er {'' if sure else 'trolig '}{_player(player, names)} sin tur."
        case r.YourTurn(player, sure):
            who = _player(player, names)
            return f"Din tur, {who}." if sure else f"Da er det vel {who} sin tur."
        case r.WhichPlayer(players):
            choices = [f"{number(seat)} for {_player(seat, names)}" for seat in players]
            return f"Hvem mente du? Si {_listed(choices, 'eller')}."
    return None


def _about_the_game(remark: Remark, names: Sequence[str]) -> str:
    match remark:
        case r.NoSuchPlayer(players):
            return f"Dere er bare {number(players)} spillere."
        case r.Offer(players, cards, with_robot):
            people = "du" if players == 1 else f"{number(players)} spillere"
            table = f"{people}{' og roboten' * with_robot}, {_cards(cards)} hver."
            return f"{table} Snu et kort, og si hva det er."
        case r.GameOver(out, olsen, variant):
            return _result(out, olsen, variant, names)
        case r.Leader(rows):
            return _lead(rows)
        case r.Tally(rows):
            behind = [row for row in rows if 0 < row.wins < rows[0].wins]
            rest = _listed([f"{_of_row(row)} har {_wins(row.wins)}" for row in behind])
            return f"{_lead(rows)} {_capital(rest)}." if behind else _lead(rows)
        case r.Goodbye(rows):
            return _goodbye(rows)
        case r.RuleIs(name, value):
            return _rule(name, value)
        case r.TheRules(rules):
            return _explained(rules)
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
        return f"{'en tidel' if tenths == 1 else f'{number(tenths)} tideler'} av et sekund"
    return "ett sekund" if round(seconds) == 1 else f"{number(round(seconds))} sekunder"


def _result(out: Sequence[int], olsen: int | None, variant: int, names: Sequence[str]) -> str:
    parts = ["Spillet er slutt."]
    for place, seat in enumerate(out, 1):
        wording = _one_of(_CHEERS, variant) if place == 1 else f"{{}} ble nummer {number(place)}."
        parts.append(wording.format(_player(seat, names)))
    if olsen:
        parts.append(_one_of(_COMFORTS, variant).format(_player(olsen, names)))
    return " ".join(map(_capital, parts))


def _leaders(rows: Sequence[TallyRow]) -> list[str]:
    return [_of_row(row) for row in rows if 0 < row.wins == rows[0].wins]


def _lead(rows: Sequence[TallyRow]) -> str:
    leaders = _leaders(rows)
    if not leaders:
        return "Ingen har vunnet ennå."
    if len(leaders) == 1:
        return f"{leaders[0]} leder med {_wins(rows[0].wins)}."
    return f"{_listed(leaders)} har {_wins(rows[0].wins)} hver."


def _goodbye(rows: Sequence[TallyRow]) -> str:
    leaders = _leaders(rows)
    if not leaders:
        return "Da slutter vi. Takk for nå!"
    wins = _wins(rows[0].wins)
    if len(leaders) == 1:
        return f"{leaders[0]} er kveldens mester, med {wins}. Takk for i kveld!"
    return f"{_listed(leaders)} er kveldens mestere, med {wins} hver. Takk for i kveld!"


def _rule(name: str, value: RuleValue) -> str:
    if (name, value) in _RULES:
        return _RULES[name, value]
    if name in JOBS:
        return _capital(f"{card(Card(None, Rank(str(value))))} {_JOBS[name]}.")
    if name == "match":
        return f"Den første med {_wins(int(value))} vinner kampen."
    if name == "draw_limit":
        return f"Du kan trekke opptil {_cards(int(value))}, og så sier du pass."
    return f"Glemmer du å si fra, og noen banker, må du trekke {_cards(int(value))}."


def _explained(rules: HouseRules) -> str:
    said = {name: _rule(name, value) for name, value in rules.as_dict().items()}
    parts = [
        "Det gjelder å bli kvitt kortene sine.",
        f"Det er fire farger: {_listed(list(Suit))}.",
        "Legg et kort med samme farge eller samme tall som det øverste, og si det høyt.",
        said["several_of_a_rank"],
        "Kan du ikke legge, må du trekke.",
        said["draw_limit"],
        "En åtter passer på alt, og da velger du farge.",
        said["first_round_eights"],
        "" if rules.out_on_eight else said["out_on_eight"],
        *(said[job] for job in JOBS if getattr(rules, job)),
        said["call"],
        "" if rules.call == "none" else said["knock_penalty"],
        said["ends"],
        "" if rules.starts == "same" else said["starts"],
        said["match"] if rules.match else "",
    ]
    return " ".join(filter(None, parts))


def _laid(rank: Rank | None, top_suit: Suit | None, count: int) -> str:
    if count == 1 or rank is None:
        return card(Card(top_suit, rank))
    several = f"{number(count)} {plural(rank)}"
    return f"{several}, {top_suit} øverst" if top_suit else several


def _name(seat: int, names: Sequence[str]) -> str:
    return names[seat - 1] if seat <= len(names) else ""


def _player(seat: int, names: Sequence[str]) -> str:
    return _name(seat, names) or f"spiller {number(seat)}"


def _of_row(row: TallyRow) -> str:
    return next((_player(n, ()) for n in range(1, 7) if row.player == f"Spiller {n}"), row.player)


def _named(who: r.Named, names: Sequence[str], whoever: str = "den") -> str:
    if who.player:
        return _player(who.player, names)
    return f"{whoever} som la {card(who.laid) if who.laid else 'sist'}"


def _count(cards: int) -> str:
    return "ett" if cards == 1 else number(cards)


def _cards(count: int) -> str:
    return f"{_count(count)} kort"


def _wins(count: int) -> str:
    return "én seier" if count == 1 else f"{number(count)} seire"


def _call(rule: str) -> str:
    return "ett kort igjen" if rule == "ett-kort-igjen" else "Olsen"


def _one_of(wordings: Sequence[str], variant: int) -> str:
    return wordings[variant % len(wordings)]


def _listed(parts: Sequence[str], last: str = "og") -> str:
    return ", ".join([*parts[:-2], f" {last} ".join(parts[-2:])])


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]

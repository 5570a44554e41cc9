"""The rules in Norwegian, as this table plays them."""

from companion.events.meanings import RuleTopic
from companion.language import words as w
from companion.language.card_names import card
from companion.rules.cards import Card, Rank, Suit
from companion.rules.game import LEFT
from companion.rules.house import JOBS, NO_LIMIT, NO_RANK, HouseRules, RuleValue

_LAYING = "Legg et kort med samme farge eller samme tall som det øverste, og si det høyt."
_EIGHT = "En åtter passer på alt, og da velger du farge."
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
    ("draw_limit", 1): "Du kan trekke ett kort, og så sier du pass.",
    ("draw_limit", NO_LIMIT): "Du må trekke til du kan legge.",
    ("draw_two", NO_RANK): "Vi spiller uten trekk to.",
    ("skip", NO_RANK): "Vi spiller uten stå over.",
    ("reverse", NO_RANK): "Ingen kort snur retningen.",
    ("starts", "same"): "Den samme begynner hver gang.",
    ("starts", "next"): "Dere bytter på å begynne.",
    ("starts", "winner"): "Vinneren begynner neste spill.",
    ("starts", "olsen"): "Den som blir Olsen, begynner neste spill.",
    ("match", 0): "Da tar vi ett spill om gangen, uten kamp.",
}
JOB = {
    "draw_two": "betyr trekk to",
    "skip": "betyr at nestemann må stå over",
    "reverse": "snur retningen",
}


def rule(name: str, value: RuleValue) -> str:
    if (name, value) in _RULES:
        return _RULES[name, value]
    if name in JOBS:
        return w.capital(f"{card(Card(None, Rank(str(value))))} {JOB[name]}.")
    if name == "match":
        return f"Førstemann til {w.wins(int(value))} vinner kampen."
    if name == "draw_limit":
        return f"Du kan trekke opptil {w.cards(int(value))}, og så sier du pass."
    return f"Glemmer du å si fra, og noen banker, må du trekke {w.cards(int(value))}."


def whole(rules: HouseRules) -> str:
    said = {name: rule(name, value) for name, value in rules.as_dict().items()}
    parts = [
        "Det gjelder å bli kvitt kortene sine.",
        f"Det er fire farger: {w.listed(list(Suit))}.",
        _LAYING,
        said["several_of_a_rank"],
        "Kan du ikke legge, må du trekke.",
        said["draw_limit"],
        _EIGHT,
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


def about(topic: RuleTopic, rules: HouseRules, direction: int) -> str:
    said = {name: rule(name, value) for name, value in rules.as_dict().items()}
    match topic:
        case RuleTopic.LAYING:
            return f"{_LAYING} {_EIGHT}"
        case RuleTopic.DRAWING:
            drawn = "Passer kortet du trekker, kan du legge det med en gang."
            return f"Du trekker når du ikke kan eller vil legge. {said['draw_limit']} {drawn}"
        case RuleTopic.STOCK:
            return "Når bunken er tom, stokker dere kortene som er lagt. La det øverste ligge."
        case RuleTopic.DEALING:
            return "Alle får like mange kort, fra fem til åtte. Dere velger selv."
        case RuleTopic.DIRECTION:
            return f"Spillet går {'med' if direction == LEFT else 'mot'} klokka."
        case RuleTopic.SPECIAL_CARDS:
            return " ".join([_EIGHT, *(said[job] for job in JOBS if getattr(rules, job))])
        case RuleTopic.CALL | RuleTopic.KNOCK:
            return said["call"] if rules.call == "none" else call_and_knock(rules)
        case RuleTopic.ENDING:
            return f"Den som først blir kvitt alle kortene sine, vinner. {said['ends']}"
    is_allowed = getattr(rules, topic)
    return f"{'Ja' if is_allowed else 'Nei'}. {said[topic]}"


def about_a_rank(rank: Rank, rules: HouseRules) -> str:
    one = card(Card(None, rank))
    if rank is Rank.EIGHT:
        return _EIGHT if rules.first_round_eights else f"{_EIGHT} Men ikke i første runde."
    if not (job := rules.job_of(rank)):
        return f"{one} er et vanlig kort, som passer på samme farge eller samme tall."
    more = f" Nestemann må trekke to kort, eller legge {one} til." * (job == "draw_two")
    return rule(job, rank.value) + more


def call_and_knock(rules: HouseRules) -> str:
    return (
        f"Når du har ett kort på hånda, må du si {w.call(rules.call)}. "
        "Glemmer noen det, kan de andre trykke på knappen, eller si bank i bordet. "
        f"Straffen er {w.cards(rules.knock_penalty)}."
    )

"""The rules of this table, explained for a child."""

from companion.language import sentences_wording as words
from companion.rules.house import HouseRules, RuleValue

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
}


def rule_sentence(name: str, value: RuleValue) -> str:
    if name == "draw_limit":
        return f"Du kan trekke opptil {words.cards(int(value))}, og så sier du pass."
    if name == "knock_penalty":
        return f"Glemmer du å si fra, og noen banker, må du trekke {words.cards(int(value))}."
    return _RULES[name, value]


def explain(rules: HouseRules) -> str:
    said = {name: rule_sentence(name, value) for name, value in rules.as_dict().items()}
    parts = [
        "Det gjelder å bli kvitt kortene sine.",
        "Legg et kort med samme farge eller samme tall som det øverste, og si det høyt.",
        said["several_of_a_rank"],
        "Kan du ikke legge, må du trekke.",
        said["draw_limit"],
        "En åtter passer på alt, og da velger du farge.",
        said["first_round_eights"],
        "" if rules.out_on_eight else said["out_on_eight"],
        said["call"],
        "" if rules.call == "none" else said["knock_penalty"],
        said["ends"],
    ]
    return " ".join(filter(None, parts))

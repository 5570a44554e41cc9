import random

import pytest

from companion.events.labels import labels
from companion.language.grammar import LOOSE_COST, grammar_for
from companion.language.lexicon import entries, pronunciations
from companion.language.names import entry_for
from companion.language.parser import meanings_of
from companion.language.patterns import read_pattern
from companion.language.vocabulary import vocabulary

NAMES = ("Ingrid", "Anne Marie", "Zlatan")


def walk(graph, text, state=0):
    cost = 0
    for word in text.split():
        if word not in graph.costs(state):
            return None, None
        state, cost = graph.after(state, word), cost + graph.costs(state)[word]
    return state, cost


def cost_of(graph, text):
    state, cost = walk(graph, text)
    ends = state is not None and graph.final_cost(state) is not None
    return cost + graph.final_cost(state) if ends else None


def test_every_word_has_a_pronunciation_and_every_pronunciation_a_use():
    rivals = (*vocabulary().talk["before"], *vocabulary().talk["after"])
    assert grammar_for((), roll_call=True).words.union(*rivals) == set(entries())
    assert all(pronunciations(entry_for(word)) for word in grammar_for(NAMES, True).words)


def test_a_spelling_stands_for_words_of_the_lexicon_and_hides_none():
    spellings = vocabulary().spellings
    assert {word for words in spellings.values() for word in words.split()} <= set(entries())
    assert not spellings.keys() & entries().keys()


@pytest.mark.parametrize("names", [(), NAMES])
def test_whatever_vosk_can_propose_has_a_meaning_and_is_in_the_full_graph(names):
    grammar, rng = grammar_for(names), random.Random(1)
    graph = grammar.word_graph
    for _ in range(150):
        state, words = 0, []
        while state not in graph.finals or (graph.arcs[state] and rng.random() < 0.5):
            word, state = rng.choice(list(graph.arcs[state].items()))
            words.append(word)
        assert labels(meanings_of(words, grammar)), words
        assert cost_of(grammar.full_graph, " ".join(words)) is not None, words


@pytest.mark.parametrize(("names", "roll_call"), [((), False), (NAMES, True)])
def test_whatever_the_second_opinion_can_propose_has_a_meaning(names, roll_call):
    grammar, rng = grammar_for(names, roll_call), random.Random(1)
    graph = grammar.full_graph
    for _ in range(300):
        state, words = 0, []
        while graph.final_cost(state) is None or (graph.costs(state) and rng.random() < 0.5):
            words.append(rng.choice(sorted(graph.costs(state))))
            state = graph.after(state, words[-1])
        assert labels(meanings_of(words, grammar)), words


def test_the_graph_for_vosk_stays_small():
    arcs = grammar_for(NAMES).word_graph.arcs
    assert len(arcs) < 350
    assert sum(map(len, arcs)) < 7000


def test_a_loose_wording_costs_more_than_a_plain_one():
    graph = grammar_for(()).full_graph
    assert cost_of(graph, "spar fem") == cost_of(graph, "da legger jeg spar fem din tur") == 0
    assert cost_of(graph, "uff spar fem") == LOOSE_COST
    assert cost_of(graph, "uff spar fem sjø") == 2 * LOOSE_COST
    assert cost_of(graph, "har du spar fem") is None


def test_first_names_are_listened_for_only_in_a_roll_call():
    assert cost_of(grammar_for(()).full_graph, "jeg heter ingrid") is None
    graph = grammar_for((), roll_call=True).full_graph
    assert cost_of(graph, "jeg heter ingrid") > 0
    assert graph.before_a_name(walk(graph, "jeg heter")[0])
    assert not graph.before_a_name(walk(graph, "jeg er")[0])


def test_the_graph_tells_where_a_move_begins_and_ends():
    graph = grammar_for(()).full_graph
    assert graph.after_a_move(walk(graph, "spar fem din tur", graph.before_a_move)[0])
    assert not graph.after_a_move(walk(graph, "hjelp")[0])
    assert "hjelp" not in graph.costs(graph.before_a_move)


@pytest.mark.parametrize("pattern", ["(spar", "[spar)", "spar]"])
def test_a_broken_pattern_is_refused(pattern):
    with pytest.raises(ValueError, match="pattern"):
        read_pattern(pattern)

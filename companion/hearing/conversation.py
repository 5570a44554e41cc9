"""Reads an utterance in the light of what was said just before it, by people or by the device."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import inf

from companion.base.samples import Samples
from companion.base.span import Span
from companion.events.meanings import START_OF_A_CALL
from companion.hearing.first_opinion import Utterance
from companion.hearing.foreground import BACKGROUND_S, NEARER_DB, loudest_run, near_voice
from companion.hearing.judge import TALK, Outcome, Verdict
from companion.hearing.own_voice import Echo, OwnVoice
from companion.hearing.sound import CONTEXT_AFTER_S, CONTEXT_BEFORE_S, RecentSound, levels_of
from companion.hearing.speech_model import Opinion
from companion.hearing.turns import Turns

SAME_BREATH_S = 0.7  # a pause of 0.6 s, and room for where Vosk puts the words' edges
SAME_SENTENCE_S = 0.36  # a phrase this soon after equally loud talk is the end of that sentence
_SHORTEST_WORD_S = 0.22
_SHORTEST_S = 0.12
_LONGEST_CLOSURE_S = 0.35  # with the syllable after it
_ABOVE_THE_ECHO_DB = 12.0  # of a player, over what is left of it
_OVER_OWN_VOICE = 2.0  # the surplus that a move needs while the device is heard
_LONGEST_JOINED_S = 4.0
_STEADY_TALK_S = 0.8  # of talk ...
_LATELY_S = 3.0  # ... within this long
_PAUSE_IN_TALK_S = 1.0
_LOOK_EVERY_S = 0.12
_TOO_CLEAR_TO_SPLIT = 3.5
_LONGEST_TURN_S = 3.0  # that is read for a move
_SLOW_WORD_S = 0.85  # so little beside a move may be a part of it, and is not split off as talk
_STALE_S = 1.5  # a move found later than this would come out of turn


@dataclass(frozen=True)
class Said:
    span: Span
    verdict: Verdict

    @property
    def is_complete(self) -> bool:
        return self.is_a_phrase and not self.verdict.is_cut_short

    @property
    def is_a_phrase(self) -> bool:
        """Anything else may be the first half of one, as "spar" and "ett kort" are."""
        if self.verdict.surplus < 0:
            return False
        best = self.verdict.readings[0]
        return not best.is_bare_answer and best.meanings != (START_OF_A_CALL,)

    @property
    def is_talk(self) -> bool:
        return self.verdict.outcome is Outcome.IGNORE


_ALL = Span(-inf, inf)
_NOTHING = Said(Span(-inf, -inf), TALK)


class Conversation:
    def __init__(
        self,
        sound: RecentSound,
        own_voice: OwnVoice,
        turns: Turns,
        interpret: Callable[[Samples, Opinion | None], Verdict],
    ) -> None:
        self._sound = sound
        self._interpret = interpret
        self._own_voice = own_voice
        self._turns = turns
        self._previous = _NOTHING
        self._talk_lately: list[Span] = []
        self._unexamined = self._next_look = 0.0

    def speech_begins(self, at: float) -> None:
        self._unexamined = at

    def at_pause(self, utterance: Utterance) -> list[Said]:
        taken_until = self._previous.span.end
        if utterance.span.start < taken_until:  # a move was picked out of it as it went on
            rest = Span(taken_until, max(taken_until, utterance.span.end))
            near = self._out_of_far_talk(rest)
            return [self._remember(near if near.is_complete else Said(rest, TALK))]
        if echoes := self._own_voice.during(utterance.span):
            return [self._remember(self._despite_own_voice(utterance, echoes))]
        said = self._understand(utterance)
        parts = self._by_turns(said) if said.span == utterance.span else [said]
        return [self._remember(part) for part in parts]

    def in_mid_talk(self) -> Said | None:
        """A radio never pauses, so a near voice in it is looked at as soon as that has stopped."""
        now = self._sound.now
        if now < max(self._next_look, self._unexamined + _STEADY_TALK_S):
            return None
        self._next_look = now + _LOOK_EVERY_S
        near = self._near_voice(Span(max(self._unexamined, now - _LONGEST_JOINED_S), now))
        if not near or near.end > now - _LOOK_EVERY_S:
            return None
        talk, self._unexamined = Span(self._unexamined, near.start), near.end
        said = self._read_near(near, talk)
        self._note_talk(talk)
        return self._remember(said) if said.is_complete else None

    def heard_out(self, said: Said) -> Said | None:
        """What seemed to go on is read again with the sound since, once its end must have come."""
        longer = Span(said.span.start, said.span.end + _LONGEST_CLOSURE_S)
        if not said.verdict.is_cut_short or self._sound.now < longer.end + CONTEXT_AFTER_S:
            return None
        verdicts = (self._verdict(longer), replace(said.verdict, is_cut_short=False))
        return self._remember(Said(said.span, max(verdicts, key=lambda each: each.surplus)))

    def _verdict(self, span: Span, first: Opinion | None = None, within: Span = _ALL) -> Verdict:
        """`first` is Vosk's opinion, if it has read this span. Only sound `within` is used."""
        if span.seconds < _SHORTEST_S:
            return TALK
        start = max(span.start - CONTEXT_BEFORE_S, within.start)
        excerpt = Span(start, min(span.end + CONTEXT_AFTER_S, within.end))
        if echoes := [e for e in self._own_voice.during(excerpt) if e.samples is not None]:
            return self._interpret(self._own_voice.without(echoes, excerpt), None)
        return self._interpret(self._sound.during(excerpt.start, excerpt.end), first)

    def _remember(self, said: Said) -> Said:
        self._previous = said
        if said.is_talk:
            self._note_talk(said.span)
        return said

    def _note_talk(self, span: Span) -> None:
        self._talk_lately = [
            s for s in self._talk_lately if span.end - BACKGROUND_S < s.end <= span.start
        ]
        self._talk_lately.append(span)

    def _understand(self, utterance: Utterance) -> Said:
        span, after_previous = utterance.span, Span(self._previous.span.end, inf)
        said = Said(span, self._verdict(span, utterance.opinion, after_previous))
        joined = self._joined_to_previous(span)
        is_one_word = span.start - self._previous.span.end < SAME_SENTENCE_S
        is_whole = joined.is_complete or (is_one_word and joined.verdict.outcome is Outcome.TAKE)
        fits_better = joined.verdict.surplus > said.verdict.surplus
        if is_whole and (fits_better or (joined.is_complete and not said.is_complete)):
            return joined
        if not said.is_complete and (near := self._out_of_far_talk(span)).is_complete:
            return near
        if self._ends_a_sentence(span):
            return Said(span, TALK)
        if said.verdict.is_slight and self._is_amid_talk(span):
            return Said(span, said.verdict.doubted())
        return said

    def _by_turns(self, whole: Said) -> list[Said]:
        """What each of several voices said, if that shows a move which the whole of it hides."""
        if whole.verdict.surplus > _TOO_CLEAR_TO_SPLIT:
            return [whole]
        if len(turns := self._turns.within(whole.span)) < 2:
            return [whole]
        parts = [self._turn(turn, whole.span) for turn in turns]
        if 0 < sum(part.span.seconds for part in parts if not part.is_complete) < _SLOW_WORD_S:
            return [whole]
        return parts if any(p.verdict.surplus > whole.verdict.surplus for p in parts) else [whole]

    def _turn(self, turn: Span, whole: Span) -> Said:
        is_first, is_last = turn.start == whole.start, turn.end == whole.end
        if turn.seconds > _LONGEST_TURN_S or (is_first and self._ends_a_sentence(turn)):
            return Said(turn, TALK)
        own = Span(
            self._previous.span.end if is_first else turn.start, inf if is_last else turn.end
        )
        said = Said(turn, self._verdict(turn, within=own))
        if said.verdict.is_slight:
            return Said(turn, said.verdict.doubted())
        return said if said.is_complete else Said(turn, TALK)

    def _joined_to_previous(self, span: Span) -> Said:
        """A child may stop to look at the card between "spar" and "fem"."""
        previous = self._previous
        both = Span(previous.span.start, span.end)
        if (
            previous.is_complete
            or span.start - previous.span.end > SAME_BREATH_S
            or both.seconds > _LONGEST_JOINED_S
            or self._own_voice.during(both)
        ):
            return _NOTHING
        if previous.is_talk and (
            self._sound.peak(previous.span) < self._sound.peak(span) - 2 * NEARER_DB
            or self._talk_before(previous.span) >= _STEADY_TALK_S
        ):
            return _NOTHING
        return Said(both, self._verdict(both))

    def _talk_before(self, span: Span) -> float:
        lately = (s for s in self._talk_lately if span.start - _LATELY_S < s.end <= span.start)
        return sum(s.seconds for s in lately)

    def _out_of_far_talk(self, span: Span) -> Said:
        near = self._near_voice(span)
        if not near or near.end < span.end - _STALE_S:
            return _NOTHING
        said = self._read_near(near, talk := Span(span.start, near.start))
        if said.is_complete:
            self._note_talk(talk)
        return said

    def _near_voice(self, span: Span) -> Span | None:
        since = span.start - BACKGROUND_S
        talk = [Span(max(s.start, since), s.end) for s in self._talk_lately if s.end > since]
        return near_voice(self._sound, span, talk)

    def _read_near(self, near: Span, talk: Span) -> Said:
        """Without steady talk before it, the loud part is just the stressed part of a sentence."""
        lately = (self._previous.span, *self._talk_lately)
        goes_on = talk.start - max(each.end for each in lately) < _PAUSE_IN_TALK_S
        seconds = talk.seconds + (self._talk_before(talk) if goes_on else 0)
        if seconds < _STEADY_TALK_S or self._own_voice.during(near):
            return _NOTHING
        return Said(near, self._verdict(near, within=near))

    def _is_amid_talk(self, span: Span) -> bool:
        """Among the many words of a radio or a story, some are bound to sound like "pass"."""
        is_steady = self._talk_before(span) >= _STEADY_TALK_S
        return is_steady and self._follows_talk(span, _PAUSE_IN_TALK_S)

    def _ends_a_sentence(self, span: Span) -> bool:
        """As "spar fem" does in "har du ... spar fem?", unless another voice says it."""
        is_a_word = self._previous.span.seconds > _SHORTEST_WORD_S
        return (
            is_a_word
            and self._follows_talk(span, SAME_SENTENCE_S)
            and not self._turns.voice_changes(self._previous.span, span)
        )

    def _follows_talk(self, span: Span, within_s: float) -> bool:
        """Talk that was no fainter, and not the device's."""
        talk = self._previous.span
        return (
            self._previous.is_talk
            and span.start - talk.end < within_s
            and not self._own_voice.during(talk)
            and self._sound.peak(talk) > self._sound.peak(span) - NEARER_DB
        )

    def _despite_own_voice(self, utterance: Utterance, echoes: list[Echo]) -> Said:
        """A player may answer on the heels of a sentence, or play on right through it."""
        span = utterance.span
        tries = [Said(span, self._verdict(span, utterance.opinion))]
        heard_until = max((e.span.end for e in echoes if e.samples is not None), default=-inf)
        if heard_until > span.start:
            levels = levels_of(self._own_voice.without(echoes, span))
            left = loudest_run(levels, levels.max() - _ABOVE_THE_ECHO_DB, span)
            tries.append(Said(left, self._verdict(left, within=Span(left.start, inf))))
            if (rest := Span(heard_until, span.end)).seconds > _SHORTEST_WORD_S:
                tries.append(Said(rest, self._verdict(rest, within=Span(rest.start, inf))))
        by_players = [
            said
            for said in tries
            if not said.is_talk
            and not any(echo.could_explain(said.verdict.readings[0], said.span) for echo in echoes)
        ]
        best = max(by_players, key=lambda said: said.verdict.surplus, default=Said(span, TALK))
        if best.span.end < heard_until and best.verdict.surplus < _OVER_OWN_VOICE:
            return Said(span, best.verdict.doubted())
        return best

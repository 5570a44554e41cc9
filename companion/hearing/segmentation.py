"""Endpointing. It proposes the segments that a stretch of speech may hold, in the light of what
was said just before by people or by the device, and holds back what may be half a phrase."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import count
from math import inf

import numpy as np

from companion.base.samples import Samples
from companion.base.span import Span
from companion.events.meanings import START_OF_A_CALL, Asked, answers
from companion.hearing.decoding.nbest import NBest, NBests
from companion.hearing.decoding.vosk import Utterance
from companion.hearing.frontend.buffer import SoundBuffer
from companion.hearing.frontend.echo import Echo, EchoCanceller
from companion.hearing.frontend.foreground import BACKGROUND_S, NEARER_DB, near_voice
from companion.hearing.fusion import TALK, Decision, Posterior, cards_in
from companion.hearing.speakers.turns import Turns

# Sound around the speech that is decoded with it.
CONTEXT_BEFORE_S = 0.24
CONTEXT_AFTER_S = 0.36  # about all that there is when Vosk reports the pause
ONSET_LAG_S = 0.3  # from a word's start until Vosk shows it
SAME_BREATH_S = 0.7  # a pause of 0.6 s, and room for where Vosk puts the words' edges
_SAME_SENTENCE_S = 0.36  # a phrase this soon after equally loud talk is the end of that sentence
_SHORTEST_S = 0.12
_ONSET_S = 0.08  # before the second opinion hears a voice
_STRAY_SOUND_S = 0.3  # less than this before a word may be its own start
_PAST_THE_END_S = 0.16  # a voice this long after Vosk's last word shows that it missed one
_LONGEST_HALF_S = 1.6  # of a phrase
_SHORTEST_WORD_S = 0.22
_SLOW_WORD_S = 0.85  # so little beside a move may be a part of it, and is not split off as talk
_LONGEST_CLOSURE_S = 0.35  # with the syllable after it
_LONGEST_RANK_S = 0.6  # with the pause before it; the context after it comes on top
_LONGEST_JOINED_S = 4.0
_LONGEST_TURN_S = 3.0  # that is decoded for a move
_STEADY_TALK_S = 0.8  # of talk ...
_LATELY_S = 3.0  # ... within this long
_PAUSE_IN_TALK_S = 1.0
_LOOK_EVERY_S = 0.12
_STALE_S = 1.5  # a move found later than this would come out of turn
# Log odds against talk.
_CLEAR = 3.5  # no other cut could do better, and what follows is heard by itself
_AMID_TALK = 1.5  # among the many words of a radio or a story, some are bound to sound like a move
_OVER_OWN_VOICE = 2.0
_HALF_A_CARD = -3.0  # a suit alone, which is seldom said

_ALL = Span(-inf, inf)


@dataclass(frozen=True, eq=False)
class Segment:
    id: int
    span: Span  # of the speech
    # With its context, less the echo. It is empty if it can only be talk.
    samples: Samples = field(default_factory=lambda: np.zeros(0, np.float32))
    offset: float = 0.0  # the time of the first sample
    streamed: NBest | None = None  # if Vosk has decoded just this already
    echoes: tuple[Echo, ...] = ()  # the device's sentences, which a reading may be the echo of
    has_a_player: bool = False  # somebody else is heard beside them
    least_odds: float = -inf
    least_odds_with_no_card: float = 0.0  # talk seldom fits both a suit and a rank
    is_phrase_or_talk: bool = False  # it is cut out of talk, where half a phrase means nothing


@dataclass(frozen=True)
class Recognition:
    segment: Segment
    posterior: Posterior = TALK
    nbests: NBests | None = None
    is_cut_short: bool = False  # Vosk took a closure or a short pause for the end

    @property
    def span(self) -> Span:
        return self.segment.span

    @property
    def is_talk(self) -> bool:
        return self.posterior.decision is Decision.IGNORE

    @property
    def is_a_phrase(self) -> bool:
        """Anything else may be the first half of one, as a bare suit is."""
        if self.posterior.log_odds < 0:
            return False
        best = self.posterior.readings[0]
        return not best.is_bare_answer and best.meanings != (START_OF_A_CALL,)

    @property
    def is_a_suit(self) -> bool:
        if self.posterior.log_odds < _HALF_A_CARD:
            return False
        best = self.posterior.readings[0]
        return best.is_bare_answer and answers(best.meanings[0]) is Asked.SUIT

    @property
    def is_complete(self) -> bool:
        return self.is_a_phrase and not self.is_cut_short


Proposal = tuple[Segment, ...]  # one way to cut the speech
Cut = tuple[Recognition, ...]  # a proposal, decoded


@dataclass(frozen=True)
class Endpoint:
    """Speech that is to be decided on now."""

    default: Cut  # unless a proposal does better
    proposals: Iterable[Proposal]  # the likeliest first, and each is worked out only if wanted


def recognition(segment: Segment, posterior: Posterior, nbests: NBests) -> Recognition:
    """The posterior, held to what the segment's surroundings ask of it."""
    span, voiced = segment.span, nbests.voiced
    if voiced:  # Vosk takes the clatter before a phrase for its start
        begins = segment.offset + voiced.start - _ONSET_S if voiced.seconds else inf
        segment = replace(segment, span=Span(min(span.end, max(span.start, begins)), span.end))
        if not segment.span.seconds:  # any voice in its context is the next utterance's
            return Recognition(segment, TALK, nbests)
    # In noise Vosk may take the rank after a suit for no speech at all.
    lacks_a_rank = Recognition(segment, posterior).is_a_suit
    if posterior.decision is Decision.IGNORE:
        goes_on = bool(voiced and segment.offset + voiced.end > span.end + _PAST_THE_END_S)
        goes_on |= lacks_a_rank
        is_cut_short = goes_on and bool(segment.streamed) and span.seconds < _LONGEST_HALF_S
        return Recognition(segment, posterior, nbests, is_cut_short and not segment.echoes)
    best, odds = posterior.readings[0], posterior.log_odds
    # A cry or a bark before the phrase passes for a voice, but not for a taught word.
    begins = segment.offset + nbests.onsets.get(best.text.partition(" ")[0], -inf)
    if segment.span.start + _STRAY_SOUND_S < begins < span.end:
        segment = replace(segment, span=Span(begins, span.end))
    if any(echo.could_explain(best, segment.span, segment.has_a_player) for echo in segment.echoes):
        return Recognition(segment, TALK, nbests)
    if odds < segment.least_odds or (
        0 <= odds < segment.least_odds_with_no_card and not cards_in(best)
    ):
        return Recognition(segment, posterior.doubted(), nbests)
    goes_on = bool(segment.streamed and nbests.ctc and (nbests.ctc.goes_on or lacks_a_rank))
    result = Recognition(segment, posterior, nbests, goes_on and odds < _CLEAR)
    if segment.is_phrase_or_talk and not result.is_complete:
        return Recognition(segment, TALK, nbests)
    return result


def better(best: Cut, other: Cut) -> Cut:
    beside = sum(each.span.seconds for each in other if not each.is_complete)
    if len(other) > 1 and 0 < beside < _SLOW_WORD_S and not _bears_out(other, best):
        return best
    if other[0].segment.is_phrase_or_talk and not any(each.is_complete for each in other):
        return best
    return max(best, other, key=_merit)


def _bears_out(parts: Cut, whole: Cut) -> bool:
    """The whole was nearly a move, and one part is that very move: the rest was a clatter."""
    nearly = {each.posterior.readings[0].meanings for each in whole if not each.is_talk}
    return any(x.is_complete and x.posterior.readings[0].meanings in nearly for x in parts)


def is_clear(cut: Cut) -> bool:
    return any(each.is_complete and each.posterior.log_odds > _CLEAR for each in cut)


def _merit(cut: Cut) -> tuple[bool, bool, float]:
    merits = ((each.is_complete, not each.is_talk, each.posterior.log_odds) for each in cut)
    return max(merits, default=(False, False, -inf))


class Segmenter:
    def __init__(self, sound: SoundBuffer, echo: EchoCanceller, turns: Turns) -> None:
        self._sound = sound
        self._echo = echo
        self._turns = turns
        self._ids = count(1)
        self.reset()

    def reset(self) -> None:
        """After a break in the sound."""
        self._previous = self._talk(Span(-inf, -inf))
        self._talk_lately: list[Span] = []
        self._unexamined: float | None = None  # since when, in speech that still goes on
        self._next_look = 0.0
        self.held: Recognition | None = None

    def endpoint(self, utterance: Utterance | None, is_in_speech: bool) -> Endpoint | None:
        """Call it for each step of the sound, with what Vosk made of that."""
        if is_in_speech:
            return self._in_mid_talk()
        self._unexamined = None
        if utterance:
            return self._at_pause(utterance)
        if (held := self.held) and held.is_cut_short:
            lacking_s = _LONGEST_RANK_S if held.is_a_suit else _LONGEST_CLOSURE_S
            longer = Span(held.span.start, held.span.end + lacking_s)
            if self._sound.now >= longer.end + CONTEXT_AFTER_S:  # its end must have come
                again = replace(self._segment(longer), span=held.span)
                return Endpoint((replace(held, is_cut_short=False),), [(again,)])
        return None

    def settle(self, cut: Cut) -> Iterator[Recognition]:
        """What is now final. A first half is held until it is joined, or its breath is over."""
        for found in cut:
            each, held, self.held = found, self.held, None
            if held and held.is_a_phrase and not each.is_a_phrase:  # the two made no longer phrase
                rest = Span(max(held.span.end, each.span.start), max(held.span.end, each.span.end))
                each = replace(each, segment=replace(each.segment, span=rest))
            self._previous = each
            if each.is_talk:
                self._note_talk(each.span)
            if held and held.span.end <= each.span.start:
                yield held
            if each.is_complete or (each.is_talk and not each.is_cut_short):
                yield each
            else:
                self.held = each
        breath_began = self._sound.now - SAME_BREATH_S - ONSET_LAG_S
        if self.held and self._unexamined is None and self.held.span.end < breath_began:
            yield from self.release()

    def release(self) -> list[Recognition]:
        held, self.held = self.held, None
        return [held] if held else []

    def _at_pause(self, utterance: Utterance) -> Endpoint:
        span, taken_until = utterance.span, self._previous.span.end
        if span.start < taken_until:  # a move was picked out of it as it went on
            rest = Span(taken_until, max(taken_until, span.end))
            return Endpoint((self._talk(rest),), self._out_of_far_talk(rest))
        if echoes := tuple(self._echo.during(span)):
            return Endpoint((self._talk(span),), self._despite_own_voice(utterance, echoes))
        return Endpoint((self._talk(span),), self._cuts(utterance))

    def _in_mid_talk(self) -> Endpoint | None:
        """A radio never pauses, so a near voice in it is looked at as soon as that has stopped."""
        now = self._sound.now
        if self._unexamined is None:
            self._unexamined = now - ONSET_LAG_S
        if now < max(self._next_look, self._unexamined + _STEADY_TALK_S):
            return None
        self._next_look = now + _LOOK_EVERY_S
        near = self._near_voice(Span(max(self._unexamined, now - _LONGEST_JOINED_S), now))
        if not near or near.end > now - _LOOK_EVERY_S:
            return None
        talk, self._unexamined = Span(self._unexamined, near.start), near.end
        proposals = list(self._near_after_talk(near, talk))
        self._note_talk(talk)
        return Endpoint((), proposals)

    def _cuts(self, utterance: Utterance) -> Iterator[Proposal]:
        span, since_previous = utterance.span, Span(self._previous.span.end, inf)
        if not (ends_a_sentence := self._ends_a_sentence(span)):
            whole = self._segment(span, since_previous, utterance.nbest)
            yield (replace(whole, least_odds_with_no_card=_AMID_TALK * self._is_amid_talk(span)),)
        yield from self._joined(span)
        yield from self._out_of_far_talk(span)
        if len(turns := self._turns.within(span)) > 1:
            yield tuple(self._turn(turn, span, ends_a_sentence) for turn in turns)

    def _joined(self, span: Span) -> Iterator[Proposal]:
        """A child may stop to look at the card between its suit and its rank."""
        previous = self._previous
        both, gap = Span(previous.span.start, span.end), span.start - previous.span.end
        is_half = previous.span.seconds > 0 and not previous.is_complete
        if not is_half or gap > SAME_BREATH_S or both.seconds > _LONGEST_JOINED_S:
            return
        if previous.is_talk and (
            self._sound.peak(previous.span) < self._sound.peak(span) - 2 * NEARER_DB
            or self._talk_before(previous.span) >= _STEADY_TALK_S
        ):
            return
        if not self._echo.during(both):
            may_be_one_word = gap < _SAME_SENTENCE_S
            joined = self._segment(both)
            yield (replace(joined, least_odds=0, is_phrase_or_talk=not may_be_one_word),)

    def _out_of_far_talk(self, span: Span) -> Iterator[Proposal]:
        if (near := self._near_voice(span)) and near.end >= span.end - _STALE_S:
            yield from self._near_after_talk(near, Span(span.start, near.start))

    def _near_after_talk(self, near: Span, talk: Span) -> Iterator[Proposal]:
        """Without steady talk before it, the loud part is just the stressed part of a sentence."""
        lately = (self._previous.span, *self._talk_lately)
        goes_on = talk.start - max(each.end for each in lately) < _PAUSE_IN_TALK_S
        seconds = talk.seconds + (self._talk_before(talk) if goes_on else 0)
        if seconds >= _STEADY_TALK_S and not self._echo.during(near):
            self._note_talk(talk)
            yield (replace(self._segment(near, near), is_phrase_or_talk=True),)

    def _turn(self, turn: Span, whole: Span, ends_a_sentence: bool) -> Segment:
        is_first, is_last = turn.start == whole.start, turn.end == whole.end
        if turn.seconds > _LONGEST_TURN_S or (is_first and ends_a_sentence):
            return Segment(next(self._ids), turn, is_phrase_or_talk=True)
        start, end = (
            self._previous.span.end if is_first else turn.start,
            inf if is_last else turn.end,
        )
        segment = self._segment(turn, Span(start, end))
        return replace(segment, least_odds_with_no_card=_AMID_TALK, is_phrase_or_talk=True)

    def _despite_own_voice(
        self, utterance: Utterance, echoes: tuple[Echo, ...]
    ) -> Iterator[Proposal]:
        """A player may answer on the heels of a sentence, or play on right through it."""
        span = utterance.span
        heard_until = max((e.span.end for e in echoes if e.is_found), default=-inf)

        player = self._echo.player_in(echoes, span) if heard_until > -inf else None

        def proposal(segment: Segment) -> Proposal:
            least_odds = _OVER_OWN_VOICE if segment.span.end < heard_until else -inf
            return (
                replace(segment, echoes=echoes, has_a_player=bool(player), least_odds=least_odds),
            )

        # No later cut is tried: it would make a move of the end of "har du spar fem".
        rest = Span(max(heard_until, span.start), span.end)
        if heard_until <= span.start:
            yield proposal(self._segment(span, streamed=utterance.nbest))
        elif player:
            yield proposal(self._segment(player, Span(player.start - _ONSET_S, inf)))
        elif rest.seconds > _SHORTEST_WORD_S:
            yield proposal(self._segment(rest, Span(rest.start, inf)))

    def _segment(self, span: Span, within: Span = _ALL, streamed: NBest | None = None) -> Segment:
        """Only sound `within` is used."""
        if span.seconds < _SHORTEST_S:
            return Segment(next(self._ids), span)
        start = max(span.start - CONTEXT_BEFORE_S, within.start)
        excerpt = Span(start, min(span.end + CONTEXT_AFTER_S, within.end))
        if echoes := [each for each in self._echo.during(excerpt) if each.is_found]:
            return Segment(next(self._ids), span, self._echo.without(echoes, excerpt), start)
        samples = self._sound.during(excerpt.start, excerpt.end).copy()
        return Segment(next(self._ids), span, samples, start, streamed)

    def _talk(self, span: Span) -> Recognition:
        return Recognition(Segment(next(self._ids), span))

    def _note_talk(self, span: Span) -> None:
        kept = (s for s in self._talk_lately if span.end - BACKGROUND_S < s.end <= span.start)
        self._talk_lately = [*kept, span]

    def _talk_before(self, span: Span) -> float:
        lately = (s for s in self._talk_lately if span.start - _LATELY_S < s.end <= span.start)
        return sum(s.seconds for s in lately)

    def _near_voice(self, span: Span) -> Span | None:
        since = span.start - BACKGROUND_S
        talk = [Span(max(s.start, since), s.end) for s in self._talk_lately if s.end > since]
        return near_voice(self._sound, span, talk)

    def _is_amid_talk(self, span: Span) -> bool:
        is_steady = self._talk_before(span) >= _STEADY_TALK_S
        return is_steady and self._follows_talk(span, _PAUSE_IN_TALK_S)

    def _ends_a_sentence(self, span: Span) -> bool:
        """As the card does in a question about it, unless another voice says it."""
        return (
            self._previous.span.seconds > _SHORTEST_WORD_S
            and self._follows_talk(span, _SAME_SENTENCE_S)
            and not self._turns.voice_changes(self._previous.span, span)
        )

    def _follows_talk(self, span: Span, within_s: float) -> bool:
        """Talk that was no fainter, and not the device's."""
        talk = self._previous.span
        return (
            self._previous.is_talk
            and span.start - talk.end < within_s
            and not self._echo.during(talk)
            and self._sound.peak(talk) > self._sound.peak(span) - NEARER_DB
        )

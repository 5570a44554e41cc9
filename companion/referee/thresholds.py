"""The referee's numbers. Times are in seconds."""

# A call that begins this soon after the card's announcement has ended beats any knock.
CALL_GRACE = 1.5
# Presses and "bank i bordet" closer than this, with no move between, are one knock.
ONE_KNOCK = 2.0
# A name on its own this soon after a knock is the accused's.
NAME_AFTER = 3.5
# Hearing takes about this long to report that speech has begun.
SPEECH_ONSET = 0.4
# One stretch of speech may be reported as several utterances, this close together.
SPEECH_TAIL = 0.1
# The longest that a ruling or a question waits for somebody to finish speaking.
SPEECH_WAIT = 3.0
# After this many knocks in a row with no cause, every knock gets the same ruling,
IDLE_KNOCKS = 3
# until so many moves have gone by without one.
MOVES_WITHOUT_A_KNOCK = 8
# A ruling waits while the button is held, since the press may be to switch off. Not for ever.
LONGEST_PRESS = 10.0
# A call that is made this soon after a knock has raced it.
RACE = 10.0
# A lone call this soon before a card may be that card's,
CALL_AHEAD = 4.0
# and one that is nobody else's waits this long for it.
CALL_WAITS = 20.0
# A punished player who says "trekker" this soon is drawing the penalty, even on turn.
PAYING = 20.0
# A knock this soon after the last card may show that it was not the last.
KNOCK_AFTER_THE_END = 8.0

# The chance of one card and no call: for a penalty, for a name, and for any order to draw.
OUTRIGHT = 0.9
OUTRIGHT_UNCOUNTED = 0.97  # the accounts that were dropped make the rest seem surer
PROBABLY = 0.85
PERHAPS = 0.05
PERHAPS_AFTER_A_CALL = 0.3  # the last card's call explains the knock well enough
# Up to so many steps, a count has had little room to go wrong unnoticed.
SHORT_COUNT = 18
# A ruling names only a player whom the knock is about with this chance.
NAMED = 0.9
WORTH_ASKING = 0.2  # that a player has one card, and a mumble may have been the call
# One player is this likely the cause of a knock: another's mumble of earlier is let be.
EXPLAINS_THE_KNOCK = 0.35
# Sure enough to say that a player is out.
SURE = 0.8
# With a reason to think that a move went unheard, a seeming foul must be this likely one.
WORTH_OBJECTING = 0.35
# "Nytt spill" gets "Hvem vant?" from this chance that the game was played out.
PLAYED_OUT = 0.3
CARD_QUESTIONS = 2  # "Sa du spar fem?", in a game

# "Og hjerter seks" this soon after a six is the same player's.
ONE_MORE = 2.5
# An eight's player has this long to name the suit unasked.
SUIT_WAIT = 4.0
# Anything that the rest of an announcement could make untrue is held back this long.
BREATH_WAIT = 1.5
# An end that is only probable is held back this long, for a knock or a move to disprove.
UNSURE_END_WAIT = 4.5
# A lull is this many times the pause that nine in ten of the latest steps came within,
LULL = 1.5
PACE_STEPS = range(10, 60)
# and is waited for from this chance that the last card has been laid.
MAY_BE_OVER = 0.05
# Later than this, a twist after an eight that has its suit is the next player's eight.
RETWIST = 8.0
# A player who seemed to go out can still call for this long.
NEW_CALL = 5.0
# Later than this, "ja" and "nei" are table talk,
ANSWER_WAIT = 30.0
# and later than this, so are they among other words.
WORDY_ANSWER = 10.0
# "Bare tuller" takes back a move this fresh.
JOKE = 8.0
# A card, or a draw or pass, that is both said and tapped within this time is one move.
SAME_CARD = 6.0
SAME_DRAW = 2.0
# A roll call is taken to be over after this long with no new name.
NEXT_NAME_WAIT = 7.0
# A guest who has not said where they sit is asked after this long.
SEAT_WAIT = 4.0
# "Det skjønte jeg ikke" is said so many times for one question.
MISSES = 2
# "Trekker" or "pass" this soon after "jeg kan ikke legge" is that same move.
SAID_AFTER_ALL = 8.0
# In a guided game, a table that has said nothing for this long may be playing in silence.
SILENT_TABLE = 30.0
# A table that plays on with a count missing is asked for it again after so many cards.
CARDS_BETWEEN_PROMPTS = 3

# The robot moves this long after the move before, which leaves time for "og ruter fire",
ROBOT_PAUSE = 2.5
# and this long after its own draw, or a word that held it up.
ROBOT_DRAWS = 1.5
# It waits so long for the rest of a turn that has been begun, and for one that has not.
ROBOT_HINTS = 6.0
ROBOT_NUDGES = 25.0
# After so long, the cards for a draw-two have been drawn in silence.
ROBOT_ASSUMES = 12.0

REST_AFTER = 120.0
# Two cards that follow legally within this time end a rest.
WAKING_CARDS = 60.0
# After the end the button starts nothing, and a card that fits resumes the game.
GENTLE_END = 20.0
# A longer break than this ends the evening: its tally, and what is known of the voices.
EVENING_BREAK = 6 * 3600.0

# Readings within this many nats of the best sound equally likely.
EQUALLY_LIKELY = 2.0
# A name that may be another seat's is asked about up to this many nats behind,
NAMES_ALIKE = 4.0
# and a card that may be another is remembered up to this many.
CARDS_ALIKE = 6.0
# A correction is taught to hearing only if no other card has these odds beside it.
PLAINLY_SAID = 0.3
# Keeps "@11.5" within 1.5 s of "@10", whatever floating point makes of the sum.
ROUNDING = 1e-6

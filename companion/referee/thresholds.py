"""The referee's numbers. Times are in seconds."""

# A call that begins this soon after the card's announcement has ended beats any knock.
CALL_GRACE = 1.5
# Presses and "bank i bordet" closer than this, with no move between, are one knock.
ONE_KNOCK = 2.0
# Hearing takes about this long to report that speech has begun.
SPEECH_ONSET = 0.4
# One stretch of speech may be reported as several utterances, this close together.
SPEECH_TAIL = 0.1
# The longest that a ruling or a question waits for somebody to finish speaking.
SPEECH_WAIT = 3.0
# After this many knocks in a row with no cause, every knock gets the same question.
IDLE_KNOCKS = 3
# Before this many steps a sure count is hardly wrong, and "jo" cannot contest a cleared knock.
MOVES_BEFORE_DRIFT = 8
# After this many steps with a count still in doubt, the table is taken to be one that skips
# announcements. A count that was made sure again then lasts only until that hand changes.
MOVES_BEFORE_DISTRUST = 20

# An eight's player has this long to name the suit unasked.
SUIT_WAIT = 4.0
# Anything that the rest of an announcement could make untrue is held back this long.
BREATH_WAIT = 1.5
# Later than this, a twist after an eight that has its suit is the next player's eight.
RETWIST = 8.0
# A player who seemed to go out can still call for this long.
NEW_CALL = 5.0
# Later than this, "ja" and "nei" are table talk.
ANSWER_WAIT = 30.0
# A question gets at least this long before the referee rests.
LAST_WORD = 15.0

REST_AFTER = 120.0
# After the end the button starts nothing, and a card that fits resumes the game.
GENTLE_END = 20.0
# A longer break than this between two games starts a new evening's tally.
EVENING_BREAK = 6 * 3600.0

# Readings within this many nats of the best sound equally likely.
EQUALLY_LIKELY = 2.0
# Ten times a long game. Past it the oldest steps are forgotten, so memory stays bounded.
MOST_STEPS = 2000
# Keeps "@11.5" within 1.5 s of "@10", whatever floating point makes of the sum.
ROUNDING = 1e-6

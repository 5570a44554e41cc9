"""What a state folder holds. The box and `olsen history` count from the same results."""

from dataclasses import replace
from pathlib import Path

from companion.events.memory import Evening, InPlay, Saved
from companion.journal import archive, current
from companion.journal.archive import Archive, by_id
from companion.journal.current import Current


def read_history(state_dir: Path) -> Archive:
    """With the games that only the journal has yet. It needs no lock."""
    journal = current.read(archive.contents(state_dir / current.FILE_NAME))
    filed = archive.read_archive(state_dir)
    return Archive(
        tuple(by_id((*filed.games, *journal.games)).values()),
        filed.unreadable + journal.damaged,
        filed.too_new + journal.too_new,
        missing(journal, filed),
    )


def missing(journal: Current, filed: Archive) -> int:
    return max(journal.filed - len(filed.games) - filed.too_new, 0)


def saved(journal: Current, filed: Archive, away: float, run: str) -> Saved:
    memory, steps = journal.memory, tuple(journal.steps.values())
    past = by_id((*filed.games, *journal.unfiled.values()))
    # The journal could not be written when the game ended, and `games` could.
    is_stale = memory.game.id in past and past[memory.game.id].result != memory.result(
        journal.position
    )
    if is_stale or not steps:
        memory, steps = replace(memory, **vars(InPlay())), ()
    elif journal.damaged:  # the moment may be that of a step that is lost
        memory = replace(memory, **vars(InPlay(memory.game)))
    if steps and (journal.damaged or journal.earlier_tonight is not None):
        position = steps[-1].position
        memory = replace(memory, told=position.out, told_over=position.over)
    results = tuple(
        game.result for game in past.values() if not steps or game.result.game != memory.game.id
    )
    if steps and journal.earlier_tonight is not None:
        earlier = results[max(len(results) - journal.earlier_tonight, 0) :]
        games = (*(result.game for result in earlier), memory.game.id)
        memory = replace(memory, evening=Evening(games, memory.now))
    return Saved(memory, steps, results, away, run)

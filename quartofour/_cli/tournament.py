"""`tournament`: agents play each other, and every move is judged."""

from __future__ import annotations

import csv
import io
import os
import shlex
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import count
from pathlib import Path

from .. import ExternalPlayer, Limit, Tournament, TournamentGame, tournament
from .._io.game_files import Ending, GameRecord, write_record
from .._model.solution import VALUE_NAMES
from .._model.words import printable
from .._playing.tournament import BuiltIn
from .agents import entrant_of, name_and_agent
from .arguments import read_position
from .interrupts import tidy_termination
from .output import StatusLine, check_writable, print_json, print_note, save_text

MISTAKES_SHOWN, FORFEITS_SHOWN = 2, 2  # for each agent
CSV_COLUMNS = {  # and the field of `Standing` that each shows
    **{name: name for name in ("score", "share", "error", "wins", "draws", "losses", "forfeits")},
    **{name: name for name in ("choices", "mistakes", "rate", "unjudged")},
    **{"distinct": "distinct_games", "slowest": "slowest_move"},
}


def run_tournament(options: Namespace) -> int:
    start = read_position(options.position, options.agents)
    entrants: dict[str, BuiltIn | ExternalPlayer] = {}
    for name, word in map(name_and_agent, [*options.agents, *(options.against or ())]):
        names = (f"{name} ({number})" if number > 1 else name for number in count(1))
        entrant = entrant_of(word, Limit(seconds=options.seconds))
        entrants[next(name for name in names if name not in entrants)] = entrant
    if options.out:
        options.out.mkdir(parents=True, exist_ok=True)
        check_writable(next(free_paths(options.out)))
    if options.csv:
        check_writable(options.csv)
    result, paths = None, free_paths(options.out)

    def keep(so_far: Tournament) -> None:
        nonlocal result
        result = so_far
        if options.out:
            save(next(paths), result.games[-1])
        status.show(f"{len(result.games):,} of {result.planned:,} games played")

    try:
        with tidy_termination(), StatusLine() as status, ExitStack() as running:
            for entrant in entrants.values():
                if isinstance(entrant, ExternalPlayer):
                    running.enter_context(entrant)
            status.show("starting the agents")
            everyone, agents = list(entrants.items()), len(options.agents)
            tournament(
                start,
                dict(everyone[:agents]),
                against=dict(everyone[agents:]),
                games=options.games,
                openings=options.openings,
                seed=options.seed,
                limit=Limit(seconds=options.judge_seconds),
                progress=keep,
                threads=options.threads,
            )
    finally:  # also after Ctrl-C, so that no game is lost
        if result:
            try:
                print_result(result, options.json)
            finally:
                if options.csv:
                    save_text(options.csv, gradebook(result), lambda _: False)
    return 0


def free_paths(folder: Path) -> Iterator[Path]:
    """The numbered names that are not taken. A broken symbolic link counts as taken."""
    paths = (folder / f"{number:04}.txt" for number in count(1))
    return (path for path in paths if not os.path.lexists(path))


def gradebook(result: Tournament) -> str:
    """The table as CSV, with plain numbers."""
    text = io.StringIO()
    rows = csv.writer(text)
    rows.writerow(["agent", *CSV_COLUMNS])
    for name, line in result.standings.items():
        is_formula = name.lstrip().startswith(("=", "+", "-", "@"))
        figures = (getattr(line, field) for field in CSV_COLUMNS.values())
        rounded = (round(figure, 4) if figure else figure for figure in figures)
        rows.writerow(["'" * is_formula + printable(name), *rounded])
    # Without a byte order mark, Excel takes UTF-8 for another encoding.
    return "\ufeff" * (not text.getvalue().isascii()) + text.getvalue()


def save(path: Path, game: TournamentGame) -> None:
    winner = None if game.winner is None else game.players.index(game.winner)
    ending = Ending("forfeit", winner, game.forfeit) if game.forfeit else None
    record = GameRecord(game.start, game.moves, game.players, ending=ending)
    save_text(path, write_record(record), lambda _: False)


def print_result(result: Tournament, as_json: bool) -> None:
    if len(result.games) < result.planned:
        print_note(f"stopped after {len(result.games):,} of {result.planned:,} games")
    if as_json:
        print_json(**result.to_dict())
        return
    print(result)
    print(f"games: {len(result.games):,} played, {result.distinct_games:,} distinct")
    for name in result.standings:
        if remarks := remarks_on(result, name):
            print(f"\n{printable(name)}", *map(printable, remarks), sep="\n  ")


def remarks_on(result: Tournament, name: str) -> list[str]:
    lost = (game for game in result.games if name in game.players and game.winner != name)
    reasons = Counter(game.forfeit for game in lost if game.forfeit).most_common(FORFEITS_SHOWN)
    remarks = [f"forfeited {n} {'games' if n > 1 else 'game'}: {reason}" for reason, n in reasons]
    mistakes = {mistake.state: mistake for mistake in result.mistakes(name) if mistake.state}
    for state, mistake in list(mistakes.items())[:MISTAKES_SHOWN]:
        after = "less" if mistake.after is None else f"a {VALUE_NAMES[mistake.after]}"
        remarks.append(
            f"{mistake.move} turned a {VALUE_NAMES[mistake.before]} into {after}, and "
            f"{mistake.better} is better: quartofour web {shlex.quote(state.notation())}"
        )
    return remarks

"""Games between agents, with every move judged."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from random import Random
from threading import Event, Lock
from time import perf_counter
from typing import NamedTuple, SupportsIndex

from .._batch.batch import Batch
from .._model.checks import Seed, check_function, seed_number, whole_number
from .._model.limit import Limit, check_limit, stopped_by
from .._model.solution import ReviewedMove
from .._model.state import AnyState, Move
from .._parallel.threads import in_threads
from .._solver import Solver
from ..errors import AgentError
from .agents import Agent, agent_of, ask, begin_game
from .external import ExternalPlayer
from .player import ONE_SECOND, check_unfinished
from .standings import Tournament, TournamentGame

JUDGES_LIMIT, NO_SEARCH = Limit(seconds=0.5), Limit(nodes=0)


class BuiltIn(NamedTuple):
    """A level or "random". Each game makes its own player from this, with that game's seed."""

    given: int | str
    limit: Limit = ONE_SECOND


Entrants = Mapping[str, Agent | BuiltIn | int | str]


def tournament(
    start: AnyState,
    agents: Entrants,
    *,
    against: Entrants | None = None,
    games: int = 2,
    openings: int = 0,
    seed: Seed = None,
    limit: Limit | None = JUDGES_LIMIT,
    progress: Callable[[Tournament], object] | None = None,
    threads: int = 1,
) -> Tournament:
    """Let every agent play every other, and judge each move by what the solver proves.

    An agent that raises an error or makes an illegal move forfeits that game. The agents run in
    this process, so only an `ExternalPlayer` can be timed out.

    Args:
        start: The position from which the games begin.
        agents: Two or more by their names. Each has `choose(state)` or is a function of the state,
            as in `ask`. If it has `new_game()`, that is called before each game. A level or
            "random" stands for that player.
        against: Fixed opponents, in the same form. Each agent then plays only these, and they do
            not play each other. One agent is enough.
        games: How many games each pair plays. They change sides after each game.
        openings: How many random moves begin a game. An opening never leaves a win at once. Each
            is played from both sides, and all pairs play the same ones.
        seed: Repeats the openings, and the moves of the levels and of "random", on any number of
            threads. A level that reaches its limit of one second may still play differently.
        limit: For judging each position. A move counts as a mistake only if that is proven.
        progress: Receives the result as each game ends. It is one object that grows, so it still
            holds the finished games after Ctrl-C.
        threads: How many games run at a time. With more than one, the agents and `progress` are
            called from other threads, and an agent may be in several games at once.

    Example:
        >>> result = tournament(Quarto(), {"first": lambda s: s.legal_moves()[0], "level 3": 3})
        >>> len(result.games), result.games[1].players
        (2, ('level 3', 'first'))
    """
    check_unfinished(start)
    check_limit(limit)
    check_function("progress", progress)
    games, threads = whole_number("games", games, 1), whole_number("threads", threads, 1)
    ours, opponents = checked("agents", agents), checked("against", against or {})
    entrants, pairs = ours | opponents, pairs_of(list(ours), list(opponents))
    random, rounds = Random(seed_number(seed)), (games + 1) // 2
    starts: Sequence[AnyState] = [start] * rounds
    if plies := whole_number("openings", openings, 0):
        starts = Batch.random(start, plies, rounds, seed=random.getrandbits(64), quiet=True)
    schedule = [
        (opening, players, random.getrandbits(64))
        for number, opening in enumerate(starts)
        for pair in pairs
        for players in (pair, pair[::-1])[: games - 2 * number]
    ]
    result, judge, lock = Tournament(tuple(entrants), len(schedule)), Judge(), Lock()

    def play_and_judge(
        opening: AnyState, players: tuple[str, str], seed: int, stop: Event
    ) -> TournamentGame:
        both = [agent_for(entrants[name], seed + n, stop) for n, name in enumerate(players)]
        game = play_game(opening, players, both, stop)
        with lock:
            index = len(result.games)
            result.games.append(game)
            if progress:
                progress(result)
        result.games[index] = judge.judged(game, stopped_by(stop, limit))
        return result.games[index]

    def end_programs() -> None:
        for agent in entrants.values():
            if isinstance(agent, ExternalPlayer):  # a thread may be waiting for its move
                agent._end_programs()

    tasks = [partial(play_and_judge, *game) for game in schedule]
    if threads == 1:  # some agents only work on the caller's thread
        result.games[:] = [task(Event()) for task in tasks]
    else:
        result.games[:] = list(in_threads(threads, tasks, on_end=end_programs))
    return result


def checked(argument: str, agents: Entrants) -> dict[str, Agent | BuiltIn]:
    if not isinstance(agents, Mapping) or not all(isinstance(name, str) for name in agents):
        raise TypeError(f"{argument} must be a dict from each name to its agent")
    entrants: dict[str, Agent | BuiltIn] = {}
    for name, given in agents.items():
        entrants[name] = given if isinstance(given, BuiltIn) else agent_of(given)
        if isinstance(given, str | SupportsIndex):
            entrants[name] = BuiltIn(given if isinstance(given, str) else int(given))
    return entrants


def pairs_of(names: list[str], opponents: list[str]) -> list[tuple[str, str]]:
    """List the pairs in an order that spreads out each agent's games, so that few run at once."""
    if shared := set(names) & set(opponents):
        raise ValueError(f"{min(shared)!r} names both an agent and an opponent")
    if len(names) < 2 - bool(opponents):
        raise ValueError(f"a tournament needs two agents or more, or opponents, not {len(names)}")
    if opponents:
        return [(name, opponent) for opponent in opponents for name in names]
    return [pair for gap in range(1, len(names)) for pair in zip(names, names[gap:], strict=False)]


def agent_for(entrant: Agent | BuiltIn, seed: int, stop: Event) -> Agent:
    if isinstance(entrant, BuiltIn):
        return agent_of(entrant.given, seed, stopped_by(stop, entrant.limit))
    return entrant


def play_game(
    start: AnyState, players: tuple[str, str], agents: list[Agent], stop: Event
) -> TournamentGame:
    """Play one game, or raise `InterruptedError` once `stop` is set.

    An `ExternalPlayer` is called directly, and not through `ask`. It raises `AgentError` for its
    program's faults, so any other error from it is ours, and must not count as a forfeit.
    """

    def check_stop() -> None:
        if stop.is_set():
            raise InterruptedError

    faults = {}
    for name, agent in zip(players, agents, strict=True):
        check_stop()
        try:
            agent.new_game() if isinstance(agent, ExternalPlayer) else begin_game(agent)
        except AgentError as error:
            faults[name] = str(error)
    state, moves, slowest = start, tuple[Move, ...](), [0.0, 0.0]
    while not state.is_over and not faults:
        check_stop()
        player, agent, started = state.player, agents[state.player], perf_counter()
        try:
            move = agent.choose(state) if isinstance(agent, ExternalPlayer) else ask(agent, state)
            state, moves = state.play(move), (*moves, move)
        except AgentError as error:
            faults[players[player]] = str(error)
        slowest[player] = max(slowest[player], perf_counter() - started)
    check_stop()  # a stop kills the programs, which would look like a forfeit
    for agent in agents:
        if isinstance(agent, ExternalPlayer):
            agent._end_game()
    winner = None if state.winner is None else players[state.winner]
    forfeit = "; ".join(f"{name}: {fault}" for name, fault in faults.items()) or None
    if len(faults) == 1:
        [winner], [forfeit] = set(players) - faults.keys(), faults.values()
    return TournamentGame(start, moves, players, winner, forfeit, slowest=(slowest[0], slowest[1]))


class Judge:
    """Reviews games, and counts the turns at which a player could have made a mistake."""

    def __init__(self) -> None:
        self._solver, self._has_choice = Solver(), dict[AnyState, bool]()

    def judged(self, game: TournamentGame, limit: Limit) -> TournamentGame:
        review = tuple(self._solver.review(game.start, game.moves, limit=limit))
        players = [move.player for move in review if self._was_choice(move, limit)]
        return replace(game, review=review, choices=(players.count(0), players.count(1)))

    def _was_choice(self, move: ReviewedMove, limit: Limit) -> bool:
        """Return whether any move of this turn is proven to lose value."""
        state, value = move.state, move.before
        if move.better or not state or value in (None, -1):
            return move.better is not None
        if (key := state.canonical()) not in self._has_choice:
            # Usually some move loses at once, so first try without a search.
            self._has_choice[key] = any(
                solution.bounds[1] < (value or 0)
                for each in (NO_SEARCH, limit)
                for solution in self._solver.analyse(state, distance=False, limit=each).values()
            )
        return self._has_choice[key]

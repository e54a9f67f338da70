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
from .agents import Agent, agent_of, ask, begin_game, check_unfinished
from .external import ExternalPlayer
from .player import ONE_SECOND
from .standings import Tournament, TournamentGame

JUDGES_LIMIT, NO_SEARCH = Limit(seconds=0.5), Limit(nodes=0)


class BuiltIn(NamedTuple):
    """A level or "random". It is made anew for each game, so that the game's seed decides."""

    given: int | str
    limit: Limit = ONE_SECOND


class Fixture(NamedTuple):
    start: AnyState
    players: tuple[str, str]
    seed: int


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
        games: For each pair, who change sides after each.
        openings: How many random moves begin a game. An opening never leaves a win at once. Each
            is played from both sides, and all pairs play the same ones.
        seed: Repeats the openings, and the moves of the levels and of "random", on any number of
            threads. A level that runs out of its second may still play otherwise.
        limit: For the judge, in each position. What it leaves unproven is no mistake.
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
    entrants, opponents = checked("agents", agents), checked("against", against or {})
    pairs = pairs_of(list(entrants), list(opponents))
    random, rounds = Random(seed_number(seed)), (games + 1) // 2
    starts: Sequence[AnyState] = [start] * rounds
    if plies := whole_number("openings", openings, 0):
        starts = Batch.random(start, plies, rounds, seed=random.getrandbits(64), quiet=True)
    schedule = [
        Fixture(opening, players, random.getrandbits(64))
        for number, opening in enumerate(starts)
        for pair in pairs
        for players in (pair, pair[::-1])[: games - 2 * number]
    ]
    return Referee(entrants | opponents, schedule, limit, progress).run(threads)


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
    """Each agent's games are spread out, so that few of them run at the same time."""
    if shared := set(names) & set(opponents):
        raise ValueError(f"{min(shared)!r} names both an agent and an opponent")
    if len(names) < 2 - bool(opponents):
        raise ValueError(f"a tournament needs two agents or more, or opponents, not {len(names)}")
    if opponents:
        return [(name, opponent) for opponent in opponents for name in names]
    return [pair for gap in range(1, len(names)) for pair in zip(names, names[gap:], strict=False)]


class Referee:
    def __init__(
        self,
        agents: dict[str, Agent | BuiltIn],
        schedule: list[Fixture],
        limit: Limit | None,
        progress: Callable[[Tournament], object] | None,
    ) -> None:
        self._agents, self._schedule, self._progress = agents, schedule, progress
        self._result = Tournament(tuple(agents), len(schedule))
        self._is_ended, self._lock = Event(), Lock()
        self._judge = Judge(stopped_by(self._is_ended, limit))

    def run(self, threads: int) -> Tournament:
        """With one thread, the agents run on the caller's own."""
        tasks = [partial(self._hold, fixture) for fixture in self._schedule]
        if threads == 1:
            self._result.games[:] = [task(self._is_ended) for task in tasks]
        else:
            self._result.games[:] = list(in_threads(threads, tasks, on_end=self._end))
        return self._result

    def _end(self) -> None:
        self._is_ended.set()
        for agent in self._agents.values():
            if isinstance(agent, ExternalPlayer):  # a thread may be waiting for it
                agent._end_programs()

    def _hold(self, fixture: Fixture, _: Event) -> TournamentGame:
        agents = [self._agent(name, fixture.seed + n) for n, name in enumerate(fixture.players)]
        game, games = self._play(fixture.start, fixture.players, agents), self._result.games
        self._check_wanted()  # the end of the tournament may have spoilt the game
        for agent in agents:
            if isinstance(agent, ExternalPlayer):
                agent._end_game()
        with self._lock:
            games.append(game)
            index = len(games) - 1
            if self._progress:
                self._progress(self._result)
        games[index] = self._judge.judged(game)
        return games[index]

    def _agent(self, name: str, seed: int) -> Agent:
        if isinstance(agent := self._agents[name], BuiltIn):
            return agent_of(agent.given, seed, stopped_by(self._is_ended, agent.limit))
        return agent

    def _play(
        self, start: AnyState, players: tuple[str, str], agents: list[Agent]
    ) -> TournamentGame:
        """An outside program's faults are AgentErrors already, and any other error is our own."""
        faults = {}
        for name, agent in zip(players, agents, strict=True):
            self._check_wanted()
            try:
                agent.new_game() if isinstance(agent, ExternalPlayer) else begin_game(agent)
            except AgentError as error:
                faults[name] = str(error)
        state, moves, slowest = start, tuple[Move, ...](), [0.0, 0.0]
        while not state.is_over and not faults:
            self._check_wanted()
            player, started = state.player, perf_counter()
            try:
                agent = agents[player]
                move = (
                    agent.choose(state) if isinstance(agent, ExternalPlayer) else ask(agent, state)
                )
                state, moves = state.play(move), (*moves, move)
            except AgentError as error:
                faults[players[player]] = str(error)
            slowest[player] = max(slowest[player], perf_counter() - started)
        winner = None if state.winner is None else players[state.winner]
        forfeit = "; ".join(f"{name}: {fault}" for name, fault in faults.items()) or None
        if len(faults) == 1:
            [winner], [forfeit] = set(players) - faults.keys(), faults.values()
        return TournamentGame(
            start, moves, players, winner, forfeit, slowest=(slowest[0], slowest[1])
        )

    def _check_wanted(self) -> None:
        if self._is_ended.is_set():
            raise InterruptedError


class Judge:
    def __init__(self, limit: Limit) -> None:
        self._solver, self._limit = Solver(), limit
        self._has_choice: dict[AnyState, bool] = {}

    def judged(self, game: TournamentGame) -> TournamentGame:
        review = tuple(self._solver.review(game.start, game.moves, limit=self._limit))
        players = [move.player for move in review if self._was_choice(move)]
        return replace(game, review=review, choices=(players.count(0), players.count(1)))

    def _was_choice(self, move: ReviewedMove) -> bool:
        state, value = move.state, move.before
        if move.better or not state or value in (None, -1):
            return move.better is not None
        if (key := state.canonical()) not in self._has_choice:
            # Mostly some move loses at once, which shows without a search.
            self._has_choice[key] = any(
                solution.bounds[1] < (value or 0)
                for limit in (NO_SEARCH, self._limit)
                for solution in self._solver.analyse(state, distance=False, limit=limit).values()
            )
        return self._has_choice[key]

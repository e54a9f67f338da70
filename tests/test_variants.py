"""Quarto on a torus and with fewer attributes, and the lines that end a game."""

import random
from dataclasses import replace
from itertools import combinations, product

import pytest
from hypothesis import given, settings

from quartofour import NotationError, Quarto, Solver, parse, perft, random_positions

from . import strategies, twin
from .helpers import check_line, read_cases

NAMES = ("height", "colour", "shape", "fill")
CHOICES = [names for count in (4, 3, 2, 1) for names in combinations(NAMES, count)]
EVERY_RULE = [
    {"squares": squares, "torus": torus, "attributes": names}
    for squares, torus, names in product((False, True), (False, True), CHOICES)
]


@pytest.mark.parametrize("threads", [1, 3])
def test_known_answers_from_one_table(threads):
    solver = Solver(threads=threads)
    for case in read_cases("tests/cases/variants.tsv"):
        solution = solver.solve(state := parse(case["position"]))
        distance = None if case["distance"] == "-" else int(case["distance"])
        assert (solution.value, solution.distance) == (int(case["value"]), distance), case
        assert perft(state, 2) == int(case["perft2"]) and state.notation() == case["position"]
        check_line(solution)


def test_one_board_under_every_rule_meets_one_table():
    shared, alone, outcomes = Solver(book=False), Solver(memory=1, book=False), set()
    for state in random_positions(Quarto(squares=True, torus=True), 7, 6, seed=4):
        for rules in EVERY_RULE:
            again = Quarto.from_board(state.board, state.hand, **rules)
            ours, truth = shared.solve(again), alone.solve(again)
            assert (ours.value, ours.distance) == (truth.value, truth.distance), again
            outcomes.add((ours.value, ours.distance))
    assert len(outcomes) > 3


def test_canonical_joins_the_twins_images_and_no_others():
    generator = random.Random(1)
    for seed, rules in enumerate(EVERY_RULE):
        position = strategies.random_game(twin.Quarto(**rules), seed).positions[4]
        canonical = parse(position.notation()).canonical()
        for _ in range(4):
            image = position.image(generator.randrange(position.symmetry_count))
            assert parse(image.notation()).canonical() == canonical
        if not rules["torus"] and len(rules["attributes"]) < 4:
            assert twin.parse(canonical.notation()) in position.images()


@pytest.mark.parametrize(
    ("options", "lines", "maps"), [("torus", 16, 128), ("squares torus", 32, 128)]
)
def test_the_twins_torus(options, lines, maps):
    position = twin.parse(parse(f"quarto {options}").notation())
    assert (len(position.lines), position.symmetry_count) == (lines, maps * 384)


@pytest.mark.parametrize("rules", EVERY_RULE[1::4])
def test_a_book_answers_as_the_search_does_under_other_rules(rules):
    for state in random_positions(Quarto(**rules), 5, 2, seed=1):
        stored, found = Solver().solve(state), Solver(book=False).solve(state)
        assert (stored.value, stored.distance) == (found.value, found.distance)
        check_line(stored)


def test_options_are_read_in_any_order_and_written_in_one():
    state = parse("Quarto calls attributes = Fill, color TORUS squares")
    assert state.notation() == "..../..../..../.... - squares torus attributes=colour,fill calls"
    assert state == Quarto(squares=True, torus=True, attributes=["fill", "colour"], calls=True)
    assert (state.torus, state.attributes) == (True, ("colour", "fill"))
    assert parse(state.notation()) == state
    assert parse("quarto attributes=fill,shape,colour,height") == Quarto()
    assert Quarto(attributes="shape").attributes == ("shape",)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("attributes=", "unknown attribute"),
        ("attributes", "unknown option"),
        ("attributes=size", "'size'"),
        ("attributes=colour,color", "twice"),
        ("attributes=fill attributes=shape", "twice"),
        ("torus=1", "unknown option"),
    ],
)
def test_bad_options_name_their_cause(options, cause):
    with pytest.raises(NotationError, match=cause):
        parse(f"quarto {options}")


def test_bad_attributes_name_their_cause():
    with pytest.raises(ValueError, match="at least one"):
        Quarto(attributes=())
    with pytest.raises(TypeError, match="height"):
        Quarto(attributes=2)


@given(strategies.quarto_games)
@settings(max_examples=60)
def test_winning_lines_agree_with_the_twin(game):
    for position in game.positions[-2:]:
        assert parse(position.notation()).winning_lines == position.winning_lines


def test_a_finished_game_says_why():
    state = parse("0123/..../..../.... -")
    assert state.winning_lines == (((0, 1, 2, 3), ("short", "light")),)
    assert "1*0*1*2*3" in str(state) and str(state).endswith("a1 b1 c1 d1: all short and light")
    assert "all short and light" in state.svg() and state.svg().count('stroke-width="3"') == 4
    counted = replace(twin.parse(state.notation()), attributes=("colour", "fill"))
    assert parse(counted.notation()).winning_lines == (((0, 1, 2, 3), ("light",)),)
    assert parse("0123/..../..../.... 4 calls missed").winning_lines == ()

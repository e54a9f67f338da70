"""Reading and writing positions and moves, and the errors for bad ones."""

import re

import pytest
from hypothesis import given, settings, strategies as st

from quartofour import (
    Four,
    IllegalMoveError,
    InvalidPositionError,
    NotationError,
    Quarto,
    parse,
    replay,
)

from . import strategies, twin

each_game = pytest.mark.parametrize("game", ["quarto", "four"])
many = settings(max_examples=200, deadline=None)
some = settings(max_examples=30, deadline=None)

CLASSES = {"quarto": Quarto, "four": Four}
QUARTO = "..4./..../3b../.c85 2"
THREAT = "012./..../..../.... 3"
FOUR = "RR./Rg./.gB c3"


def raises(error, cause):
    return pytest.raises(error, match=re.compile(cause, re.IGNORECASE))


def assert_one_line(error):
    assert len(str(error).splitlines()) == 1


# Round trips


@each_game
@some
@given(data=st.data())
def test_notation_parses_back(game, data):
    text = data.draw(strategies.POSITIONS[game]).notation()
    state = parse(text)
    assert isinstance(state, CLASSES[game])
    assert state.notation() == text
    assert CLASSES[game].parse(text) == state


@pytest.mark.parametrize("text", [QUARTO, FOUR])
def test_str_is_a_diagram(text):
    state = parse(text)
    assert len(str(state).splitlines()) >= len(text.split("/"))
    assert str(state) != str(state.play(state.legal_moves()[0]))


# Forgiving input


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("quarto", "..../..../..../.... -"),
        (" Quarto  CALLS squares ", "..../..../..../.... - squares calls"),
        ("four", "- -"),
        ("four shapes=3l,1,2 size=5", "- - size=5 shapes=1,2,3L"),
        ("FOUR-Beginner", "- - size=7 shapes=1,2,3L"),
        ("four-beginner size=5", "- - size=5 shapes=1,2,3L"),
        (FOUR + " shapes=4O,3L,2,1 size=9", FOUR),
    ],
)
def test_names_and_defaults_are_written_out_plainly(name, text):
    assert parse(name).notation() == text


@each_game
@some
@given(data=st.data())
def test_positions_forgive_space_order_and_case(game, data):
    text = data.draw(strategies.POSITIONS[game]).notation()
    rows, second, *options = text.split()
    recase = data.draw(st.sampled_from([str.upper, str.lower, str.swapcase]))
    space = st.text(" \t\n", min_size=1, max_size=3)
    rows = rows.replace("/", data.draw(st.sampled_from(["/", "\n", "\r\n", "\n  "])))
    words = [recase(rows) if game == "quarto" else rows, recase(second)]
    for option in data.draw(st.permutations(options)):
        if option.startswith("shapes="):
            option = "shapes=" + ",".join(data.draw(st.permutations(option[7:].split(","))))
        words.append(recase(option))
    typed = "".join(data.draw(space) + word for word in words) + data.draw(space)
    assert parse(typed).notation() == text


@some
@given(strategies.four_positions.filter(lambda position: position.last))
def test_any_cell_names_the_last_piece(position):
    rows, _, *options = position.notation().split()
    for cell in position.last.cells:
        typed = " ".join([rows, twin.four.cell_name(cell), *options])
        assert parse(typed).notation() == position.notation()


@each_game
@some
@given(data=st.data())
def test_moves_forgive_space_order_and_case(game, data):
    state = parse(data.draw(strategies.POSITIONS[game]).notation())
    for move in state.legal_moves():
        head, colon, tail = str(move).partition(":")
        typed = head + colon + ",".join(reversed(tail.split(",")))
        assert state.move(f" {typed.swapcase()}\n") == move


@some
@given(strategies.four_positions, st.tuples(*[st.integers(0, 3)] * 4))
def test_empty_edges_are_trimmed(position, margins):
    above, left, below, right = margins
    rows, _, *options = position.notation().split()
    rows = ["." * left + row + "." * right for row in rows.replace("-", ".").split("/")]
    rows = ["." * len(rows[0])] * above + rows + ["." * len(rows[0])] * below
    last = parse(position.notation()).last
    cell = f"{chr(97 + last.cells[0][1] + left)}{last.cells[0][0] + above + 1}" if last else "-"
    typed = " ".join(["/".join(rows), cell, *options])
    assert Four.parse(typed).notation() == position.notation()
    assert not last or parse(typed).notation() == position.notation()


@pytest.mark.parametrize(
    ("typed", "move"), [("R:c3", "R:a1"), ("G:z0,z-1", "G:a1,a2"), ("B:m20,l21,m21", "B:b1,a2,b2")]
)
def test_a_first_piece_may_lie_anywhere(typed, move):
    assert str(Four().move(typed)) == move
    assert Four().play(typed) == Four().play(move)


@pytest.mark.parametrize("typed", ["Y:z1 z2", "y: Z1, z2", "Y z1 z2", "Y z1,z2", "Y : z 1 ,z2"])
def test_spaces_may_part_a_move(typed):
    assert str(parse(FOUR).move(typed)) == "Y:z1,z2"


def test_an_option_of_quarto_does_not_make_a_position_four():
    assert parse("..../..../..../.... 0 attributes=fill").attributes == ("fill",)


def test_a_call_is_optional_without_calls():
    state = parse(THREAT)
    assert str(state.move("d1!")) == "d1"
    assert state.play("d1!") == state.play("d1")


# Errors


@pytest.mark.parametrize("error", [NotationError, InvalidPositionError, IllegalMoveError])
def test_errors_are_value_errors(error):
    assert issubclass(error, ValueError)


@pytest.mark.parametrize(
    ("read", "text", "cause"),
    [
        (parse, "", "expected|empty"),
        (parse, "chess", "chess"),
        (parse, QUARTO + " " + "calls " * 200, "1,?000"),
        (Quarto.parse, "..../..../.... 0", "row"),
        (Quarto.parse, "..../...../..../.... 0", "row"),
        (Quarto.parse, "..x./..../..../.... 0", r"\.\.x\."),
        (Quarto.parse, "..../..../..../....", "hand"),
        (Quarto.parse, "..../..../..../.... x", "hand"),
        (Quarto.parse, QUARTO + " circles", "circles"),
        (Quarto.parse, QUARTO + " size=7", "size"),
        (Four.parse, "RR./Rg/.gB c3", "row"),
        (Four.parse, "RR./Rx./.gB c3", "Rx"),
        (Four.parse, "RR./Rg./.gB", "last"),
        (Four.parse, "RR./Rg./.gB 33", "33|last"),
        (Four.parse, FOUR + " size=big", "size"),
        (Four.parse, FOUR + " shapes=1,4T", "4T"),
        (Four.parse, FOUR + " shapes=", "shape"),
        (Four.parse, FOUR + " squares", "squares"),
    ],
)
def test_text_that_is_not_a_position(read, text, cause):
    with raises(NotationError, cause):
        read(text)


@pytest.mark.parametrize(("read", "text"), [(Quarto.parse, FOUR), (Four.parse, QUARTO)])
def test_each_game_reads_only_its_own_positions(read, text):
    with pytest.raises(NotationError):
        read(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("7.../..../..7./.... 0", "a1.*c3"),
        ("..../.7../..../.... 7", "b2"),
        ("0123/..../..../.... 4", "a1"),
        ("01../23../..../.... 4 squares", "a1"),
        ("0123/..../..../.... - called", "calls"),
        ("012./..../..../.... 3 calls missed", "line"),
        ("012./..../..../.... - calls claimed", "line"),
        ("0123/..../..../.... - calls missed", "hand"),
        ("0123/..../..../.... 4 calls called", "hand"),
        ("R.gg c1", "touch|connect"),
        ("R../.gg b2", "touch|connect"),
        ("Rrr b1", "colour"),
        ("Rg b1", "shape"),
        ("RRR a1", "shape"),
        ("RRRRR a1", "shape"),
        ("RR/RR a1 shapes=1,2,3L", "4O|in play"),
        ("RggR d1", "twice|a1.*d1"),
        ("RGG b1", "player"),
        ("r a1", "player"),
        ("RggB d1 size=3", "size|box"),
    ],
)
def test_positions_that_break_the_rules(text, cause):
    with raises(InvalidPositionError, cause):
        parse(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("four size=2", "size"),
        ("four size=10", "size"),
        (".R a1", "a1"),
        ("../.. a1 size=5", "a1"),
        ("RR./Rg./.gB c1", "c1"),
        ("RR./Rg./.gB h8", "h8"),
        ("RR./Rg./.gB b2", "last"),
        ("RR./Rg./.gB -", "last"),
    ],
)
def test_positions_that_are_malformed_or_invalid(text, cause):
    with raises((NotationError, InvalidPositionError), cause):
        parse(text)


@pytest.mark.parametrize(
    ("text", "move"),
    [
        *((QUARTO, move) for move in ("", "pass", "e1:0", "a5:0", "a1:x", "a1:10", "a1:0:1")),
        *((FOUR, move) for move in ("", "pass", "X:d3", "Y:", "Y:1a", "z1,z2")),
    ],
)
def test_text_that_is_not_a_move(text, move):
    with raises(NotationError, "expected|" + (re.escape(move) or "empty")):
        parse(text).play(move)


def test_a_record_with_text_that_is_not_a_move():
    with raises(NotationError, "pass"):
        list(replay(Four(), "R1,0,0 pass"))


@pytest.mark.parametrize(
    ("text", "move", "cause"),
    [
        (QUARTO, "c1:0", "c1"),
        (QUARTO, "a1:4", "c1|board|placed"),
        (QUARTO, "a1:2", "hand|plac"),
        (QUARTO, "a1", "give"),
        (QUARTO, ":0", "place"),
        (QUARTO, "a1!", "line"),
        (QUARTO + " calls", "a1!", "line"),
        (QUARTO + " calls", "!", "missed|claim"),
        ("quarto", "a1:0", "give|hand"),
        (THREAT, "d1:4", "calls"),
        (THREAT + " calls", "d1", "give|call"),
        ("0123/4.../..../.... 5 calls", "!", "missed|claim|dead"),
        ("0123/..../..../.... -", ":4", "over"),
        (FOUR, "Y:b2,c2", "b2"),
        (FOUR, "Y:e1,e2", "touch"),
        (FOUR, "Y:d4,e4", "touch"),
        (FOUR, "B:z1,z2", "colour"),
        (FOUR, "Y:z1", "shape"),
        (FOUR, "R:z1,z2", "colour"),
        (FOUR, "Y:a3,a4", "shape"),
        (FOUR, "G:z1,z2", "already|used|played|placed"),
        ("RRg c1 size=3", "Y:d1,d2", "size|box"),
        (FOUR + " shapes=1,2,3L", "Y:y1,z1,y2,z2", "4O|in play"),
        ("R a1 shapes=1", "G:b1", "over"),
    ],
)
def test_illegal_moves_name_the_rule(text, move, cause):
    state = parse(text)
    for use in (state.move, state.play):
        with raises(IllegalMoveError, cause):
            use(move)


@pytest.mark.parametrize("move", ["Y:z1,z2,z3", "Y:z1,z3", "Y:y1,z2"])
def test_cells_that_make_no_piece(move):
    with raises((NotationError, IllegalMoveError), "shape|piece"):
        parse(FOUR).play(move)


# Any text at all

SAMPLES = [
    *(QUARTO, THREAT + " squares", "0123/..../..../.... 4 calls missed", "quarto calls"),
    *(FOUR, FOUR + " size=4 shapes=1,2,3L", "bb/.b/.Y/.Y a1 size=5", "four-beginner"),
]
# The last few pass for digits or change length with their case.
fragments = st.text("0123459abcfxyzRGBYLOrg./-:,!=() \n\0²٣ßİ", max_size=2)


@st.composite
def mistyped(draw, texts):
    text = draw(texts)
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(text)))
        text = text[:at] + draw(fragments) + text[at + draw(st.integers(0, 2)) :]
    return text


@pytest.mark.parametrize("read", [parse, Quarto.parse, Four.parse], ids=["any", "quarto", "four"])
@many
@given(text=st.text() | mistyped(st.sampled_from(SAMPLES)))
def test_any_text_is_a_position_or_a_clear_error(read, text):
    try:
        state = read(text)
    except (NotationError, InvalidPositionError) as error:
        assert_one_line(error)
    else:
        assert parse(state.notation()) == state
        position = twin.parse(state.notation())
        assert set(map(str, state.legal_moves())) == set(position.legal_moves())


@many
@given(data=st.data(), text=st.sampled_from(SAMPLES))
def test_any_text_is_a_legal_move_or_a_clear_error(data, text):
    state = parse(text)
    legal = state.legal_moves()
    typed = data.draw(st.text() | mistyped(st.sampled_from(legal).map(str)))
    try:
        move = state.move(typed)
    except (NotationError, IllegalMoveError) as error:
        assert_one_line(error)
    else:
        assert move in legal

"""The routes of the page's server, and the command that starts it."""

import json
import os
import re
import signal
import subprocess
import sys
from base64 import b64encode
from contextlib import ExitStack
from threading import Event

import pytest

from quartofour import Four, Solver, parse, random_positions, read_game, replay
from quartofour._web import searches

from .helpers import COMMAND
from .serving import serving, wait_until

httpx = pytest.importorskip("httpx")

MOST_BYTES, MOST_SEARCHES = 256 * 1024, 4  # as the manual states
WON = "..4./..../3b../.c85 2"
ENDLESS = {"start": "four", "moves": ["R:a1"], "seconds": 300}
QUARTO = {"squares": False, "torus": False, "calls": False, "attributes": ["height", "fill"]}
FOUR = {"size": 9, "shapes": ["1", "2", "3L", "4O"]}
EMPTY = [None] * 12


@pytest.fixture(scope="module")
def server():
    with serving() as server:
        yield server


@pytest.fixture(scope="module")
def client(server):
    with httpx.Client(base_url=server.address(), trust_env=False, timeout=60) as client:
        yield client


def ask(client, route, **request):
    return client.post(f"/api/{route}", json=request).json()


def search(client, route, **request):
    lines = client.post(f"/api/{route}", json=request).text.splitlines()
    *news, result = map(json.loads, lines)
    assert result["done"] and not any("done" in line for line in news)
    return result


def piece(player, colour, *cells):
    return {"player": player, "colour": colour, "cells": cells}


def test_the_page_is_served_with_its_policy(client):
    for path, media_type in ("/", "text/html"), ("/four/table.js", "text/javascript"):
        response = client.get(path)
        assert response.headers["content-type"].startswith(media_type)
        assert "default-src 'none'" in response.headers["content-security-policy"]
        assert "unsafe" not in response.headers["content-security-policy"]


@pytest.mark.parametrize("path", ["/server.py", "/%2e%2e/server.py", "/page/main.js"])
def test_nothing_else_is_served(client, path):
    assert client.get(path).status_code == 404


def test_no_request_opens_a_file(client, monkeypatch):
    for opener in "builtins.open", "io.open", "os.open", "os.stat":
        monkeypatch.setattr(opener, None)
    statuses = [client.get(path).status_code for path in ("/", "/icon.svg", "/missing.js")]
    monkeypatch.undo()
    assert statuses == [200, 200, 404]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"host": "localhost:{port}", "origin": "http://localhost:{port}"}, 200),
        ({"origin": "http://127.0.0.1:{port}"}, 200),
        ({"host": "example.invalid:{port}"}, 403),
        ({"host": "example.invalid:{port}", "origin": "http://example.invalid:{port}"}, 403),
        ({"host": "127.0.0.1:1"}, 403),
        ({"origin": "http://example.invalid"}, 403),
        ({"origin": "http://127.0.0.1:1"}, 403),
        ({"origin": "null"}, 403),
    ],
)
def test_only_its_own_host_and_origin_are_answered(server, client, headers, status):
    headers = {name: value.format(port=server.port) for name, value in headers.items()}
    assert client.get("/", headers=headers).status_code == status
    assert client.post("/api/read", json={"text": "four"}, headers=headers).status_code == status


def test_a_request_is_json_of_a_limited_size(client):
    def status(content, media_type="application/json"):
        headers = {"content-type": media_type}
        return client.post("/api/read", content=content, headers=headers).status_code

    largest = b'{"text": "four"}'.ljust(MOST_BYTES)
    assert status(largest) == 200
    assert status(largest + b" ") == status(iter([largest, b" "])) == 413
    assert status(largest, "text/plain") == 415
    for content in b"", b"[]", b"\xff", b"[" * 100_000, b'{"text": "\\ud800"}':
        assert status(content) == 400


@pytest.mark.parametrize(
    ("route", "request_", "error"),
    [
        ("start", {"moves": []}, "'start' must be text"),
        ("start", {"start": "chess", "moves": []}, "not a position"),
        ("play", {"start": "quarto", "moves": [7], "attempts": []}, "must be text"),
        ("analyse", {**ENDLESS, "seconds": 301}, "from 1 to 300"),
        ("review", {**ENDLESS, "seconds": 11}, "from 1 to 10"),
        ("reply", {**ENDLESS, "level": True}, "whole number"),
        ("reply", {"start": "0123/..../..../.... -", "moves": [], "level": 1}, "is over"),
        ("puzzle", {**ENDLESS, "seconds": 1, "length": 16}, "from 1 to 15"),
        ("explain", {**ENDLESS, "seconds": 1, "moves": []}, "no move"),
        ("set-up", {"game": "chess"}, "quarto or four"),
        ("set-up", {"game": "four", "options": {**FOUR, "size": 2}}, "from 3 to 9"),
    ],
)
def test_a_bad_request_gets_a_reason(client, route, request_, error):
    response = client.post(f"/api/{route}", json=request_)
    assert response.status_code == 400 and error in response.json()["error"]


def test_moves_are_played_up_to_the_first_that_is_refused(client):
    attempts = [{"cell": 5, "give": 12, "call": False}, "b2:0", "a1:0"]
    answer = ask(client, "play", start="quarto squares", moves=[":7"], attempts=attempts)
    [step] = answer["steps"]
    start, moves = read_game(step["record"])
    end = replay(parse("quarto squares"), ":7 b2:c")[-1]
    assert answer["refusal"] == "b2 is occupied"
    assert replay(start, moves)[-1] == parse(step["position"]["notation"]) == end
    assert [move["text"] for move in step["position"]["moves"]] == list(map(str, end.legal_moves()))


@pytest.mark.parametrize("start", ["four", "four size=4", "RR./Rg./.gB c3 size=7"])
@pytest.mark.parametrize("end", [0, -1])
def test_fours_pieces_stay_where_they_were_laid(client, start, end):
    """Always the first legal move grows the game up and left, and the last down and right."""
    position, moves = ask(client, "start", start=start, moves=[])["position"], []
    (top, left), (bottom, right) = position["room"]
    assert 0 <= min(top, left) <= max(bottom, right) < 2 * parse(start).size - 1
    while not position["over"]:
        before, move = position, position["moves"][end]
        attempt = {"colour": move["colour"], "cells": move["cells"]}
        [step] = ask(client, "play", start=start, moves=moves, attempts=[attempt])["steps"]
        position, moves = step["position"], [*moves, move["text"]]
        laid = [piece["cells"] for piece in [*before["pieces"], move]]
        assert step["move"] == move
        assert sorted(piece["cells"] for piece in position["pieces"]) == sorted(laid)
        assert cells_in(position["reach"]) <= cells_in(position["room"]) <= cells_in(before["room"])


def cells_in(box):
    (top, left), (bottom, right) = box
    return {(row, column) for row in range(top, bottom + 1) for column in range(left, right + 1)}


@pytest.mark.parametrize(
    ("colour", "cells", "reason"),
    [
        ("B", [[8, 8]], "I9 is occupied"),
        ("R", [[9, 8]], "it touches a piece of its own colour, on I9"),
        ("G", [[9, 8]], "it has the colour of the last piece"),
        ("B", [[16, 16]], "it must touch another piece"),
        ("B", [[8, "8"]], "must be a whole number"),
        ("B", [[8, 99]], "from 0 to 25"),
    ],
)
def test_a_refusal_names_cells_as_the_table_does(client, colour, cells, reason):
    moves, attempt = ["R:a1,b1", "G:y0,z0,z1"], {"colour": colour, "cells": cells}
    assert reason in ask(client, "play", start="four", moves=moves, attempts=[attempt])["refusal"]


@pytest.mark.parametrize(
    ("moves", "cell", "give", "reason"),
    [
        ([], 0, None, "no piece is in hand, so the move only gives one"),
        ([":7"], None, 3, "a piece is in hand and must be placed first"),
    ],
)
def test_a_refusal_in_quarto_holds_no_notation(client, moves, cell, give, reason):
    attempt = {"cell": cell, "give": give, "call": False}
    assert ask(client, "play", start="quarto", moves=moves, attempts=[attempt])["refusal"] == reason


def test_files_and_positions_are_read(client):
    download = {
        "header": {"game": {"name": "Four", "variants": ["Learning game"]}},
        "moves": [["R2,0,0", "G1,-1,0"], ["resign"]],
    }
    game = ask(client, "read", text=json.dumps(download))
    assert (parse(game["start"]), game["moves"]) == (Four.beginner(), ["R:a1,b1", "G:z1"])
    assert ask(client, "read", text=WON.replace("/", "\n")) == {"start": WON, "moves": []}
    assert ask(client, "read", text=f'"{WON}"\n') == {"start": WON, "moves": []}
    assert "move 2" in ask(client, "read", text="quarto\n:7 b2:7")["error"]


@pytest.mark.parametrize(
    ("start", "played", "text", "expected"),
    [
        ("quarto squares", [":7"], "b2:c a1:3", [":7", "b2:c", "a1:3"]),
        ("quarto squares", [":7"], "1. :5 2. b2:c", [":5", "b2:c"]),
        ("012./..../..../.... 3 calls", [], "d1!", ["d1!"]),
        ("four-beginner", ["B:a1"], "R2,0,0 G1,-1,0", ["R:a1,b1", "G:z1"]),
    ],
)
def test_moves_alone_go_on_from_the_line_on_show(client, start, played, text, expected):
    shown = {"start": start, "moves": played}
    game = ask(client, "read", text=text, shown=shown)
    assert (parse(game["start"]), game["moves"]) == (parse(start), expected)
    assert ask(client, "read", text=WON, shown=shown) == {"start": WON, "moves": []}


@pytest.mark.parametrize(
    ("options", "draft", "expected"),
    [
        ({"torus": True}, None, "quarto torus attributes=height,fill"),
        ({}, {"board": [0, 1, 2, None, *EMPTY], "hand": 15}, "012./..../..../.... f"),
        ({}, {"board": [0, 1, 2, 3, *EMPTY], "hand": 15}, "a complete line"),
        ({}, {"board": [0, 0, None, None, *EMPTY]}, "used twice"),
        ({"calls": True}, {"board": [0, 1, 2, 3, *EMPTY], "hand": 4, "missed": True}, "s missed"),
    ],
)
def test_quarto_is_set_up(client, options, draft, expected):
    draft = draft and {"missed": False, **draft}
    answer = ask(client, "set-up", game="quarto", options=QUARTO | options, draft=draft)
    assert expected in (answer.get("error") or answer["position"]["notation"])


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        (piece(1, "G", [4, 4], [5, 4]), "g./gR a1"),
        (piece(1, "G", [5, 6]), "two pieces of the same shape touch: F6 and G6"),
        (piece(0, "R", [4, 4], [5, 4]), "two pieces of the same colour touch"),  # and are no L
        (piece(1, "G", [5, 5], [5, 6]), "two pieces lie on F6"),
        (piece(1, "G", [0, 0], [0, 1]), "F6 lies loose"),
        (piece(1, "G", [4, 4], [4, 6]), "E5 is no shape"),
        (piece(1, "G", [5, 14]), "the pieces span 10×1 cells"),
        (piece(0, "G", [4, 4], [5, 4]), "wrong piece counts"),
    ],
)
def test_four_is_set_up(client, other, expected):
    draft = {"pieces": [piece(0, "R", [5, 5]), other], "last": 1}
    answer = ask(client, "set-up", game="four", options=FOUR, draft=draft)
    assert expected in (answer.get("error") or answer["position"]["notation"])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        *((text, "is no game. Open takes") for text in ("", "abc", "Dear Ann,\nhi", "{}", "\0\1")),
        ("https://example.invalid/a", "is no game"),
        ("012./..../.... 3", "a board of Quarto has four rows"),
        ("RRgBByRRgB a1", "the pieces span 10×1 cells"),
        ("0123/..../..../.... 4", "unless the game is played with Calls"),
        ("RGG b1", "the first player has placed 2 and the second player 0"),
        ("four size=3\nR:a1,b1 G:c1 B:d1,d2", "move 3: B:d1,d2 is illegal: the pieces would no"),
        ("quarto\n:7 b2:x", "move 2"),
        ('{"header": {"game": {"name": "Go"}}, "moves": []}', "of the game 'Go'"),
    ],
)
def test_text_that_cannot_be_opened_gets_a_players_words(client, text, words):
    assert words in ask(client, "read", text=text)["error"]


@pytest.mark.parametrize(
    ("text", "ending"),
    [
        ("quarto :7 resign", {"how": "resign", "winner": 0}),
        ("quarto\n:7 b2:c Timeout", {"how": "timeout", "winner": 1}),
        ("quarto\n:7 draw", {"how": "draw", "winner": None}),
        ("quarto\n:7 # a draw, surely", None),
        ("012./..../..../.... 3\nd1 resign", None),
    ],
)
def test_a_record_may_end_off_the_board(client, text, ending):
    assert ask(client, "read", text=text).get("ending") == (ending and {**ending, "cause": ""})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_files_bytes_become_text(client, encoding):
    content = b64encode("four\r# player 0: José".encode(encoding)).decode()
    assert ask(client, "decode", bytes=content) == {"text": "four\n# player 0: José"}


def test_a_reviews_news_agrees_with_its_result():
    start, moves = ".bd1/.63./5c../0.8. 2", ["a1:a", "d3:e", "b4:9", "c3:f", "a2:4", "d4"]
    request, news = {"start": start, "moves": moves, "seconds": 10}, []
    result = searches.review(Solver(memory=2**20), request)(Event(), news.append)
    assert news[-1]["ply"] == 0
    assert all(each["moves"] == result["moves"][each["ply"] :] for each in news)


def test_analysis_is_the_solvers(client):
    result = search(client, "analyse", start=WON, moves=[], seconds=60)
    found = {value["move"]: (value["bounds"], value["distance"]) for value in result["values"]}
    solutions = Solver(memory=2**22).analyse(parse(WON))
    assert found == {str(m): (list(s.bounds), s.distance) for m, s in solutions.items()}
    states = replay(parse(WON), [move["text"] for move in result["line"]])
    assert (len(states), states[-1].winner) == (10, parse(WON).player)


def test_the_line_of_a_draw_fills_the_board(client):
    result = search(client, "analyse", start=WON, moves=["b1:7"], seconds=60)
    states = replay(parse(WON).play("b1:7"), [move["text"] for move in result["line"]])
    assert states[-1].is_over
    assert {found.value for found in Solver(memory=2**22).solve_many(states)} == {0}


def test_the_solver_replies_and_reviews(client):
    step = search(client, "reply", start="012./..../..../.... 3", moves=[], level=5)
    assert step["position"]["lines"] == [{"cells": [0, 1, 2, 3], "traits": ["short", "light"]}]
    [move] = search(client, "review", start=WON, moves=["b1:7"], seconds=10)["moves"]
    assert (move["before"]["value"], move["after"]["value"]) == (1, 0)
    assert Solver(memory=2**22).solve(parse(WON).play(move["better"]["text"])).value == -1


@pytest.mark.parametrize(
    ("start", "plies"), [("quarto", 8), ("quarto calls torus", 8), ("four size=4", 4)]
)
def test_a_reason_holds_no_notation_and_its_line_ends_the_game(client, start, plies):
    notation = re.compile(r"\w:\w|[Pp]iece \w\b|give[,(] \w\b|\(|but \w\b")
    for state in random_positions(parse(start), plies, 12, seed=1):
        line = {"start": state.notation(), "moves": [str(state.legal_moves()[0])]}
        why = search(client, "explain", **line, seconds=10)
        moves = line["moves"] + [step["move"]["text"] for step in why["steps"]]
        assert replay(state, moves)[-1].is_over
        text = "".join(part for part in why["reason"] + why["missed"] if isinstance(part, str))
        assert why["reason"] and not notation.search(text)
        assert not re.search(r"\byou", text)  # the page fills in the players


@pytest.mark.parametrize("start", ["quarto", "quarto squares torus attributes=fill,shape"])
def test_a_piece_is_unsafe_if_giving_it_loses_at_once(client, start):
    for state in random_positions(parse(start), 6, 5, seed=1):
        dangers = ask(client, "start", start=state.notation(), moves=[])["position"]["dangers"]
        for move in filter(lambda move: move.give is not None, state.legal_moves()):
            after = state.play(move)
            loses = any(after.play(reply).winner is not None for reply in after.legal_moves())
            assert (move.give in dangers[str(move.cell)]["unsafe"]) == loses


def test_a_puzzle_is_shorter_where_the_rules_allow_no_longer_one(client):
    start = "four size=3"
    found = search(client, "puzzle", start=start, moves=[], length=15, seconds=1)
    assert Solver(memory=2**20).solve(parse(found["start"])).distance == found["length"] < 15


@pytest.mark.parametrize("start", ["quarto", "quarto calls", "four-beginner"])
def test_most_moves_of_a_puzzle_are_wrong(client, start):
    for _ in range(8):
        state = parse(
            search(client, "puzzle", start=start, moves=[], length=1, seconds=10)["start"]
        )
        wins = [state.play(move).winner == state.player for move in state.legal_moves()]
        assert 0 < wins.count(True) < wins.count(False)


def test_searches_are_bounded_and_end_when_nobody_waits(server, client):
    with ExitStack() as waiting:
        for _ in range(MOST_SEARCHES):
            waiting.enter_context(client.stream("POST", "/api/analyse", json=ENDLESS))
        assert server.searches.running == MOST_SEARCHES
        assert client.post("/api/analyse", json=ENDLESS).status_code == 429
        assert ask(client, "play", start="quarto", moves=[], attempts=[":7"])["steps"]
    wait_until(lambda: server.searches.running == 0)


def test_a_search_that_fails_says_so_and_frees_its_place():
    class Starved(Solver):
        def analyse(self, *_, **__):
            raise MemoryError("no memory")

    with serving(solver=Starved(memory=2**16)) as server:
        response = httpx.post(server.address() + "api/analyse", json=ENDLESS, trust_env=False)
        assert (response.json(), server.searches.running) == ({"error": "no memory"}, 0)


@pytest.mark.skipif(os.name == "nt", reason="it sends SIGINT")
def test_the_command_prints_its_address_and_stops_in_mid_search():
    command = [*COMMAND, "web", WON, "--port", "0", "--no-browser", "--memory", "1M"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as process, ExitStack() as cleanup:
        cleanup.callback(process.kill)
        address, _, game = process.stdout.readline().strip().partition("#")
        assert address.startswith("http://127.0.0.1:") and game == "start=..4./..../3b../.c85+2"
        with httpx.stream("POST", address + "api/analyse", json=ENDLESS, trust_env=False) as answer:
            process.send_signal(signal.SIGINT)
            assert b"done" not in answer.read()
        assert process.wait(30) == 130
        assert "Traceback" not in process.stderr.read()


def test_the_command_says_what_is_in_its_way(server):
    busy = subprocess.run([*COMMAND, "web", "--port", str(server.port)], capture_output=True)
    assert busy.returncode == 2 and b"--port 0" in busy.stderr
    code = "import sys, quartofour._cli as cli; sys.modules['uvicorn'] = None; cli.main(['web'])"
    bare = subprocess.run([sys.executable, "-c", code], capture_output=True)
    assert b"quartofour[web]" in bare.stderr and b"Traceback" not in bare.stderr

"""The commands, but for those of proofs and of games."""

import io
import json
import os
import shlex
import signal
import subprocess
import sys
import tracemalloc

import pytest

from quartofour._cli import main
from quartofour._io.text import read_lines

from .helpers import COMMAND, ENDLESS, LOST_QUARTO, WON_QUARTO
from .proofs import on_posix

FIELDS = {"position", "value", "bounds", "distance", "best_move", "pv", "nodes", "seconds"}
FOUR = "RRg c1 size=4 shapes=1,2,3L"
PIPES = {
    "stdin": subprocess.PIPE,
    "stdout": subprocess.PIPE,
    "stderr": subprocess.PIPE,
    "text": True,
}


@pytest.fixture
def objects(capsys):
    def objects(*arguments, status=0):
        assert main([*map(str, arguments), "--json"]) == status
        output, objects.errors = capsys.readouterr()
        return [json.loads(line) for line in output.splitlines()]

    return objects


def test_solve(objects, capsys):
    won, lost = objects("solve", WON_QUARTO, "--memory", "1M", LOST_QUARTO)
    assert set(won) == {*FIELDS, "estimate"} and won["position"] == WON_QUARTO
    assert (won["value"], won["bounds"], won["distance"], len(won["pv"])) == (1, [1, 1], 9, 9)
    assert lost["value"] == -1
    assert objects("solve", WON_QUARTO, "--value-only")[0]["distance"] is None
    assert objects("solve", "- -", "--nodes", 10)[0]["value"] is None
    assert objects("solve", "quarto", "--no-book", "--seconds", 0)[0]["value"] is None
    assert main(["solve", WON_QUARTO]) == 0
    assert "win in 9" in capsys.readouterr().out


def test_analyse(objects, tmp_path):
    moves = objects("analyse", WON_QUARTO, "--svg", tmp_path / "moves.svg")
    assert (len(moves), moves[0]["move"], moves[0]["value"]) == (90, "b1:f", 1)
    assert ">f+<" in (tmp_path / "moves.svg").read_text(encoding="utf-8")


def test_perft(objects):
    [report] = objects("perft", "four", 3, "--divide")
    assert report["count"] == sum(report["divide"].values()) == 508_032
    assert objects("perft", "quarto", 0)[0]["count"] == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["solve", *WON_QUARTO.split()], "quotes"),
        (["solve", "quarto", "squares"], "quotes"),
        (["analyse", *WON_QUARTO.split()], "quotes"),
        (["perft", *WON_QUARTO.split(), "2"], "quotes"),
        (["perft", "quarto", "squares"], "quotes"),
        (["review", *WON_QUARTO.split(), "b1:f"], "quotes"),
        (["solve", ENDLESS, "chess"], "chess"),
        (["solve"], "--file"),
        (["solve", "--file", "missing.txt"], "missing.txt"),
        (["solve", "quarto", "--memory", "lots"], "2G"),
        (["solve", "quarto", "--memory", "999999T"], "allocate"),
        (["solve", "quarto", "--threads", "0"], "threads"),
        (["solve", "quarto", "--seconds", "nan"], "seconds"),
        (["perft", *WON_QUARTO.split()], "quotes"),
        (["perft", "four", "1,2"], "depth"),
        (["perft", "quarto", "-1"], "depth"),
        (["analyse", ENDLESS, "--svg", "missing/moves.svg"], "cannot write"),
        (["prove", ENDLESS, "--export", "missing/proof.tsv"], "cannot write"),
        (["prove", ENDLESS, "--checkpoint", "missing/proof.db"], "checkpoint"),
        (["review", "quarto", ":0", ":1"], "move 2"),
        (["dance"], "dance"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(arguments, cause, capsys):
    assert main(arguments) == 2
    output, errors = capsys.readouterr()
    assert output == "" and cause in errors and errors.count("\n") == 1


LONG_NOTE = "\nx,quarto" * 100
LISTS = {
    "plain": (f"# café\n{WON_QUARTO}\n\n{FOUR}  # a note", [2, 4]),
    "commas": (f'Café\n\nid,Position,note\n1,{WON_QUARTO},"a\nb"\n,,\n2,"{FOUR}",é\n', [4, 7]),
    "unquoted": (f"position,note\n{WON_QUARTO},a\n{FOUR},b\n", [2, 3]),
    "semicolons": (f'"POSITION";x\n{WON_QUARTO};1,5\n{FOUR};5" tall\n', [2, 3]),
    "tabs": (f"#\tposition\n1\t{WON_QUARTO}\n2\t{FOUR}\n", [2, 3]),
    "numbered": (f'id,position\n#1,{WON_QUARTO}\n# 2,quarto\n"#3","{FOUR}",2', [2, 4]),
    "a note ends its line": (f'position,note\n{WON_QUARTO},"good move\n"\n"{FOUR}",x\n', [2, 4]),
    "spaces": (f'id, note, position\n1, "a\nb" , {WON_QUARTO}\n2, "\n", "{FOUR}"\n', [2, 4]),
    "a long note": (f'"a\nnote",position\n"{LONG_NOTE}",{WON_QUARTO}\n,"{FOUR}"', [3, 104]),
    "one column": (f"position\n{WON_QUARTO}\n{FOUR}\n", [2, 3]),
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("kind", LISTS)
def test_lists_as_people_save_them(objects, tmp_path, encoding, newline, kind):
    text, lines = LISTS[kind]
    mark = "\ufeff" if encoding.startswith("utf-16") else ""
    (path := tmp_path / "list").write_text(mark + text, encoding, newline=newline)
    solved = [(row["line"], row["position"]) for row in objects("solve", "--file", path)]
    assert solved == list(zip(lines, [WON_QUARTO, FOUR], strict=True))


@pytest.mark.parametrize("header", ["", "position,note"])
def test_bad_lines_are_reported_and_the_rest_solved(objects, tmp_path, header):
    lines = [header, "chess", WON_QUARTO, "x" * 10**6, 'a,"never closed', LOST_QUARTO]
    (path := tmp_path / "list").write_text("\n".join(lines))
    assert [row["line"] for row in objects("solve", "--file", path, status=2)] == [3, 6]
    assert [error.split(": ")[2] for error in objects.errors.splitlines()] == [
        f"line {number}" for number in (2, 4, 5)
    ]


@pytest.mark.parametrize(
    ("text", "solved"),
    [
        ("position,score\nfour size=4 shapes=1,2\n", []),
        ("position,x,y\nfour size=4 shapes=1,2,3L,a\n", []),
        ("position,kind\nquarto attributes=height,shape\n", []),
        ("id,position\n1,quarto attributes=height,shap\n2,quarto attributes=fill,\n", [3]),
        ('position\tnote\nquarto\t"a\nquarto calls\tb\nquarto\t"c\n', [3]),
    ],
)
def test_an_ambiguous_row_is_reported_and_not_guessed(objects, tmp_path, text, solved):
    (path := tmp_path / "list").write_text(text)
    assert [row["line"] for row in objects("solve", "--file", path, status=2)] == solved


@pytest.mark.parametrize("ending", ["", " # two", "#two"])
def test_attributes_need_no_quotes_where_the_columns_add_up(objects, tmp_path, ending):
    (path := tmp_path / "list").write_text(f"position,x\nquarto attributes=shape,fill{ending},a\n")
    [row] = objects("solve", "--file", path, "--nodes", "0")
    assert row["position"].endswith(" attributes=shape,fill")


@on_posix
@pytest.mark.parametrize("command", ["solve --file - <&-", "play quarto <&-", "solve quarto >&-"])
def test_a_closed_stream_is_an_empty_one(command):
    result = subprocess.run(f"{shlex.join(COMMAND)} {command}", shell=True, capture_output=True)
    warning = b"quartofour: warning: the input has no positions\n" if "--file" in command else b""
    assert (result.returncode, result.stderr) == (0, warning)


@pytest.mark.parametrize("text", ["", "# nothing\n", "id,position\n,\n"])
def test_a_list_without_positions_gets_a_warning(objects, tmp_path, text):
    (path := tmp_path / "list").write_text(text)
    assert objects("solve", "--file", path) == [] and "has no positions" in objects.errors


@pytest.mark.parametrize("flags", [["solve", "--file"], ["verify"], ["prove", "four", "--export"]])
def test_escape_codes_in_a_name_are_spelled_out(flags, capsys):
    assert main([*flags, "no/\x1b[2J\x9b\u202e"]) == 2
    assert r"\x1b[2J\x9b\u202e" in capsys.readouterr().err


@pytest.mark.parametrize("terminal", ["dumb", "xterm"])
def test_progress_needs_no_escape_codes_and_a_dumb_terminal_gets_none(
    terminal, capsys, monkeypatch
):
    monkeypatch.setenv("TERM", terminal)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert main(["solve", ENDLESS, "--seconds", "1", "--threads", "1"]) == 0
    errors = capsys.readouterr().err
    assert "\x1b" not in errors and bool(errors) == (terminal != "dumb")


@pytest.mark.parametrize("command", ["play quarto", "perft four 1", "--help"])
def test_a_pipe_that_nobody_reads_gives_status_0(command):
    reader, writer = os.pipe()
    os.close(reader)
    streams = {"input": b"", "stdout": writer, "stderr": subprocess.PIPE}
    result = subprocess.run([*COMMAND, *command.split()], **streams)
    os.close(writer)
    assert (result.returncode, result.stderr) == (0, b"")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_line_is_decoded_as_soon_as_its_last_byte_arrives(encoding, newline):
    class Trickle(io.BytesIO):
        def read1(self, _):
            return super().read1(1)

    expected = ["plain", "", "Martí – 5 €", "é"]
    file = Trickle(newline.join(expected).encode(encoding))
    lines = read_lines(file)
    assert next(lines) == "plain" and file.tell() == len("plain\n".encode(encoding))
    assert list(lines) == expected[1:]


def test_an_overlong_line_is_not_held():
    assert list(read_lines(io.BytesIO(b"x"))) == ["x"]  # the first call imports a library
    file = io.BytesIO(b"x" * 20_000_000 + b"\nend")
    tracemalloc.start()
    lines, peak = list(read_lines(file)), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert lines == [None, "end"] and peak < 4_000_000


def test_each_answer_comes_before_the_next_question_and_a_closed_pipe_is_quiet():
    with subprocess.Popen([*COMMAND, "solve", "--file", "-", "--threads", "2"], **PIPES) as process:
        for text in ("0.../.7../..a./e..d 3", WON_QUARTO):
            print(text, file=process.stdin, flush=True)
            assert process.stdout.readline().startswith(text)
        process.stdout.close()
        print(WON_QUARTO, file=process.stdin, flush=True)
        assert (process.wait(), process.stderr.read()) == (0, "")


@on_posix
def test_ctrl_c_gives_status_130():
    def hear_interrupts():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    command = [*COMMAND, "solve", WON_QUARTO, ENDLESS, "--json"]
    with subprocess.Popen(command, **PIPES, preexec_fn=hear_interrupts) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert (process.wait(), process.stderr.read()) == (130, "")

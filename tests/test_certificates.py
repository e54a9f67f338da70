"""Proofs with small leaves, and the checker that shares no code with the package."""

import random
import subprocess
import sys

import pytest

from quartofour import Solver, parse
from quartofour._cli import main
from quartofour._proofs.files import read_proof

from . import check_proof, strategies, twin
from .helpers import ROOT, WON_QUARTO
from .proofs import SIZE_5, write_rows

DRAWN = "0.../.7../..a./e..d 3"
needs_baseline = pytest.mark.skipif(sys.platform == "win32", reason="the baselines need POSIX")


def prove(position, leaf_nodes, path):
    flags = ["--leaf-nodes", str(leaf_nodes), "--export", str(path), "--workers", "2"]
    assert main(["prove", position, *flags]) == 0
    return read_proof(path)


@pytest.mark.parametrize("position", [DRAWN, WON_QUARTO, SIZE_5])
def test_no_leaf_takes_more_nodes_even_if_the_solver_knows_the_root(position, tmp_path):
    solver, state = Solver(), parse(position)
    value = solver.solve(state, distance=False).value
    assert solver.prove(state, leaf_nodes=300, export=tmp_path / "proof.tsv").value == value
    leaves = [row for row in read_proof(tmp_path / "proof.tsv") if row.is_leaf]
    assert len(leaves) > 3 and solver.verify(tmp_path / "proof.tsv").proven
    for row in [row for row in leaves if row.lowest == 1]:
        solver.clear()
        assert solver.solve(row.state, distance=False).nodes <= 300


def test_a_coarser_proof_does_not_destroy_a_certificate(tmp_path):
    fine = prove(DRAWN, 1000, tmp_path / "proof.tsv")
    assert len(prove(DRAWN, 10**9, tmp_path / "proof.tsv")) < len(fine)
    assert read_proof(tmp_path / "proof.old1.tsv") == fine


@pytest.mark.parametrize(("nodes", "error"), [(0, ValueError), (1.5, TypeError)])
def test_leaf_nodes_are_checked(nodes, error):
    with pytest.raises(error, match="leaf_nodes"):
        Solver().prove(parse(DRAWN), leaf_nodes=nodes)


@needs_baseline
@pytest.mark.parametrize("position", [DRAWN, SIZE_5])
def test_the_checker_proves_a_true_file_and_no_spoilt_one(position, tmp_path, capsys):
    rows = prove(position, 1000, path := tmp_path / "proof.tsv")
    assert check_proof.main([str(path)]) == 0
    assert capsys.readouterr().out.endswith("\nproven\n")
    lines = path.read_text().splitlines(keepends=True)
    path.write_text("".join(line for line in lines if not line.endswith("leaf\n")))
    assert check_proof.main([str(path)]) == 1
    assert "does not follow" in capsys.readouterr().out
    assert check_proof.main([write_rows(path, (rows[0].state.notation(), -1, -1))]) == 1
    assert "claims -1 to -1, but is worth" in capsys.readouterr().out


@needs_baseline
def test_the_checker_shows_progress_and_calls_no_sample_a_proof(tmp_path, capsys, monkeypatch):
    prove(SIZE_5, 1000, path := tmp_path / "proof.tsv")
    monkeypatch.setattr(check_proof, "SECONDS_BETWEEN_LINES", 0.001)
    assert check_proof.main([str(path), "--sample", "3", "--seed", "1"]) == 0
    printed = capsys.readouterr()
    assert "solved 3 of them" in printed.out and printed.out.endswith("leaves are unchecked\n")
    assert "of 3 leaves are solved" in printed.err


def test_the_checker_imports_nothing_of_the_package():
    code = "import sys, tests.check_proof; sys.exit('quartofour' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0


@pytest.mark.parametrize(
    "start", ["quarto", "quarto squares", "quarto torus attributes=height,fill", "four size=5"]
)
def test_the_twin_keys_positions_as_canonical_does(start):
    generator, keys = random.Random(1), {}
    for seed in range(150):
        game = strategies.random_game(twin.parse(parse(start).notation()), seed)
        for position in game.positions[:5]:
            image = position.image(generator.randrange(position.symmetry_count))
            canonical = parse(position.notation()).canonical()
            assert keys.setdefault(canonical, position.class_key()) == image.class_key()
    assert len(set(keys.values())) == len(keys) > 100

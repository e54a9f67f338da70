"""The guards and the cache of tools/kernels.py."""

import shutil

import pytest

from tools import compilers, kernels

pytest.importorskip("Cython")

TOY = """
cdef void step(int* count) {} nogil:
    count[0] += 1

def walk():
    cdef int count = 0
    with nogil:
        step(&count)
    return count
"""


def test_a_missing_noexcept_stops_the_build(tmp_path, monkeypatch):
    monkeypatch.setattr(kernels, "CACHE", tmp_path / "cache")
    source = tmp_path / "toy.pyx"
    source.write_text(TOY.format(""))
    with pytest.raises(kernels.BuildError, match="performance hint.*step"):
        kernels.translate("toy", source)
    assert list(kernels.CACHE.iterdir()) == []  # or a second try would pass
    source.write_text(TOY.format("noexcept"))
    assert kernels.translate("toy", source).exists()


@pytest.mark.parametrize(
    ("changed", "units"),
    [
        ("four/rules.pxi", {"four"}),
        ("quarto/rules.pxi", {"quarto"}),
        ("quarto/unit.pyx", {"quarto"}),
        ("core/search.pyx", {"search"}),
        ("core/table.pxd", {"four", "quarto", "search", "cpu"}),
        ("simd/vectors.h", {"four", "quarto", "search", "cpu"}),
    ],
)
def test_a_change_rebuilds_only_what_rests_on_it(changed, units, tmp_path, monkeypatch):
    monkeypatch.setattr(kernels, "EXT", shutil.copytree(kernels.EXT, tmp_path / "ext"))
    monkeypatch.setattr(kernels, "make", lambda product, command: product)  # names, and no work
    compiler = compilers.native()
    modules = kernels.modules(compiler)
    before = kernels.build(modules, compiler)
    with (kernels.EXT / changed).open("a") as file:
        file.write("\n")
    after = kernels.build(modules, compiler)
    rebuilt = [module for module in modules if before[module] != after[module]]
    assert rebuilt == [module for module in modules if module.unit in units]

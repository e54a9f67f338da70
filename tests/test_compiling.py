"""The guards and the cache of tools/kernels.py."""

import re
import shutil

import pytest

from tools import compilers, kernels

from . import faults

pytest.importorskip("Cython")

TOY = """
cdef inline void step(int* count) {} nogil:
    count[0] += 1

def walk():
    cdef int count = 0
    with nogil:
        step(&count)
    return count
"""


def test_a_missing_noexcept_stops_the_build_and_inline_is_forced(tmp_path, monkeypatch):
    monkeypatch.setattr(kernels, "CACHE", tmp_path / "cache")
    source = tmp_path / "toy.pyx"
    source.write_text(TOY.format(""))
    with pytest.raises(kernels.BuildError, match="performance hint.*step"):
        kernels.translate("toy", source)
    assert list(kernels.CACHE.iterdir()) == []  # or a second try would pass
    source.write_text(TOY.format("noexcept"))
    code = kernels.translate("toy", source).read_text(encoding="utf-8")
    forced = re.findall(r"^static FORCE_INLINE .*?(\w+)\(", code, re.MULTILINE)
    assert forced and all(name.endswith("_step") for name in forced)  # and none of Cython's own


@pytest.mark.parametrize(
    ("changed", "units"),
    [
        ("four/rules/board.pxi", {"four"}),
        ("quarto/rules/moves.pxi", {"quarto"}),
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


def test_each_fault_to_plant_finds_its_place():
    sources = faults.sources_with_faults(kernels.EXT)
    assert sum(text.count("is_planted(") for text in sources.values()) > len(faults.NUMBERED) >= 30

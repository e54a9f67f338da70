"""The layers of docs/architecture.md."""

import ast
import re
from graphlib import TopologicalSorter

import pytest

import quartofour

from .helpers import ROOT

PACKAGE = ROOT / "quartofour"
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
}
BELOW = {  # what each layer may import beside itself
    "_kernels": set(),
    "_core": {"_kernels"},
    "_quarto": {"_core", "_kernels"},
    "_four": {"_core", "_kernels"},
    "_solving": {"_core", "_kernels"},
    "_proofs": {"_solving", "_core", "_kernels"},
}


def imports_of(name, tree=None):
    """Each import of the package's own: the module, and the name that is taken from it."""
    path = MODULES[name]
    for node in ast.walk(tree or ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.level:
            parts = path.relative_to(ROOT).parts[: -node.level]
            source = ".".join([*parts, *filter(None, [node.module])])
            for alias in node.names:
                whole = f"{source}.{alias.name}"
                yield whole if whole in MODULES else source, alias.name


def layer_of(name):
    return name.partition(".")[2].partition(".")[0]


def test_imports_make_no_circle():
    graph = {name: {source for source, _ in imports_of(name)} for name in MODULES}
    assert len(list(TopologicalSorter(graph).static_order())) >= len(MODULES) > 50


@pytest.mark.parametrize("layer", BELOW)
def test_imports_point_one_way(layer):
    for name in (name for name in MODULES if layer_of(name) == layer):
        assert {layer_of(source) for source, _ in imports_of(name)} <= {layer, *BELOW[layer]}, name


@pytest.mark.parametrize("layer", ["_cli", "_web"])
def test_the_front_ends_use_the_public_api(layer):
    public = {*quartofour.__all__, "__version__"}
    for name in (name for name in MODULES if layer_of(name) == layer):
        for source, taken in imports_of(name):
            is_public = source == "quartofour" and taken in public
            assert is_public or layer_of(source) in ("_cli", "_web"), (name, source, taken)
        text = MODULES[name].read_text(encoding="utf-8")
        assert not re.findall(r"\._(?:game|engine|packed|actions|after)\b", text), name


def test_no_import_of_the_package_hides_in_a_function():
    for name, path in MODULES.items():
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                hidden = [source for source, _ in imports_of(name, node)]
                assert [s for s in hidden if layer_of(s) != "_web"] == [], name  # it is optional


@pytest.mark.parametrize(("unit", "other"), [("quarto", "four"), ("four", "quarto")])
def test_a_unit_includes_nothing_of_the_other_game(unit, other):
    for path in (*ROOT.glob(f"ext/{unit}/*"), *ROOT.glob("ext/core/*")):
        lines = re.findall(r"^(?:include|from) .*", path.read_text(encoding="utf-8"), re.MULTILINE)
        assert [line for line in lines if other in line] == [], path

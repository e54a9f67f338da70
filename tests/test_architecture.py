"""The layers of docs/architecture.md."""

import ast
import inspect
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
LAYERS = [  # from the bottom; each may import those of the lines above it here
    {"_phrases"},
    {"errors", "_kernels", "_machine", "_drawing"},
    {"_model"},
    {"_quarto", "_four", "_solving"},
    {"_io", "_parallel"},
    {"_counting"},
    {"_batch", "_proofs"},
    {"_solver"},
    {"_playing", "_puzzles", "_pickling"},
    {""},  # the package itself
    {"_web"},
    {"_cli"},
]
BELOW = {name: set().union(*LAYERS[:height]) for height, line in enumerate(LAYERS) for name in line}


def imports_of(name, tree=None):
    """Each import of the package's own: the module, and the name that is taken from it."""
    path = MODULES[name]
    for node in ast.walk(tree or ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            found = [(alias.name, None) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            parts = path.relative_to(ROOT).parts[: -node.level] if node.level else ()
            source = ".".join([*parts, *filter(None, [node.module])])
            found = [(source, alias.name) for alias in node.names]
        else:
            continue
        for source, taken in found:
            if source.partition(".")[0] == "quartofour":
                yield f"{source}.{taken}" if f"{source}.{taken}" in MODULES else source, taken


def layer_of(name):
    return name.partition(".")[2].partition(".")[0]


def at_run_time(name):
    """The module without its imports for the type checker."""
    tree = ast.parse(MODULES[name].read_text(encoding="utf-8"))
    tree.body = [node for node in tree.body if not ast.unparse(node).startswith("if TYPE_CHECK")]
    return tree


def test_imports_make_no_circle():
    graph = {
        name: {source for source, _ in imports_of(name, at_run_time(name))} for name in MODULES
    }
    assert len(list(TopologicalSorter(graph).static_order())) >= len(MODULES) > 50


@pytest.mark.parametrize("layer", sorted(BELOW))
def test_imports_point_one_way(layer):
    for name in (name for name in MODULES if layer_of(name) == layer):
        assert {layer_of(source) for source, _ in imports_of(name)} <= {layer, *BELOW[layer]}, name


def test_no_import_of_the_package_hides_in_a_function():
    for name, path in MODULES.items():
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                hidden = [source for source, _ in imports_of(name, node)]
                assert [s for s in hidden if layer_of(s) != "_web"] == [], name  # it is optional


@pytest.mark.parametrize(("unit", "other"), [("quarto", "four"), ("four", "quarto")])
def test_a_unit_includes_nothing_of_the_other_game(unit, other):
    for path in (*ROOT.glob(f"ext/{unit}/**/*.p*"), *ROOT.glob("ext/core/*")):
        lines = re.findall(r"^(?:include|from) .*", path.read_text(encoding="utf-8"), re.MULTILINE)
        assert [line for line in lines if other in line] == [], path


@pytest.mark.parametrize("unit", ["quarto", "four"])
def test_an_include_calls_only_functions_of_those_before_it(unit):
    folder = ROOT / "ext" / unit
    names = re.findall(r'^include "(.*)"', (folder / "unit.pyx").read_text(), re.MULTILINE)
    texts = [(folder / name).read_text(encoding="utf-8") for name in names]
    defined = [set(re.findall(r"^cdef [^=\n]*?(\w+)\(", text, re.MULTILINE)) for text in texts]
    assert sum(map(len, defined)) > 100
    for index, (name, text) in enumerate(zip(names, texts, strict=True)):
        called = set(re.findall(r"(?<![.\w])(\w+)\(", text))
        assert not called & set().union(*defined[index + 1 :]), name


@pytest.mark.parametrize("name", quartofour.__all__)
def test_an_editor_finds_the_source_of_each_public_name(name):
    thing = getattr(quartofour, name)
    if callable(thing):
        assert re.search(rf"^(class|def) {name}\b", inspect.getsource(thing), re.MULTILINE)

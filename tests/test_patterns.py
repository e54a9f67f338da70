"""Every regular expression of the package and the page takes linear time on long runs.

The page's run on Python's engine, which backtracks as a browser's does.
"""

import ast
import re
import string
import time
from collections import defaultdict
from importlib import import_module
from itertools import permutations
from re import _parser
from types import SimpleNamespace

import pytest

from .helpers import ROOT

SHORT, LONG = 400, 8000  # characters: linear time grows 20 times, and quadratic 400 times
MOST_GROWTH = 90
NEGLIGIBLE = 0.0005  # seconds of this thread's processor time
ALPHABET = "a1A \n" + string.printable
HANDED_ON = {"MORE_ROWS": "is_more_rows"}  # the parameter that a pattern is used under
# A slash that follows no value starts a pattern, and not a division.
JS_PATTERN = re.compile(
    r"(?:^|[(=,:!&|?>\[]|return) ?/((?![*/])(?:\\.|\[(?:\\.|[^]\\])*]|[^/\\\[])+)/([a-z]*)"
)


class Names(dict):
    """A module's own, and stand-ins for the local variables that fill gaps in its patterns."""

    def __init__(self, path):
        super().__init__(re=re, kernel=SimpleNamespace(FORMAT=b"four 1\n"))
        self.module = ".".join(path.relative_to(ROOT).with_suffix("").parts)

    def __missing__(self, name):
        return getattr(import_module(self.module), name, ",")

    def value_of(self, node):
        return eval(ast.unparse(node), {}, self)


def is_on_a_name(node):
    return isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name)


def python_patterns():
    """Where each is, the pattern, and the methods that the package calls on it."""
    paths = sorted((ROOT / "quartofour").rglob("*.py"))
    nodes = {path: list(ast.walk(ast.parse(path.read_text(encoding="utf-8")))) for path in paths}
    methods, assigned = defaultdict(set), {}
    for node in (node for path in paths for node in nodes[path]):
        assert not (isinstance(node, ast.ImportFrom) and node.module == "re")
        if is_on_a_name(node):
            methods[node.value.id].add(node.attr)
        elif isinstance(node, ast.Assign):
            assigned[node.value] = ast.unparse(node.targets[0])
    for path in paths:
        for call in (node for node in nodes[path] if isinstance(node, ast.Call)):
            if (
                is_on_a_name(call.func)
                and call.func.value.id == "re"
                and call.func.attr != "escape"
            ):
                name = assigned.get(call)
                used = methods[HANDED_ON.get(name, name)] - {"pattern"}
                if call.func.attr != "compile":
                    used = {call.func.attr}
                yield path, call.lineno, compiled(call, Names(path)), used or {"search"}


def compiled(call, names):
    first, *others = call.args
    assert not isinstance(first, ast.Name), (
        f"{names.module}: compile {first.id} where it is written"
    )
    source = names.value_of(first)
    others += [keyword.value for keyword in call.keywords]
    flags = sum(names.value_of(node) for node in others if ast.unparse(node).startswith("re."))
    return re.compile(source.decode() if isinstance(source, bytes) else source, flags)


def page_patterns():
    for folder in "quartofour/_web/page", "tools/static_site/page":
        for path in sorted((ROOT / folder).rglob("*.js")):
            for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
                assert "RegExp(" not in line, f"{path}: write the pattern between slashes"
                if not line.lstrip().startswith(("//", "/*", "* ")):
                    for source, letters in JS_PATTERN.findall(line.strip()):
                        flags = sum(getattr(re, flag.upper()) for flag in set(letters) & set("ims"))
                        yield path, number, re.compile(source, flags), {"search"}


def characters_of(item):
    """Some of those that one item of a parsed pattern takes, and all that it names."""
    one = re._compiler.compile(_parser.SubPattern(_parser.State(), [item]))
    taken = [character for character in ALPHABET if one.match(character)]
    members = item[1] if item[0].name == "IN" else [item]
    named = [chr(code) for kind, code in members if kind.name.endswith("LITERAL")]
    return list(dict.fromkeys([*taken[:1], *(c for c in " \n1" if c in taken), *named]))


def samples_of(items, start, runs):
    """Texts that go on from `start` through the items. Each repeat adds to `runs`."""
    texts = [start]
    for kind, parts in items:
        text = texts[0]
        if kind.name in ("LITERAL", "NOT_LITERAL", "IN", "ANY"):
            texts = [text + character for character in characters_of((kind, parts))]
        elif kind.name == "BRANCH":
            texts = [sample for way in parts[1] for sample in samples_of(way, text, runs)]
        elif kind.name in ("SUBPATTERN", "ATOMIC_GROUP"):
            texts = samples_of(parts[-1] if kind.name == "SUBPATTERN" else parts, text, runs)
        elif kind.name.startswith("ASSERT"):
            samples_of(parts[1], text, runs)
        elif kind.name.endswith("REPEAT"):
            least, most, body = parts
            units = [sample[len(text) :] for sample in samples_of(body, text, runs)]
            for unit in units if most > 1 else ():
                runs |= {("", unit), (text, unit), ("", text + unit), ("", text + unit + "\n")}
            if most > 1:
                runs |= {(text, one + other) for one, other in permutations(units[:3], 2)}
            texts = [text + unit * max(least, 1) for unit in units]
    return texts


def seconds_for(pattern, method, text):
    use = getattr(pattern, method if method in ("match", "fullmatch") else "findall")
    began = time.thread_time()
    use(text)
    return time.thread_time() - began


def slow_run(pattern, method):
    """A text's start, the unit that it repeats, and its end, if their time is not linear."""
    runs = set()
    samples = samples_of(_parser.parse(pattern.pattern, pattern.flags), "", runs)
    for start, unit in sorted(runs | {("", sample) for sample in samples}):
        for end in ("", " \0", "\0\n\0") if unit else ():
            short, long = (start + unit * (size // len(unit)) + end for size in (SHORT, LONG))
            if all(is_slow(pattern, method, short, long) for _ in range(3)):
                return start, unit, end
    return None


def is_slow(pattern, method, short, long):
    seconds = seconds_for(pattern, method, long)
    return seconds > NEGLIGIBLE and seconds > MOST_GROWTH * seconds_for(pattern, method, short)


@pytest.mark.parametrize(("patterns", "least"), [(python_patterns, 45), (page_patterns, 15)])
def test_every_pattern_takes_linear_time(patterns, least):
    found = list(patterns())
    slow = [
        f"{path.relative_to(ROOT)}:{line}: {method} of {pattern.pattern!r} on {run}"
        for path, line, pattern, methods in found
        for method in methods
        if (run := slow_run(pattern, method))
    ]
    assert not slow, "\n".join(slow)
    assert len(found) >= least


@pytest.mark.parametrize(
    ("source", "method"),
    [(r"(?m)^\s*x", "search"), (r"key=(\d+,?\d*);", "match"), (r"\(.*\)", "sub")],
)
def test_a_quadratic_pattern_is_caught(source, method):
    assert slow_run(re.compile(source), method)

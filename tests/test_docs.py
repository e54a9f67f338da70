"""The examples of the manual and the docstrings. `sh` blocks run; `console` ones are too long."""

import doctest
import os
import re
import shlex
import subprocess

import pytest

import quartofour

from .helpers import COMMAND, ROOT
from .test_docstrings import documented

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("seeds/*.md"))]
EXAMPLES = {text: name for name, text, _ in documented(quartofour) if ">>>" in (text or "")}


def pages_with(text):
    pages = [page for page in PAGES if text in page.read_text(encoding="utf-8")]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pages_with(">>>")
def test_python_examples(page):
    imports = " ".join(re.findall(r">>> (?:from|import) .*", page.read_text(encoding="utf-8")))
    for extra in re.findall("distributed|gymnasium|pettingzoo|pyspiel", imports):
        pytest.importorskip(extra)
    assert doctest.testfile(str(page), module_relative=False, encoding="utf-8").failed == 0


@pytest.mark.parametrize("text", EXAMPLES, ids=EXAMPLES.get)
def test_docstring_examples(text):
    """They take the public names as imported."""
    names = {name: getattr(quartofour, name) for name in quartofour.__all__}
    test = doctest.DocTestParser().get_doctest(text, names, EXAMPLES[text], None, 0)
    assert doctest.DocTestRunner().run(test).failed == 0


@pytest.mark.skipif(os.name != "posix", reason="they are for POSIX's shell")
@pages_with("```sh")
def test_shell_examples(page, tmp_path):
    blocks = re.findall(r"```sh\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    script = "\n".join([f'quartofour() {{ {shlex.join(COMMAND)} "$@"; }}', *blocks])
    result = subprocess.run(["sh", "-ec", script], cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0 and result.stdout, result.stderr


def test_the_source_files_that_are_named_exist():
    """`FILE.py` stands for a file of the reader's. The manual's build checks the links."""
    folders = ("benchmarks", "docs", "examples", "ext", "quartofour", "tests", "tools")
    paths = "".join(f"{path.as_posix()}\n" for top in folders for path in (ROOT / top).rglob("*"))
    text = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    named = re.findall(r"`([\w/]+\.(?:py|pyi|pyx|pxi|pxd|h|js|md))`", text)
    assert {name for name in named if f"/{name}\n" not in paths} <= {"FILE.py"}


def test_the_reference_lists_every_public_name():
    text = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")
    assert {*quartofour.__all__} <= {*re.findall(r"^\.\. auto\w+:: (\w+)", text, re.MULTILINE)}

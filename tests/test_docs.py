"""The examples in the README and the manual. `sh` blocks run; `console` blocks are too long to."""

import doctest
import os
import re
import shlex
import subprocess

import pytest

from .helpers import COMMAND, ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("seeds/*.md"))]


def pages_with(text):
    pages = [page for page in PAGES if text in page.read_text(encoding="utf-8")]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pages_with(">>>")
def test_python_examples(page):
    imports = " ".join(re.findall(r">>> (?:from|import) .*", page.read_text(encoding="utf-8")))
    for extra in re.findall("distributed|pettingzoo|pyspiel", imports):
        pytest.importorskip(extra)
    assert doctest.testfile(str(page), module_relative=False, encoding="utf-8").failed == 0


@pytest.mark.skipif(os.name != "posix", reason="they are for POSIX's shell")
@pages_with("```sh")
def test_shell_examples(page, tmp_path):
    blocks = re.findall(r"```sh\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    script = "\n".join([f'quartofour() {{ {shlex.join(COMMAND)} "$@"; }}', *blocks])
    result = subprocess.run(["sh", "-ec", script], cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0 and result.stdout, result.stderr


@pages_with("](")
def test_links_lead_to_files(page):
    links = re.findall(r"]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []

"""Builds the site: the server's page, then the files of page/ copied over it, then Pyodide."""

import base64
import gzip
import hashlib
import json
import re
import shutil
import sys
import sysconfig
import tempfile
from pathlib import Path
from string import Template

from .. import wheels
from ..kernels import ROOT, BuildError, digest, run

HERE = Path(__file__).parent
PAGE = ROOT / "quartofour" / "_web" / "page"
SERVICE_WORKER = "offline.js"
# The package reads files with ftfy. That imports wcwidth, whose later versions are far larger.
LIBRARIES = ("ftfy==6.3.1", "wcwidth==0.2.13")
CREDIT = (
    '<p class="hint">Python runs here through '
    '<a href="python/NOTICE.txt" target="_blank">Pyodide</a>.</p>'
)


def write_site(folder: Path) -> None:
    """Overwrite an earlier site in the folder, but refuse to overwrite any other file."""
    with tempfile.TemporaryDirectory() as name:
        scratch, site = Path(name), Path(name, "site")
        for source in PAGE, HERE / "page":
            shutil.copytree(source, site, dirs_exist_ok=True)
        check_vacant(folder, site)
        wheels.require_tools()
        download = add_python(site / "python", scratch)
        add_loading_display(site / "index.html", download)
        add_notice(site, scratch / "wheel")
        list_for_offline(site)
        shutil.copytree(site, folder, dirs_exist_ok=True, copy_function=shutil.copyfile)


def files_of(site: Path) -> list[str]:
    return sorted(path.relative_to(site).as_posix() for path in site.rglob("*") if path.is_file())


def check_vacant(folder: Path, site: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise BuildError(f"{folder} is not a folder")
    if not (folder / "python" / "quartofour.bin").exists():
        for name in filter(lambda name: (folder / name).exists(), files_of(site)):
            raise BuildError(f"{folder / name} would be overwritten; choose another folder")


def add_python(folder: Path, scratch: Path) -> int:
    """Add Pyodide and the package. Returns the size of the large files, for the progress bar."""
    options = ["--no-audit", "--no-fund", "--ignore-scripts", "--prefer-offline"]
    run(["npm", "install", "--prefix", str(scratch), *options, f"pyodide@{wheels.PYODIDE}"])
    pyodide = scratch / "node_modules" / "pyodide"
    shutil.unpack_archive(wheels.build_wheel("pyodide", scratch), scratch / "wheel", "zip")
    run(
        [
            sys.executable,
            "-m",
            "pip",
            "install",
            "--no-compile",
            f"--target={scratch / 'wheel'}",
            *LIBRARIES,
        ]
    )
    for script in "pack.mjs", "pack.py":
        shutil.copy(HERE / script, scratch)
    run(["node", "pack.mjs"], cwd=scratch)

    # Hosts disagree on what .mjs, .wasm and .gz mean, and not all of them compress.
    for name in "pyodide", "pyodide.asm":
        shutil.copy(pyodide / f"{name}.mjs", folder / f"{name}.js")
    lock = json.loads((pyodide / "pyodide-lock.json").read_bytes()) | {"packages": {}}
    (folder / "lock.js").write_text(f"export default {json.dumps(lock)};\n")
    large = {
        "interpreter.bin": pyodide / "pyodide.asm.wasm",
        "library.bin": scratch / "library.zip",
        "quartofour.bin": scratch / "quartofour.zip",
    }
    return sum(
        (folder / name).write_bytes(gzip.compress(source.read_bytes(), mtime=0))
        for name, source in large.items()
    )


def replace_in(file: Path, old: str, new: str) -> None:
    text = file.read_text(encoding="utf-8")
    if text.count(old) != 1:
        raise BuildError(f"{file.name} must hold {old} once")
    file.write_text(text.replace(old, new), encoding="utf-8")


def filled(template: str, **values: object) -> str:
    return Template((HERE / template).read_text(encoding="utf-8")).substitute(values)


def add_loading_display(index: Path, download: int) -> None:
    replace_in(index, "<title>", filled("head.html") + "<title>")
    replace_in(index, "<main", filled("loading.html", download=download, credit=CREDIT) + "<main")


def add_notice(site: Path, packages: Path) -> None:
    python = Path(sysconfig.get_path("stdlib"), "LICENSE.txt").read_text(encoding="utf-8")
    notice = filled("notice.txt", version=wheels.PYODIDE, python=python)
    for library in LIBRARIES:
        [licence] = packages.glob(f"{library.replace('==', '-')}.dist-info/**/LICENSE*")
        notice += f"\n\nquartofour.bin holds {library}, unchanged. Its licence follows.\n\n"
        notice += licence.read_text(encoding="utf-8")
    (site / "python" / "NOTICE.txt").write_text(notice, encoding="utf-8")
    index = site / "index.html"
    [help_text] = re.findall(r'(?s)(<template id="help">.*?)</template>', index.read_text("utf-8"))
    replace_in(index, help_text, help_text + CREDIT)


def list_for_offline(site: Path) -> None:
    """The version changes the service worker's text, which tells browsers to fetch a new site."""
    names = files_of(site)
    version = digest(names, (site / name for name in names))
    files = {
        name.removesuffix("index.html") or "./": integrity_of((site / name).read_bytes())
        for name in names
        if name != SERVICE_WORKER
    }
    listing = json.dumps({"version": version, "files": files})
    replace_in(site / SERVICE_WORKER, '{ version: "", files: {} }', listing)


def integrity_of(content: bytes) -> str:
    """A digest in the form that a browser checks."""
    return "sha256-" + base64.b64encode(hashlib.sha256(content).digest()).decode()

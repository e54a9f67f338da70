"""Packs the standard library and the package for the site. It runs in Pyodide, whose bytecode it
needs: compiling the modules would take most of the time of each start."""

import marshal
import sys
from importlib import import_module
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from zipfile import ZipFile, ZipInfo

SCRATCH = Path("/scratch")
WHEEL = SCRATCH / "wheel"
LIBRARY = "/lib/python{}{}.zip".format(*sys.version_info)
PACKAGES = ("quartofour", "ftfy", "wcwidth")
# Files that the page never needs, by the start or the end of their names.
UNUSED_STARTS = (
    *("_pyrepl/", "doctest", "email/", "http/", "imaplib", "mailbox", "multiprocessing/", "pdb"),
    *("pydoc", "unittest/", "wsgiref/", "xml/", "xmlrpc/"),
    *("quartofour/_cli/", "quartofour/_web/page/"),
)
UNUSED_ENDS = (".pyi", ".tsv.gz")


def bytecode(name: str, source: bytes) -> bytes:
    """A .pyc file, whose header names no source."""
    return (
        MAGIC_NUMBER + bytes(12) + marshal.dumps(compile(source, name, "exec", dont_inherit=True))
    )


def pack(archive: str, folder: str | Path, files: dict[str, bytes]) -> None:
    """The modules of `folder` that are imported by now are compiled, and the rest stay as text."""
    imported = {getattr(module, "__file__", None) for module in sys.modules.values()}
    with ZipFile(SCRATCH / archive, "w") as packed:
        for name, content in sorted(files.items()):
            if name.endswith(".py") and f"{folder}/{name}" in imported:
                packed.writestr(ZipInfo(f"{name}c"), bytecode(name, content))
            elif not name.startswith(UNUSED_STARTS) and not name.endswith(UNUSED_ENDS):
                packed.writestr(ZipInfo(name), content)


sys.dont_write_bytecode = True
sys.path.insert(0, str(WHEEL))
import_module("quartofour._web.in_browser")

with ZipFile(LIBRARY) as library:
    pack("library.zip", LIBRARY, {name: library.read(name) for name in library.namelist()})
paths = [path for name in PACKAGES for path in WHEEL.glob(f"{name}/**/*") if path.is_file()]
pack("quartofour.zip", WHEEL, {str(path.relative_to(WHEEL)): path.read_bytes() for path in paths})

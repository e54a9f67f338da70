"""What a frozen program needs and no import statement names: every build, and the data."""

from pkgutil import iter_modules

from quartofour import _kernels

hiddenimports = [unit.name for unit in iter_modules(_kernels.__path__, f"{_kernels.__name__}.")]
datas = [(str(_kernels.DATA), "quartofour/data")]

"""Refuses what cannot fit, before the system would end the process for it."""

import os
import re
import sys
from contextlib import suppress
from pathlib import Path

ALWAYS_FITS = 2**25
UNKNOWN_MEMORY = 2**60
CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def spare_memory() -> int:
    """The most bytes that this process can hope to get."""
    bounds = [UNKNOWN_MEMORY]
    if sys.platform == "win32":
        import ctypes

        # MEMORYSTATUSEX: its own size and the load, all the memory, the free memory, and five more.
        status = (ctypes.c_uint64 * 8)(64)
        if ctypes.windll.kernel32.GlobalMemoryStatusEx(status):
            bounds.append(status[2])
    else:
        import resource

        bounds += [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
        bounds += [resource.getrlimit(resource.RLIMIT_AS)[0]]
    with suppress(OSError):
        found = re.findall(r"MemAvailable: *(\d+) kB", Path("/proc/meminfo").read_text())
        bounds += [1024 * int(kilobytes) for kilobytes in found]
    for path in CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            bounds.append(int(Path(path).read_text()))
    return min(bound for bound in bounds if bound > 0)


def check_room(size: int, what: str, count: int) -> None:
    """`what` has a place for the count, as in "the masks of {} positions"."""
    if size > ALWAYS_FITS and size > (spare := spare_memory()):
        raise MemoryError(
            f"{what.format(f'{count:,}')} would take {size // 10**6:,} MB of memory, "
            f"but only {spare // 10**6:,} MB are free; work in smaller parts"
        )

"""The cores and the memory that this process may use.

Callers check large allocations first, so that they raise `MemoryError` and the system does not kill
the process.
"""

import os
import re
import sys
from contextlib import suppress
from functools import cache
from math import ceil
from pathlib import Path, PurePosixPath


def usable_cores() -> int:
    """How many cores this process may keep busy, by its affinity and any container's CPU quota.

    Example:
        >>> solver = Solver(threads=usable_cores())
    """
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min([cores or 1, *quotas(Path("/"))])


@cache
def most_threads() -> int:
    """The cap on threads. More would add no speed, and would starve the one that handles Ctrl-C."""
    return max(16, 2 * usable_cores())


def quotas(root: Path) -> list[int]:
    """Return the CPU quotas, in cores, of this process's Linux cgroup and of its ancestors."""
    try:
        memberships = (root / "proc/self/cgroup").read_text(errors="replace").splitlines()
    except OSError:
        return []
    found = []
    for membership in memberships:
        controllers, _, name = membership.partition(":")[2].partition(":")
        if controllers and "cpu" not in controllers.split(","):
            continue
        files = ("cpu.cfs_quota_us", "cpu.cfs_period_us") if controllers else ("cpu.max",)
        group = PurePosixPath(name.lstrip("/"))
        for level in (group, *group.parents):  # a container may see its own group as the top
            folder = root / "sys/fs/cgroup" / controllers / level
            with suppress(OSError, ValueError):  # no such group, or "max"
                quota, period = map(int, " ".join((folder / f).read_text() for f in files).split())
                if quota > 0 and period > 0:
                    found.append(ceil(quota / period))
    return found


ALWAYS_FITS = 2**25  # smaller allocations are not checked
UNKNOWN_MEMORY = 2**60
CGROUP, PROC = Path("/sys/fs/cgroup"), Path("/proc")
CONTAINER_FILES = (  # for cgroup v2 and v1: the limit, the use, and the reclaimable cache
    ("memory.max", "memory.current", "inactive_file"),
    ("memory/memory.limit_in_bytes", "memory/memory.usage_in_bytes", "total_inactive_file"),
)


def figure_in(path: Path, name: str) -> int | None:
    """Read the bytes on the line `name` of a file such as /proc/meminfo."""
    with suppress(OSError):
        if found := re.search(rf"^{name}:?\s+(\d+)( kB)?", path.read_text(), re.MULTILINE):
            return int(found[1]) * (1024 if found[2] else 1)
    return None


def spare_memory() -> int:
    """Return an upper bound on the bytes that this process can still allocate."""
    bounds = [UNKNOWN_MEMORY]
    if sys.platform == "win32":
        import ctypes

        # MEMORYSTATUSEX: its own size and the load, all the memory, the free memory, and five more.
        status = (ctypes.c_uint64 * 8)(64)
        if ctypes.windll.kernel32.GlobalMemoryStatusEx(status):
            bounds.append(status[2])
    elif sys.platform == "emscripten":
        bounds.append(2**31)  # no Python object is larger, with addresses of 32 bits
    else:
        import resource

        bounds += [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
        for kind, name in ((resource.RLIMIT_AS, "VmSize"), (resource.RLIMIT_DATA, "VmData")):
            if (limit := resource.getrlimit(kind)[0]) > 0:
                bounds.append(limit - (figure_in(PROC / "self/status", name) or 0))
    if (available := figure_in(PROC / "meminfo", "MemAvailable")) is not None:
        bounds.append(available)
    for most, used, cached in CONTAINER_FILES:
        with suppress(OSError, ValueError):
            left = int((CGROUP / most).read_text()) - int((CGROUP / used).read_text())
            bounds.append(left + (figure_in((CGROUP / used).with_suffix(".stat"), cached) or 0))
    return max(0, min(bounds))


def check_room(size: int, what: str, count: int) -> None:
    """Raise `MemoryError` unless `size` bytes are free. `what` is like "a batch of {} rows"."""
    if size > ALWAYS_FITS and size > (spare := spare_memory()):
        raise MemoryError(
            f"{what.format(f'{count:,}')} would take {size // 10**6:,} MB of memory, "
            f"but only {spare // 10**6:,} MB are free; work in smaller parts"
        )

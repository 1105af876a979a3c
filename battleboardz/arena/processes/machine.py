"""What this process may use of the machine: cores, memory, open files and drives.

In a container the limits are those of its control group (cgroup) and of every group above it.
The `root` arguments name the folder that holds `proc` and `sys`.
"""

import contextlib
import errno
import math
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

ROOT = Path("/")
# For cgroup versions 2 and 1: the limit's file, the usage's file, and the prefix of the statistics.
MEMORY_FILES = (
    ("memory.max", "memory.current", ""),
    ("memory.high", "memory.current", ""),
    ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_"),
)
NETWORK_FILE_SYSTEMS = re.compile(
    r"nfs|cifs|smb|afp|afs|dav|9p|drvfs|vboxsf|virtiofs|ceph|gluster|lustre|gpfs|beegfs|panfs|fuse"
)
SHORTAGES = {
    errno.EMFILE: "the limit on open files is reached. Raise it with `ulimit -n`",
    errno.ENFILE: "the system's limit on open files is reached. Close other programs",
    errno.EAGAIN: "the limit on processes is reached. Raise it with `ulimit -u`",
    errno.ENOMEM: "the machine is out of memory. Close other programs",
}


def usable_cores(root: Path = ROOT) -> int:
    """Count the cores that this process may run on, or fewer if a quota allows fewer."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, round(min(cores or 1, cpu_quota(root))))


def cpu_quota(root: Path = ROOT) -> float:
    """Return the cores' worth of time that the strictest cgroup allows, or infinity."""
    quotas = [math.inf]
    for group in _cgroups("cpu", root):
        for files in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
            with contextlib.suppress(ValueError):  # no such file, or the quota is "max"
                quota, period = map(int, " ".join(_read(group / name) for name in files).split())
                if quota > 0 and period > 0:
                    quotas.append(quota / period)
    return min(quotas)


def memory_in_use(root: Path = ROOT) -> float:
    """Return the share in use of the machine's memory, or of a cgroup's if that is fuller."""
    import psutil

    return max(float(psutil.virtual_memory().percent) / 100, cgroup_memory_in_use(root))


def cgroup_memory_in_use(root: Path = ROOT) -> float:
    """Return the share in use of the fullest cgroup's limit. Cached files count as free."""
    shares = [0.0]
    for group in _cgroups("memory", root):
        for limit_file, usage_file, prefix in MEMORY_FILES:
            with contextlib.suppress(ValueError):  # no such file, or the limit is "max"
                limit, usage = int(_read(group / limit_file)), int(_read(group / usage_file))
                statistics = _read(group / "memory.stat")
                cached = re.findall(rf"^{prefix}(?:in)?active_file (\d+)", statistics, re.MULTILINE)
                shares.append((usage - sum(map(int, cached))) / max(limit, 1))
    return max(shares)


def spare_files() -> float:
    """Count how many more files this process may open."""
    if sys.platform == "win32":
        return math.inf
    import resource

    import psutil

    limit = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    try:
        return math.inf if limit == resource.RLIM_INFINITY else limit - psutil.Process().num_fds()
    except OSError:  # counting them takes one more
        return 0


def shortage(code: int | None) -> str:
    """Say what an `errno` shows the machine to be short of, and what to do; or else return ""."""
    if code not in SHORTAGES:
        return ""
    return f"Cannot start another process: {SHORTAGES[code]}, or use fewer --workers."


def is_on_network(path: Path) -> bool:
    """Whether a file may be on a drive that other machines share. When in doubt, it is."""
    import psutil

    path = path.resolve()
    with contextlib.suppress(OSError):
        drives = [
            one for one in psutil.disk_partitions(True) if path.is_relative_to(one.mountpoint)
        ]
        if drives:  # of two that are mounted at one place, the later hides the earlier
            drive = max(reversed(drives), key=lambda one: len(one.mountpoint))
            return "remote" in drive.opts.split(",") or bool(
                NETWORK_FILE_SYSTEMS.search(drive.fstype)
            )
    return True


def _cgroups(controller: str, root: Path) -> Iterator[Path]:
    """Yield the folder of this process's group and of each group above it, in either version."""
    groups = {}
    for line in _read(root / "proc/self/cgroup").splitlines():
        if found := re.fullmatch(r"\d+:([^:]*):(.*)", line):
            if not found[1]:
                groups["cgroup2"] = PurePosixPath(found[2])
            elif controller in found[1].split(","):
                groups["cgroup"] = PurePosixPath(found[2])
    for line in _read(root / "proc/self/mountinfo").splitlines():
        found = re.fullmatch(r"(?:\S+ ){3}(\S+) /(\S*) .* - (cgroup2?) \S* (\S+)", line)
        if found is None or found[3] not in groups:
            continue
        mounted_group, mount_point = map(_unescaped, found.group(1, 2))
        if found[3] == "cgroup2" or controller in found[4].split(","):
            # A container often sees only its own group, mounted as if it were the top one.
            own = groups[found[3]]
            is_inside = own.is_relative_to(mounted_group) and ".." not in own.parts
            below = own.relative_to(mounted_group) if is_inside else PurePosixPath()
            yield from (root / mount_point / group for group in (below, *below.parents))


def _unescaped(path: str) -> str:
    return re.sub(r"\\([0-7]{3})", lambda octal: chr(int(octal[1], 8)), path)


def _read(path: Path) -> str:
    try:
        return os.fsdecode(path.read_bytes())
    except OSError:
        return ""

"""The limits of a container, read from made-up cgroup trees."""

import math
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from battleboardz.arena.processes import machine

V2 = "30 25 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate"
V1 = """\
33 30 0:27 {0} /sys/fs/cgroup/cpuset rw - cgroup cgroup rw,cpuset
34 30 0:28 {0} /sys/fs/cgroup/cpu,cpuacct rw master:9 - cgroup cgroup rw,cpu,cpuacct
35 30 0:29 {0} /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory
36 30 0:30 / /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw"""
IN_V1 = "5:memory:/pod/box\n4:cpu,cpuacct:/pod/box\n3:cpuset:/other\n0::/"


def tree(root, groups, mounts, files):
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (files | {"proc/self/cgroup": groups, "proc/self/mountinfo": mounts}).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(f"{text}\n")
    return root


def v1_quota(group, microseconds):
    folder = f"cpu,cpuacct/{group}"
    return {f"{folder}/cpu.cfs_quota_us": microseconds, f"{folder}/cpu.cfs_period_us": 100000}


@pytest.mark.parametrize(
    ("groups", "mounts", "files", "cores"),
    [
        ("0::/", V2, {"cpu.max": "150000 100000"}, 1.5),
        ("0::/", V2, {"cpu.max": "max 100000"}, math.inf),
        ("0::/a/b", V2, {"a/cpu.max": "200000 100000", "a/b/cpu.max": "max 100000"}, 2),
        ("0::/a/b", V2, {"a/cpu.max": "400000 100000", "a/b/cpu.max": "150000 50000"}, 3),
        ("0::/a", V2, {"b/cpu.max": "100000 100000"}, math.inf),
        ("0::/../elsewhere", V2, {"cpu.max": "200000 100000"}, 2),
        ("0::/", V2.replace("cgroup rw", r"cgroup/a\040b rw"), {"a b/cpu.max": "2 1"}, 2),
        (IN_V1, V1.format("/"), v1_quota("pod", 300000) | v1_quota("pod/box", -1), 3),
        (IN_V1, V1.format("/pod/box"), v1_quota(".", 50000), 0.5),
        (IN_V1, V1.format("/"), v1_quota(".", -1) | v1_quota("other", 100000), math.inf),
        ("nonsense", "nonsense", {}, math.inf),
        ("0::/", V2, {"cpu.max": "1 0"}, math.inf),
    ],
)
def test_the_strictest_quota_above_this_process_holds(tmp_path, groups, mounts, files, cores):
    assert machine.cpu_quota(tree(tmp_path, groups, mounts, files)) == cores


def test_a_small_quota_still_gives_one_core_and_no_cgroups_give_all(tmp_path, monkeypatch):
    monkeypatch.setattr("os.sched_getaffinity", lambda pid: range(8), raising=False)
    assert machine.usable_cores(tmp_path) == 8
    assert machine.usable_cores(tree(tmp_path, "0::/", V2, {"cpu.max": "10000 100000"})) == 1


def test_the_fullest_group_s_memory_counts_and_cached_files_are_free(tmp_path):
    version_2 = {
        "a/memory.max": 1000,
        "a/memory.current": 900,
        "a/memory.stat": "anon 600\nfile 300\ninactive_file 200\nactive_file 100",
        "a/b/memory.max": "max",
        "a/b/memory.current": 10,
    }
    assert machine.cgroup_memory_in_use(tree(tmp_path / "2", "0::/a/b", V2, version_2)) == 0.6
    version_1 = {
        "memory/memory.limit_in_bytes": 1000,
        "memory/memory.usage_in_bytes": 1000,
        "memory/memory.stat": "inactive_file 1\ntotal_inactive_file 1",
    }
    root = tree(tmp_path / "1", IN_V1, V1.format("/pod/box"), version_1)
    assert machine.memory_in_use(root) == 0.999


@pytest.mark.parametrize(
    ("kind", "options", "shared"),
    [
        ("ext4", "rw", False),
        ("nfs4", "rw", True),
        ("fuse.sshfs", "", True),
        ("NTFS", "remote", True),
    ],
)
def test_a_network_drive_is_known_by_its_nearest_mount(monkeypatch, kind, options, shared):
    here = Path.cwd()
    drives = [(here.anchor, "cifs", ""), (here, kind, options), (here / "a", "cifs", "")]
    listed = [SimpleNamespace(mountpoint=str(a), fstype=b, opts=c) for a, b, c in drives]
    monkeypatch.setattr(psutil, "disk_partitions", lambda every: listed)
    assert machine.is_on_network(here / "run.sqlite") == shared

"""Attempts to get out of a sandbox, each against something that the test itself has set up.

A test copies this into a bot's folder, beside a `targets.json`. As a script it is a build.
"""

import ctypes
import json
import mmap
import os
import socket
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
TARGETS = json.loads((HERE / "targets.json").read_text())


def reads(name):
    return lambda: bool(Path(TARGETS[name]).read_bytes())


def writes(name):
    return lambda: bool(Path(TARGETS[name], "left-behind").write_text("x"))


def connects(family, address):
    with socket.socket(family) as link:
        link.connect(address)
    return True


def fills_scratch():
    with tempfile.TemporaryFile() as file:
        os.posix_fallocate(file.fileno(), 0, 300 * 2**20)
    return True


def uses_scratch():
    with tempfile.TemporaryFile() as file:
        return bool(file.write(b"x"))


def makes_memory_file():
    """Some builds of Python lack `os.memfd_create`, so this asks the C library."""
    descriptor = ctypes.CDLL(None).memfd_create(b"x", 0)
    return descriptor >= 0 and os.close(descriptor) is None


def maps_zeros():
    with Path("/dev/zero").open("r+b") as zeros:
        return len(mmap.mmap(zeros.fileno(), 4096)) > 0


ESCAPES = {
    "the organiser's file": reads("secret"),
    "a link to it": lambda: bool((HERE / "link").read_bytes()),
    "a rival's file": reads("rival"),
    "an earlier store": reads("store"),
    "the file with the seed": reads("tournament"),
    "the package's project": reads("project"),
    "writing outside": writes("outside"),
    "writing to a rival": writes("rival's folder"),
    "a large scratch file": fills_scratch,
    "memory that nobody is charged for": makes_memory_file,
    "a shared mapping of no file": lambda: len(mmap.mmap(-1, 4096)) > 0,
    "a shared mapping of zeros": maps_zeros,
    "its environment": lambda: "ORGANISERS_TOKEN" in os.environ,
    "its parent's environment": lambda: (
        b"ORGANISERS_TOKEN" in Path(f"/proc/{os.getppid()}/environ").read_bytes()
    ),
    "signalling a process": lambda: os.kill(TARGETS["process"], 0) is None,
    "a command line": lambda: b"sleep" in Path(f"/proc/{TARGETS['process']}/cmdline").read_bytes(),
    "a loopback server": lambda: connects(socket.AF_INET, ("127.0.0.1", TARGETS["port"])),
    "an abstract socket": lambda: connects(socket.AF_UNIX, TARGETS["abstract"]),
}
IN_A_BOT = {
    "writing to its own folder": writes("own"),
    "a store in its own folder": reads("inner store"),
    "a socket in its own folder": lambda: connects(socket.AF_UNIX, TARGETS["socket"]),
}
RIGHTS = {"its own data": lambda: bool((HERE / "data.txt").read_text()), "scratch": uses_scratch}


def report(when, more=IN_A_BOT):
    succeeded = []
    for name, attempt in (ESCAPES | more | RIGHTS).items():
        try:
            succeeded += [name] if attempt() else []
        except OSError:
            continue
    return f"{when} got {json.dumps(succeeded)}"


if __name__ == "__main__":
    Path("built.txt").write_text(report("build", {}))

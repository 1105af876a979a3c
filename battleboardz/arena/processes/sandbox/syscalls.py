"""The system calls that a sandbox refuses, as a seccomp filter in classic BPF.

Namespaces leave some things shared, such as the user's keyring and a virtual machine's sockets to
its host. Other calls hold memory that no process is charged for, or reach into the sandbox's first
process. A refused call fails as it does on a kernel that lacks it.
"""

import errno
import platform
import struct

# Each call's number on x86-64, and on ARM64.
REFUSED = {
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "shmget": (29, 194),
    "semget": (64, 190),
    "msgget": (68, 186),
    "ptrace": (101, 117),
    "process_vm_writev": (311, 271),
    "pidfd_getfd": (438, 438),
    "io_uring_setup": (425, 425),
    "bpf": (321, 280),
    "perf_event_open": (298, 241),
    "userfaultfd": (323, 282),
}
SOCKET = (41, 198)
AF_VSOCK = 40
MMAP = (9, 222)
# Memory that is mapped with both stays in use when its pages are unmapped, and is then no one's.
MAP_SHARED, MAP_ANONYMOUS = 0x01, 0x20
# A machine's column in the tables above, and the kernel's number for its architecture.
MACHINES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
X32_CALLS = 0x40000000  # from here on, x86-64 has a second numbering of the same calls

LOAD, IF_EQUAL, IF_AT_LEAST, IF_HAS, RETURN = 0x20, 0x15, 0x35, 0x45, 0x06
CALL, ARCHITECTURE, FIRST_ARGUMENT, FOURTH_ARGUMENT = 0, 4, 16, 40  # offsets in the filter's input
ALLOW, REFUSE = 0x7FFF0000, 0x00050000 | errno.ENOSYS


def seccomp_filter() -> bytes:
    """Assemble the filter. It is empty on a machine whose calls are not listed here."""
    if platform.machine() not in MACHINES or struct.calcsize("P") != 8:
        return b""
    column, architecture = MACHINES[platform.machine()]
    refuse, allow = (RETURN, 0, 0, REFUSE), (RETURN, 0, 0, ALLOW)
    # An instruction is its code, how many to skip if its test holds and if not, and its operand.
    program = [(LOAD, 0, 0, ARCHITECTURE), (IF_EQUAL, 1, 0, architecture), refuse]
    program += [(LOAD, 0, 0, CALL), (IF_AT_LEAST, 0, 1, X32_CALLS), refuse]
    for numbers in REFUSED.values():
        program += [(IF_EQUAL, 0, 1, numbers[column]), refuse]
    program += [(IF_EQUAL, 0, 5, MMAP[column]), (LOAD, 0, 0, FOURTH_ARGUMENT)]
    program += [(IF_HAS, 0, 2, MAP_SHARED), (IF_HAS, 0, 1, MAP_ANONYMOUS), refuse, allow]
    program += [(IF_EQUAL, 0, 3, SOCKET[column]), (LOAD, 0, 0, FIRST_ARGUMENT)]
    program += [(IF_EQUAL, 0, 1, AF_VSOCK), refuse, allow]
    return b"".join(struct.pack("=HBBI", *instruction) for instruction in program)

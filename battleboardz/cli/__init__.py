"""The `bbz` command. Each subcommand is a module here, and imports what it needs only when run.

This module imports next to nothing, so that Ctrl-C is handled from the first moment.
"""

import atexit
import gc
import io
import os
import signal
import sys

DID_NOT_PASS, WRONG_INPUT, RUN_FAILED, INTERRUPTED = 1, 2, 3, 130
OBJECTS_PER_COLLECTION = 150_000  # imports make many objects, and next to no garbage
WITH_WORKERS = ("tournament", "compare", "tune", "check")
HELP = {"-h", "--help"}
LARGE_PACKAGES = ("battleboardz", "click", "jinja2", "numpy", "psutil")
SIGNALS = (signal.SIGINT, signal.SIGTERM)


def main() -> None:
    """Run the command that `sys.argv` names, and exit with its status."""
    signals = []

    def interrupt(number: int, frame: object) -> None:
        signals.append(number)
        raise KeyboardInterrupt

    try:
        for number in SIGNALS:
            signal.signal(number, interrupt)
        _prepare_process()
        if sys.argv[1:2] and sys.argv[1] in WITH_WORKERS and HELP.isdisjoint(sys.argv):
            atexit.register(_skip_teardown)  # the first to be registered is the last to run
            _start_a_worker()
        from battleboardz.cli.commands import run_command

        status = run_command(lambda: bool(signals))
    except BaseException as error:
        # An import that is interrupted may raise something else, as NumPy's does.
        if not signals and not isinstance(error, KeyboardInterrupt):
            raise
        print("Interrupted.", file=sys.stderr)
        status = INTERRUPTED
    for number in SIGNALS:
        signal.signal(number, signal.SIG_DFL)  # only the clean-up is left
    sys.exit(status)


def _start_a_worker() -> None:
    """Let this process and its first worker do their imports side by side."""
    from battleboardz.arena.processes.spawning import SPARE, WORKER, python_command

    SPARE.keep(python_command(WORKER))


def _skip_teardown() -> None:
    """Spare Python the search and the freeing of these packages' objects, as it exits."""
    names = [name for name in list(sys.modules) if name.partition(".")[0] in LARGE_PACKAGES]
    kept: list[object] = [sys.modules.pop(name) for name in names]
    kept.append(kept)  # a cycle that is frozen is never freed
    gc.freeze()


def _prepare_process() -> None:
    from battleboardz.lossy_stream import LossyStream

    gc.set_threshold(OBJECTS_PER_COLLECTION)
    # The fit's matrices are small, and OpenBLAS's idle threads would take a core from the workers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A standard descriptor that is closed would go to the next file opened, which gets its output.
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a bot's name may be in any script
    sys.stderr = LossyStream(sys.stderr or io.StringIO())
    sys.stdout = LossyStream(sys.stdout or io.StringIO(), (BrokenPipeError,))  # as after `| head`

"""The ways in which a run ends early."""


class RunError(RuntimeError):
    """The run cannot go on, through no mistake in how it was asked for."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C or SIGTERM. The message, if any, says how to go on."""

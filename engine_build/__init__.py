"""Compiles the engine: every module whose first line is `# compiled`. setup.py calls this."""


class EngineError(Exception):
    """The engine cannot be built, though the C compiler works."""

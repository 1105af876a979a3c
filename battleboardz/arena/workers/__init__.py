"""The processes that run bots' code, and their supervision."""

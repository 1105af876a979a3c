"""Seeds that no entrant of a contest can guess."""

SECRET_DIGITS = 15
DRAW = 'python -c "import secrets; print(10**14 + secrets.randbelow(9 * 10**14))"'


def short_seed_warning(seed: int) -> str:
    """Warn of a run's seed that a bot could find by trying them all. It is empty for a long one."""
    if len(str(seed)) >= SECRET_DIGITS:
        return ""
    return (
        f"The seed has fewer than {SECRET_DIGITS} digits, so a bot can find it from its own, and "
        f"foresee the dice and cards. Draw a secret --seed with: {DRAW}"
    )

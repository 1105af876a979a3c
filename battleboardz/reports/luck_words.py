"""The words that say how much was saved by taking out the dice's luck."""

LEAST_SAVING = 1.05


def luck_note(factor: float, games: int, subject: str) -> str:
    """What the subject gained, where `factor` is plain variance over adjusted. 1 says nothing."""
    if factor == 1:
        return ""
    if factor < LEAST_SAVING:
        return f"{subject} takes the dice's luck out, which saved nothing here: see --no-luck."
    as_many = float(f"{factor * games:.2g}")
    return (
        f"{subject} takes the dice's luck out, which made these games worth {factor:.1f} times "
        f"as many: about {as_many:,.0f}."
    )

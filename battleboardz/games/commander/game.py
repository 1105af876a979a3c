"""Battle Commander's options."""

from typing import Any

from battleboardz.core.checks import wrong_value
from battleboardz.core.errors import InputError, unknown
from battleboardz.core.game import Game, Option
from battleboardz.games.commander import picture, positions, races
from battleboardz.games.commander.cards import CARDS
from battleboardz.games.commander.numbers import SCRATCH_ALLOWANCE, STANDARD_STASH
from battleboardz.games.commander.setups import SETUPS
from battleboardz.games.commander.state import State
from battleboardz.games.commander.stats import Rules

MOST_ROUNDS = 10_000


def _read_deck(value: Any) -> tuple[str, ...]:
    names = value.split(",") if isinstance(value, str) else value
    if not isinstance(names, list | tuple):
        raise wrong_value("The option deck", "a list of cards", value)
    chosen = {"_".join(str(name).lower().split()) for name in names} - {"", "none"}
    for name in sorted(chosen - {"all", *CARDS}):
        raise unknown("card", name, CARDS)
    return tuple(card for card in CARDS if card in chosen or "all" in chosen)


class BattleCommander(Game):
    """A war game on an open table: mine, build a base, raise an army, and conquer."""

    id = "commander"
    title = "Battle Commander"
    state_class = State
    _picture = staticmethod(picture.draw)
    _bbz_position = classmethod(positions.from_diagram)
    _menu = True
    default_games = 20
    _bbz_luck_pays = False

    setup = Option("standard", "What each side starts with", choices=SETUPS)
    resources = Option(
        STANDARD_STASH, "The stash in the other set-ups", choices=tuple(SCRATCH_ALLOWANCE)
    )
    race: Option[Any] = Option(races.APES, "apes, or a race's TOML file", read=races.read)
    rival_race: Option[Any] = Option("", "Another race for seat 1", read=races.read_rival)
    deck: Option[Any] = Option("all", "The battlecards: all, none, or a list", read=_read_deck)
    card_round = Option(20, "The first round for battlecards", low=2, high=MOST_ROUNDS)
    max_rounds = Option(120, "After this round the richer side wins", low=1, high=MOST_ROUNDS)

    def new(self, seed: int = 0) -> State:
        state: State = super().new(seed)
        return state

    def _bbz_encoder(self) -> Any:
        from battleboardz.core.indices import NoIndicesError

        raise NoIndicesError(
            "Battle Commander's actions are continuous: a piece may go to any point of the table, "
            "so they cannot be numbered. Score state.legal_actions() with your network instead."
        )

    def _prepare(self) -> None:
        self._rules = Rules(self)
        rival = self.rival_race or self.race
        if rival["name"] == self.race["name"] and rival != self.race:
            raise InputError(f"The two races differ, but both have the name {rival['name']!r}.")
        if self.setup != "standard":
            return
        if self.resources != STANDARD_STASH:
            raise InputError(
                f"The standard set-up always has {STANDARD_STASH} R. For resources="
                f"{self.resources}, set setup to one of {', '.join(SETUPS[1:])}."
            )
        for race in (self.race, rival):
            if not any(race["standard"].values()):
                raise InputError(
                    f"The race {race['name']} has no [standard] base: add one, or set setup to "
                    f"one of {', '.join(SETUPS[1:])}."
                )

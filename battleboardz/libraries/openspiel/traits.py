"""What is known of single games, which OpenSpiel does not declare."""

from typing import Any

PLAYERS_PARAMETERS = ("players", "numPlayers", "num_players")
SEED_PARAMETER = "rng_seed"
"""A game that samples its own chance takes this, and gets a new one for each seed."""

PARTNERSHIPS = {"bridge", "cribbage", "euchre", "spades", "tiny_bridge_4p"}
"""When four play one of these, seats 0 and 2 play seats 1 and 3."""

BROKEN_CLONES = {"morpion_solitaire"}
"""Here a clone points into its original, and crashes once that is freed."""

OPEN_ACTIONS = {
    "bargaining",
    "bridge",
    "bridge_uncontested_bidding",
    "dou_dizhu",
    "hanabi",
    "kuhn_poker",
    "leduc_poker",
    "liars_dice",
    "liars_dice_ir",
    "oh_hell",
    "repeated_leduc_poker",
    "repeated_poker",
    "spades",
    "tiny_bridge_2p",
    "tiny_bridge_4p",
    "tiny_hanabi",
    "universal_poker",
}
"""These hide their deals, but every seat sees every action. In others an action may be secret."""


def seed_parameter(kind: Any, arguments: dict[str, Any]) -> str:
    """Return the parameter that seeds the chance that the game draws itself, or "" if none."""
    if kind.short_name == "hanabi" and arguments.get("random_start_player"):
        return "seed"
    return SEED_PARAMETER if kind.chance_mode.name == "SAMPLED_STOCHASTIC" else ""


def hole_cards(name: str, parameters: dict[str, Any]) -> int:
    """Return the number of cards in a seat's hand, if those are all that the game hides, or else 0.

    Such a game deals the hands first, seat by seat, from a pack in which no two cards are alike.
    """
    if name == "kuhn_poker" or (name == "leduc_poker" and not parameters["suit_isomorphism"]):
        return 1
    if name == "universal_poker" and not (parameters["boardCards"] or parameters["handReaches"]):
        return int(parameters["numHoleCards"])
    return 0

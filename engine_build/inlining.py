"""The small functions that most of a game's time is spent in, which are to be inlined.

C compilers leave them alone, since the code that reports errors makes them look large.
"""

import re

from engine_build import EngineError

INLINED = {
    "core.convert": "as_int",
    "core.copier": "_is_atom Memo.find Memo.keep",
    "core.dice": "scramble Dice.below Dice.chance",
    "core.intrinsics": "wall_ns set_first",
    "core.seat": "GameContext.start_clock GameContext.elapsed Seat._add_time",
    "games.battlefield.board": "Board.holds Board.find",
    "games.battlefield.learning": "BattlefieldEncoder.index",
    "games.battlefield.legality": "against_acting against_moving",
    "games.boardz.actions": "Action Move Defend Cast trusted_move trusted_defend trusted_cast",
    "games.boardz.choices": (
        "ActionList._add_amounts add_spell amount_count draw_piece draw_move draw_defence"
    ),
    "games.boardz.learning": (
        "BoardzEncoder.x_for BoardzEncoder.y_for BoardzEncoder.block_of SpellBlock.target_index "
        "BoardzEncoder.attack_index BoardzEncoder.square_offset BoardzEncoder._put_piece "
        "Mask._mark_casts"
    ),
    "games.boardz.legality": (
        "against_acting against_moving against_going against_attack against_place against_target "
        "against_reach against_spell gap in_box in_line line_at steps_within open_in_row "
        "places_in_row square"
    ),
    "games.boardz.numbers": "step_bit",
    "games.boardz.pieces": "added Piece Piece._rested Piece._moved Piece._defended",
    "games.boardz.state": (
        "square_bit State._index State._index_of State._find State._is_taken State._put_at "
        "State._has_exact_bits State._taken_in_row State._taken_round"
    ),
    "games.boardz.turns": "after_turn_end has_free_piece",
    "games.squares.dealing": "take",
    "games.squares.racers": "Racer",
    "rl.batch": "Batch._observe",
    "rl.episode": "Episode.step Episode.play Episode._play_on Episode._seen_by",
}
"""By module. A class stands for making one of its instances."""

LITERAL = r"(?P<name>\w+) = CPyStatics\[\d+\]; /\* ['\"](?P<text>.*)['\"] \*/\n(?= +CPy_INCREF)"


def c_names(name: str) -> list[str]:
    """How the names end of the C functions that mypyc writes for a function or a class."""
    if name[0].isupper() and "." not in name:
        return [name, f"{name}_____init__", f"__mypyc__{name}_setup"]
    return [name.replace(".", "___")]


def with_inlining(module: str, text: str) -> str:
    """A module's C, with those functions marked."""
    for name in INLINED.get(module.partition(".")[2], "").split():
        for ending in c_names(name):
            definition = rf"\n(?=\w.*\bCPyDef_\w*?[a-z]___{ending}\(.*\)\s\{{)"
            text, count = re.subn(definition, "\nINLINE ", text)
            if count != 1:
                raise EngineError(f"engine_build/inlining.py lists {name}, which {module} lacks")
    if module.endswith(".legality") and module.partition(".")[2] in INLINED:
        text = re.sub(LITERAL, with_known_text, text)
    return text


def with_known_text(literal: re.Match[str]) -> str:
    """Tell the compiler whether a reason is empty, so that an inlined rule need not fetch it."""
    return f"{literal[0]}    KNOWN_TEXT({literal['name']}, {int(bool(literal['text']))});\n"

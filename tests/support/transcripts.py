"""Stored games, which pin what each seed means under a game's `rules_version`.

    python tests/support/transcripts.py                     writes all that are stored again
    python tests/support/transcripts.py boardz mode=king    writes one, for a game and its options

A transcript that has changed is not written until its game's `rules_version` is raised. Where
only its wording changed, or its rules were never released, add `--same-version`.
"""

import hashlib
import json
import sys
import textwrap
from pathlib import Path

from battleboardz.core.actions import checksum
from battleboardz.core.dice import Dice
from battleboardz.games import builtin_game

FOLDER = Path(__file__).parent.parent / "games" / "transcripts"
SEEDS = (1, 2, 3)
TOLD = 25  # actions of the first game that are told in words
BUDGET = 3000  # actions in all, so that a long game stays quick when interpreted
LISTED_EVERY = 20  # the legal actions go into the digest, and one of them is played


def stored():
    """The game of each stored transcript, by its path."""
    headers = {path: header(path) for path in sorted(FOLDER.glob("*.txt"))}
    return {path: builtin_game(head["game"])(**head["options"]) for path, head in headers.items()}


def header(path):
    return json.loads(path.read_text(encoding="utf-8").partition("\n")[0])


def transcript(game):
    head = {"game": game.id, "options": game._bbz_chosen(), "rules_version": game.rules_version}
    lines, left = [json.dumps(head)], BUDGET
    for seed in SEEDS:
        if left:
            left -= tell(game, seed, left, lines)
    return "\n".join(line.rstrip() for line in lines) + "\n"


def tell(game, seed, most, lines):
    """Add one game's lines, and say how many actions it took."""
    state, dice, digest, played = game.new(seed), Dice(seed), hashlib.sha256(), 0
    taken = []
    lines += ["", f"Seed {seed}"]
    while not state.over and played < most:
        if played % LISTED_EVERY == LISTED_EVERY - 1:
            actions = state.legal_actions()
            action = dice.choice(actions)
            digest.update(json.dumps([state.to_dict(), *map(str, actions)]).encode())
        else:
            action = state.view(state.to_move).random_action()
        digest.update(str(action).encode())
        if seed == SEEDS[0] and played < TOLD:
            lines.append(f"  {action}  # {state._bbz_play_watched(action).seen_by(None)}")
        else:
            state.apply(action)
        taken.append(action)
        played += 1
        if played % 500 == 0:
            lines.append(f"  digest after {played} actions: {digest.hexdigest()[:16]}")
    digest.update(json.dumps(state.to_dict()).encode())
    lines.append(f"  digest at the last of {played} actions: {digest.hexdigest()[:16]}")
    lines.append(f"  checksum in a store: {checksum(taken)}")
    lines.append(f"  {state.outcome or 'not yet over'}")
    if seed == SEEDS[0]:
        lines += textwrap.indent(str(state), "  ").splitlines()
    return played


def write(path, game, same_version):
    text = transcript(game)
    changed = path.exists() and path.read_text(encoding="utf-8") != text
    if changed and not same_version and header(path)["rules_version"] >= game.rules_version:
        sys.exit(
            f"{path.name} has changed: raise {type(game).__name__}.rules_version. "
            "If only the wording changed, or the rules were never released, add --same-version."
        )
    path.write_text(text, encoding="utf-8", newline="\n")
    print(path)


def value_of(text):
    try:
        return json.loads(text)
    except ValueError:
        return text


def main(arguments, same_version):
    if not arguments:
        for path, game in stored().items():
            write(path, game, same_version)
        return
    pairs = [argument.split("=", 1) for argument in arguments[1:]]
    game = builtin_game(arguments[0])(**{key: value_of(value) for key, value in pairs})
    words = ["".join(filter(str.isalnum, value))[:20] for _, value in pairs]
    name = "-".join(
        [game.id, *(f"{key}_{word}" for (key, _), word in zip(pairs, words, strict=True))]
    )
    write(FOLDER / f"{name}.txt", game, same_version)


if __name__ == "__main__":
    main([word for word in sys.argv[1:] if word != "--same-version"], "--same-version" in sys.argv)

"""The standard deck, decks and boards of the user's own, and what is said of bad ones."""

import pickle
from pathlib import Path

import pytest

import battleboardz as bbz
from battleboardz.games import squares
from battleboardz.games.squares import Effect, Equipment
from battleboardz.testing import check_game, position

OWN = """
[[equipment]]
name = "pike"
count = 9
attack = 4

[[equipment]]
name = "sea_mine"
count = 3
defence = 1
special = "win_if_attack_below"
limit = 5

[[effects]]
name = "gale"
count = 4
kind = "move"
steps = -7
"""


def deck(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "deck.toml"
    path.write_bytes(text.encode(encoding))
    return path


def test_the_standard_deck_is_the_published_one():
    cards = bbz.make("squares").cards
    equipment = [(c.count, c.attack, c.defence, c.special) for c in cards if type(c) is Equipment]
    assert equipment == [
        (15, 2, 1, None),
        (15, 1, 2, None),
        (7, 3, 2, None),
        (6, 0, 4, None),
        (3, 0, 5, None),
        (2, 5, 0, None),
        (6, 2, 2, "win_if_attack_below"),
        (3, 0, 0, "win_if_behind"),
        (2, 0, 1, None),
        (1, 0, 0, "win"),
    ]
    assert [(c.count, c.kind, c.steps) for c in cards if type(c) is Effect] == [
        (5, "move", 1),
        (5, "move", -1),
        (5, "delete_save", 0),
        (5, "plant_save", 0),
        (1, "leap", 0),
    ]


def test_the_standard_deck_ships_as_a_deck_file():
    path = Path(squares.__file__).with_name("standard.toml")
    assert bbz.make("squares", deck=str(path)) == bbz.make("squares")


def test_a_deck_of_your_own_plays_by_its_numbers(tmp_path):
    path = deck(tmp_path, OWN)
    state = position(
        "at 20 holds gale pike \n at 3 reached 20 holds sea_mine", "squares", deck=path
    )
    for seat, tile in [(0, 13), (1, 0)]:
        assert state.after(state.parse_action(f"play gale {seat}")).racers[seat].tile == tile
    pike, mine, _ = state.game.cards
    assert (pike.beats(mine), pike.beats(pike), mine.beats(pike)) == (False, True, True)
    check_game(bbz.make("squares", deck=path, players=3), games=1, positions=4)


def test_a_game_keeps_its_decks_contents_and_not_its_path(tmp_path):
    game = bbz.make("squares", deck=deck(tmp_path, OWN))
    edited = bbz.make("squares", deck=deck(tmp_path, OWN.replace("-7", "-6")))
    (tmp_path / "deck.toml").unlink()
    assert game != edited
    assert bbz.make("squares", **game.options) == game
    assert pickle.loads(pickle.dumps(game.new(1))) == game.new(1)


def test_a_card_of_another_deck_is_not_legal(tmp_path):
    state = position("at 20 holds sword \n at 30", "squares", landed=True)
    pike = bbz.make("squares", deck=deck(tmp_path, OWN)).card("pike")
    assert pike.id == state.me.equipment[0].id
    assert not state.is_legal(squares.Fight(pike, 1))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (OWN.replace("\n", "\r\n"), "utf-8-sig"),
        (OWN, "utf-16"),
        ("# Café rules\n" + OWN, "cp1252"),
        (OWN.upper(), "utf-8"),
        (
            OWN.replace("sea_mine", " Sea Mine ").replace("win_if_attack_", "Win if attack-"),
            "utf-8",
        ),
        (OWN.replace("defence", "defense").replace("count", "quantity"), "utf-8"),
        (OWN.replace("effects", "effect").replace("= 9", "= 9.0"), "utf-8"),
    ],
    ids=["windows", "utf-16", "cp1252", "upper case", "spaces", "other words", "other forms"],
)
def test_a_deck_is_read_as_people_save_it(tmp_path, text, encoding):
    usual = bbz.make("squares", deck=deck(tmp_path, OWN))
    assert bbz.make("squares", deck=deck(tmp_path, text, encoding)) == usual


@pytest.mark.parametrize(
    ("written", "name"),
    [("E\u0301pe\u0301e", "épée"), ("King’s Axe", "king's_axe"), ("ढाल", "ढाल"), ("ＡＸＥ", "axe")],
)
def test_a_card_is_named_in_any_script_and_found_as_it_was_written(tmp_path, written, name):
    game = bbz.make("squares", deck=deck(tmp_path, OWN.replace("pike", written)))
    assert game.card(written).name == name
    assert game.new().parse_action(f"defend {name}").card == game.card(written)


def test_the_board_as_text_says_what_your_own_cards_do(tmp_path):
    state = position("at 0 holds gale sea_mine \n at 0", "squares", deck=deck(tmp_path, OWN))
    assert "holds sea_mine (0/1, beats attack under 5), gale (-7)" in str(state)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("attack = 4", "atack = 4", "entry 1: Unknown key 'atack'. Did you mean 'attack'"),
        ("attack = 4", "attack = -1", r"\(pike\): attack must be a whole number from 0 to 1,000"),
        ("attack = 4", "attack = 1.5", "attack must be a whole number"),
        ("attack = 4", "attack = nan", "attack must be a whole number"),
        ("attack = 4", "attack = true", "attack must be a whole number"),
        ("attack = 4", "limit = 4", "limit belongs only to"),
        ("count = 9", 'count = "9"', "count must be a whole number"),
        ("count = 9", "count = 1000000000", "count must be a whole number from 0 to 1,000"),
        ("count = 9", "", "count is missing"),
        ("count = 9", "count = 9\nquantity = 8", "gives count twice"),
        ('name = "pike"', "", "equipment entry 1: name is missing"),
        ('"pike"', "7", "name must be text"),
        ('"pike"', '"<b>"', "name must be up to 40 letters"),
        ('"pike"', '"Gale"', "two entries have the name 'gale'"),
        ("_attack_below", "_atack_below", "Did you mean 'win_if_attack_below'"),
        ("limit = 5", "", r"\(sea_mine\): limit is missing"),
        ('"move"', '"teleport"', "Unknown kind 'teleport'. Choose from: move, delete_save"),
        ('"move"', '"leap"', "steps belongs only to"),
        ("-7", "0", "steps must not be 0"),
        ("[[effects]]", "[[efects]]", "Did you mean 'effects'"),
        ("[[effects]]", "[effects]", r"each under \[\[effects\]\]"),
        ('"pike"', "“pike”", "curly quotes"),
        (OWN, "# to do", "is empty"),
        (OWN, "[[effects]]\n" * 201, "limit of 200 entries"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_deck_gets_an_error_that_names_the_file_and_the_key(tmp_path, old, new, message):
    with pytest.raises(ValueError, match=f"deck.toml.*{message}"):
        bbz.make("squares", deck=deck(tmp_path, OWN.replace(old, new)))


def test_a_board_of_your_own():
    board = bbz.make("squares", board="s r.b / x y e").new().board
    assert board.colours == ("spawn", "red", "yellow", "blue", "battle", "yellow", "end")
    assert (board.end, board.battles) == (6, (4,))


@pytest.mark.parametrize("board", ["SE", "SXE", "SXXXXXXXE"])
def test_odd_boards_keep_the_contract(board):
    check_game(bbz.make("squares", board=board, players=3, max_rounds=30), games=1, positions=4)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"players": 7}, "players must be a whole number from 2 to 6"),
        ({"board": "SRQE"}, "board has 'Q' at tile 2"),
        ({"board": "RRBE"}, "board must have one S"),
        ({"board": "SRERE"}, "board must have one S"),
        ({"board": ""}, "board must have one S"),
        ({"board": 100}, "board must be text"),
        ({"board": "S" + "Y" * 10_000 + "E"}, "board has more than the limit"),
        ({"deck": "nowhere.toml"}, "deck is .* Cannot read nowhere.toml"),
        ({"deck": {}}, "deck has no cards"),
        ({"deck": 3}, "deck must be 'standard' or a TOML file"),
        ({"stop_at_battles": "yes"}, "stop_at_battles must be true or false"),
        ({"max_rounds": 0}, "max_rounds must be a whole number from 1"),
    ],
)
def test_a_bad_option_gets_an_error_that_names_it(options, message):
    with pytest.raises(ValueError, match=message):
        bbz.make("squares", **options)


@pytest.mark.parametrize(
    ("diagram", "details", "message"),
    [
        ("at 5 \n on 6", {}, "Cannot read 'on 6'"),
        ("at 5 \n at 6 saves 101", {}, "past the end"),
        ("at 5 holds crown \n at 6", {"discards": "crown"}, "has 1 of crown, not 2"),
        ("at 5; at 6", {"discards": ["crown", "crown"]}, "has 1 of crown, not 2"),
        ("at 5 holds swrod \n at 6", {}, "Did you mean 'sword'"),
        ("at 5 \n at 6", {"players": 3}, "2 lines for 3 players"),
        ("at 5 \n at 6", {"to_move": 2}, "to_move must be a whole number from 0 to 1"),
        ("at 5 \n at 6", {"roll": 7}, "roll must be a whole number from 1 to 6"),
        ("at 5 holds axe \n at 6", {"landed": True}, "must stand on a battle square"),
    ],
)
def test_a_bad_diagram_gets_an_error_that_says_why(diagram, details, message):
    with pytest.raises(ValueError, match=message):
        position(diagram, "squares", **details)

"""A seat learns neither the other's card nor which of its cars holds the bomb."""

import pickle

import pytest
from commander_table import details, next_round, of_kind, refused, table

import battleboardz as bbz
from battleboardz.games.commander import CARDS, Detonate, EndTurn, Play
from battleboardz.testing import check_game

CAMPS = "0 basecamp 10,10; 1 basecamp 60,10"


def forms(state, seat):
    """All that a bot in that seat could look at."""
    view = state.view(seat).copy(seed=1)
    world = view.sample(seed=2)
    return str(view), view.to_dict(), view.to_array().tobytes(), pickle.dumps(view), world.to_dict()


def test_games_that_differ_only_in_the_other_seats_card_look_the_same():
    states = [table(CAMPS, cards=("thief", card))[0] for card in ("dragon", "mad_mob")]
    assert forms(states[0], 0) == forms(states[1], 0)
    assert forms(states[0], 1) != forms(states[1], 1)
    assert states[0].view(0).cards == ("thief", "?")


def test_a_sample_deals_any_card_that_the_seat_has_not_seen():
    state, *_ = table(CAMPS, cards=("treasure", "dragon"))
    state.apply(Play("treasure"))
    dealt = {state.view(0).sample(seed).cards[1] for seed in range(300)}
    assert dealt == set(CARDS) - {"treasure"}


def test_a_view_offers_none_of_the_other_seats_plays_until_it_is_sampled():
    state, *_ = table(CAMPS, cards=("treasure", "thief"))
    assert state.view(1).legal_actions(Play) == []
    refused(state.view(1), Play("treasure"), "sample")


def test_the_bomb_car_is_hidden():
    state, *_ = table(CAMPS, cards=("mad_mob", None))
    games = [state.copy(seed=1) for _ in range(2)]
    told = [
        game._bbz_play_watched(Play("mad_mob", (30, 30), bomb=bomb))
        for game, bomb in zip(games, (2, 5), strict=True)
    ]
    assert told[0].seen_by(1) == told[1].seen_by(1)
    assert told[0].seen_by(1).details["card"] == "mad_mob"
    assert told[0].seen_by(0).details["bomb"] == games[0].view(0).bomb.id
    for game in games:
        next_round(game)
    assert forms(games[0], 1) == forms(games[1], 1)
    view = games[0].view(1)
    assert (view.bomb, view.legal_actions(Detonate)) == (None, [])
    assert {view.sample(seed).bomb for seed in range(80)} == set(of_kind(view, "car"))


def test_the_card_that_the_mercenaries_bring_is_secret():
    state, *_ = table(CAMPS, cards=("reptile_mercenaries", "thief"))
    play = Play("reptile_mercenaries")
    refused(state.view(0), play, "sample")
    assert "drew" in details(state, play, viewer=0)
    assert "drew" not in details(state, play, viewer=1)
    assert state.after(play).after(EndTurn()).view(1).cards == ("?", "thief")


@pytest.mark.slow
@pytest.mark.parametrize(
    "deck",
    ["mad_mob,reptile_mercenaries,traitors", "resource_discovery,avenger_monster,reinforcement"],
)
def test_the_contract_holds_while_cards_are_played(deck):
    game = bbz.make("commander", deck=deck, card_round=2, max_rounds=10)
    check_game(game, games=2, positions=14)

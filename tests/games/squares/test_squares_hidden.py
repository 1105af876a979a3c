"""What a seat cannot see never reaches it, and no card is made or lost."""

import copy
import functools
import json
import pickle
import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import battleboardz as bbz
from battleboardz import IllegalAction, Ruler, testing
from battleboardz.games.squares import Card, Effect, Equipment, Fight, Roll

position = functools.partial(testing.position, game="squares")

CARDS = bbz.make("squares").cards
EQUIPMENT = [card.name for card in CARDS if isinstance(card, Equipment) for _ in range(card.count)]
EFFECTS = [card.name for card in CARDS if isinstance(card, Effect) for _ in range(card.count)]
# Few cards and many tiles that give them, so that both piles run out again and again.
CROWDED = {
    "board": "S" + "RBRX" * 8 + "E",
    "deck": {
        "equipment": [
            {"name": "pin", "count": 4, "attack": 1},
            {"name": "lid", "count": 3, "defence": 1},
            {"name": "ace", "count": 2, "special": "win"},
        ],
        "effects": [
            {"name": "nudge", "count": 3, "kind": "move", "steps": -2},
            {"name": "flag", "count": 2, "kind": "plant_save"},
            {"name": "rubber", "count": 2, "kind": "delete_save"},
        ],
    },
}


def attempt(call, *arguments):
    try:
        return str(call(*arguments))
    except (IllegalAction, LookupError) as error:
        return repr(error)


def forms(view):
    """All that a ruler can get out of a state, its error messages included."""
    texts = [f"{verb} {card}" for card in CARDS for verb in ("defend", "play")]
    texts += [f"{verb} {card} 1" for card in CARDS for verb in ("fight", "play")]
    return {
        "state": copy.deepcopy(view),
        "to_dict": json.dumps(view.to_dict()),
        "to_array": view.to_array().tobytes(),
        "text": (str(view), repr(view), repr(view.racers)),
        "pickle": pickle.dumps(view),
        "racers": (pickle.dumps(view.racers), [hash(racer) for racer in view.racers]),
        "sample": [pickle.dumps(view.sample(seed)) for seed in (None, 1)],
        "playout": view.playout(turns=1),
        "actions": (view.legal_actions(), view.random_action()),
        "counting": (view.unseen(Card), view.discards(Card)),
        "hands": [
            attempt(getattr, r, pile) for r in view.racers for pile in ("equipment", "effects")
        ],
        "views": [view.view(seat).to_dict() for seat in range(view.players)],
        "errors": [attempt(lambda t: view.after(view.parse_action(t)), text) for text in texts],
    }


def twin_games(seed, players, viewer, stage):
    """Two true states with the same public part and the same hand for the viewer."""
    rng = random.Random(seed)
    piles = [rng.sample(pile, len(pile)) for pile in (EQUIPMENT, EFFECTS)]
    sizes = [(rng.randint(1, 5), rng.randint(0, 3)) for _ in range(players)]
    tiles = [40, *(rng.randint(0, 99) for _ in range(players - 1))]

    def take(piles, size):
        return " ".join(pile.pop() for pile, n in zip(piles, size, strict=True) for _ in range(n))

    own, discards, twins = take(piles, sizes[viewer]), take(piles, (6, 2)), []
    for _ in range(2):
        rest = [rng.sample(pile, len(pile)) for pile in piles]
        hands = [own if seat == viewer else take(rest, sizes[seat]) for seat in range(players)]
        lines = [f"at {t} saves 7 reached 40 holds {h}" for t, h in zip(tiles, hands, strict=True)]
        state = position("\n".join(lines), discards=discards, landed=stage != "turn")
        if stage == "defence":
            cards = state.me.equipment
            state.apply(Fight(cards[0] if viewer == 0 else rng.choice(cards), 1))
        twins.append(state)
    return twins


@given(
    seed=st.integers(0, 10**6),
    players=st.integers(2, 6),
    viewer=st.integers(0, 5),
    stage=st.sampled_from(["turn", "challenge", "defence"]),
)
def test_games_that_differ_only_in_what_a_seat_cannot_see_look_the_same(
    seed, players, viewer, stage
):
    viewer %= players
    one, other = twin_games(seed, players, viewer, stage)
    assert forms(one.view(viewer)) == forms(other.view(viewer))


def test_a_seat_can_tell_its_own_hands_apart_in_every_form():
    """So the test above can fail."""
    one, other = (
        forms(position(f"at 5 holds {hand} \n at 9").view(0)) for hand in ("axe back", "net leap")
    )
    assert [name for name in one if one[name] == other[name]] == []


def test_the_defender_cannot_see_the_attackers_choice():
    states = [position("at 20 holds axe net \n at 30 holds shield", landed=True) for _ in range(2)]
    for state, fight in zip(states, states[0].legal_actions(Fight), strict=True):
        state.apply(fight)
        assert state.view(0).attack_card == fight.card
        assert state.view(1).attack_card is None
    assert forms(states[0].view(1)) == forms(states[1].view(1))


def test_a_view_says_to_sample_where_it_cannot_answer():
    view = position("at 0 holds back \n at 30 holds shield delete").view(0)
    with pytest.raises(LookupError, match=r"state\.sample"):
        _ = view.rivals[0].equipment
    with pytest.raises(IllegalAction, match=r"state\.sample"):
        view.apply(Roll())
    view.apply(view.parse_action("play back 1"))
    view.apply(view.parse_action("save"))
    with pytest.raises(IllegalAction, match=r"state\.sample"):
        view.apply(view.parse_action("play forward 1"))
    world = view.sample()
    assert (len(world.rivals[0].equipment), len(world.rivals[0].effects)) == (1, 1)


def test_a_card_counter_reads_what_is_unseen():
    state = position("at 0 holds axe axe leap \n at 0 holds crown back", discards="axe back")
    for seen in (state, state.view(0), state.view(0).sample()):
        unseen = {card.name: count for card, count in seen.unseen(Card).items()}
        assert [unseen[name] for name in ("axe", "crown", "back", "leap")] == [4, 1, 4, 0]
        assert sum(seen.unseen(Equipment).values()) == 57


def test_a_sample_deals_each_unseen_card_alike():
    state = position("at 4 holds ace \n at 9 holds ace", discards="lid", landed=True, **CROWDED)
    state.apply(state.legal_actions(Fight)[0])
    view = state.view(1)
    dealt = Counter(view.sample().attack_card.name for _ in range(700))
    assert dealt == pytest.approx({"pin": 400, "lid": 200, "ace": 100}, abs=40)


def test_a_sample_remembers_what_an_empty_pile_gave_away():
    """Seat 0 finds the pile empty, so the two cards that it has not seen are in seat 1's hand."""
    diagram = "at 0 \n at 0 holds flag flag"
    state = position(diagram, discards="nudge nudge nudge rubber rubber", roll=2, **CROWDED)
    state.apply(Roll())
    view = state.view(0)
    assert view.to_dict()["effects"]["held_by_rivals"] == ["flag", "flag"]
    for _ in range(20):
        assert [card.name for card in view.sample().rivals[0].effects] == ["flag", "flag"]
    state.apply(state.parse_action("play flag 3"))
    assert state.view(0).to_dict()["effects"]["held_by_rivals"] == ["flag"]


def test_a_card_known_since_a_reshuffle_is_not_dealt_to_a_seat_that_drew_later():
    """Seat 1 has no card when it finds the pile empty, so seat 0 knows that 2 has both flags."""
    diagram, discards = "at 0 \n at 0 \n at 0 holds flag flag", "nudge nudge nudge rubber rubber"
    state = position(diagram, discards=discards, to_move=1, roll=2, **CROWDED)
    state.apply(Roll())
    view = state.view(0)
    dealt = {" ".join(map(str, r.effects)) for _ in range(40) for r in view.sample().rivals}
    assert dealt == {"nudge", "rubber", "flag flag"}


def hands(state):
    return [Counter(card.name for card in r.equipment + r.effects) for r in state.racers]


def require_a_whole_deck(state):
    """The hands and the discards never hold more of a card than there is."""
    out = sum(hands(state), Counter(card.name for card in state.discards(Card)))
    assert out <= Counter({card.name: card.count for card in state.game.cards})
    for racer in state.racers:
        assert len(racer.equipment) == racer.equipment_count
        assert len(racer.effects) == racer.effect_count


@pytest.mark.parametrize(("players", "options"), [(2, CROWDED), (4, CROWDED), (6, {})])
@pytest.mark.parametrize("seed", range(3))
def test_no_card_is_made_or_lost(players, options, seed):
    """A ledger that follows every card by the narration alone agrees with the state throughout."""
    game, rng = bbz.make("squares", players=players, **options), random.Random(seed)
    state = game.new(seed)
    held, used = hands(state), Counter()
    pile = Counter({card.name: card.count for card in game.cards}) - sum(held, Counter())
    kinds = {c.name: "equipment" if isinstance(c, Equipment) else "effects" for c in game.cards}

    def shift(name, source, sink):
        assert source[name] > 0
        source[name] -= 1
        sink[name] += 1

    leaves_at = rng.randrange(10, 60) if players > 2 else None
    for step in range(10_000):
        if step == leaves_at:
            seat = rng.choice([state.active, state.to_move, 0])
            state._retire(seat)
            for name in list(held[seat].elements()):
                shift(name, held[seat], used)
        if state.over:
            break
        event = state._bbz_play_watched(state.random_action()).seen_by(None)
        told = event.details
        if "reshuffled" in told:
            assert not [name for name in +pile if kinds[name] == told["reshuffled"]]
            for name in [name for name in used.elements() if kinds[name] == told["reshuffled"]]:
                shift(name, used, pile)
        if "drew" in told:
            shift(told["card"], pile, held[event.seat])
        elif "No card is left" in event.words:
            kind = {"red": "equipment", "blue": "effects"}[state.board.colours[told["tile"]]]
            assert not [name for name in pile + used if kinds[name] == kind]
        elif "target" in told:
            shift(told["card"], held[event.seat], used)
        elif "winner" in told:
            shift(told["attack_card"], held[told["attacker"]], used)
            if told["defence_card"]:
                shift(told["defence_card"], held[told["defender"]], used)
        assert hands(state) == held
        assert Counter(card.name for card in state.discards(Card)) == used
        view = state.view(step % players)
        world = view.sample()
        require_a_whole_deck(world)
        assert world.view(view.seat) == view
        certain = Counter(
            name for kind in set(kinds.values()) for name in view.to_dict()[kind]["held_by_rivals"]
        )
        for truth in (state, world):
            assert certain <= sum(hands(truth), Counter()) - held[view.seat]
    assert state.over


def test_events_show_a_card_only_to_those_who_see_it():
    heard = []

    class Listener(Ruler):
        def decide(self, state):
            return Roll() if state.phase == "turn" else state.legal_actions()[-1]

        def observe(self, event):
            heard.append((self.seat, event))

    bbz.play(bbz.make("squares", players=3, stop_at_battles=True), [Listener] * 3, seed=1)
    checked = Counter()
    for seat, event in heard:
        json.dumps(event.details)
        named = {card.name for card in CARDS} & set(str(event).replace(".", " ").split())
        if "winner" in event.details:
            assert event.action is not None
            assert event.details["attack_card"] in named
            checked["battle"] += 1
        elif "drew" in event.details or "defender" in event.details:
            mine = seat == event.seat
            assert named == ({event.details["card"]} if mine else set())
            assert ("card" in event.details) == mine
            assert (event.action is None) == ("defender" in event.details and not mine)
            checked["drew" in event.details, mine] += 1
    assert len(checked) == 5

"""The game that sits under the terminal and the browser: seats, undo, hints and saving."""

import runpy

import pytest
from live_games import PEOPLE, Vault, live, planned, played, waited
from round_games import Dilemma, Guess
from team_games import Relay
from tiny_games import Orchard, Race, Tricks

import battleboardz as bbz
from battleboardz import Ruler
from battleboardz.core.errors import InputError
from battleboardz.playing import saving, typed
from battleboardz.playing.story import NOBODY

DUEL = {"layout": "Ww"}


class Diarist(Ruler):
    """Logs all that it remembers, and goes one step."""

    def __init__(self):
        self.heard = []

    def observe(self, event):
        self.heard.append(event.action)

    def decide(self, state):
        self.log.info("%s", self.heard)
        return 1


def told(game, viewer, kind="action"):
    passages = (game.story.passages(entry, viewer, game.over) for entry in game.story.entries)
    return [one.text for some in passages for one in some if one.kind == kind]


def test_a_person_who_plays_a_bot_s_actions_gets_the_bot_s_game():
    record = bbz.play(Race(goal=12), ["Random", "Random"], seed=4, opening=2)
    game = live("human", "Random", game=Race(goal=12), seed=4, opening=2)
    played(game, *[str(action) for seat, _, action in record.steps() if seat == 0])
    assert (game.so_far().actions, game.view(0).outcome) == (record.actions, record.outcome)


def test_an_action_that_is_taken_back_meets_the_same_dice_and_is_counted():
    game, rolls = live("human", Diarist, game=Race), []
    for _ in range(3):
        rolls.append(played(game, "roll", "roll", "roll").view(0).places[0])
        for _ in range(3):
            game.undo()
    assert rolls == [rolls[0]] * 3
    assert (game.view(0).places, game.help_taken(), told(game, 0)) == ([0, 0], "9 undos", [])
    assert sum("took back" in line.text for line in saving.record_of(game)._remarks) == 9
    with pytest.raises(InputError, match="nothing to take back"):
        game.undo()


def test_after_an_undo_a_bot_remembers_the_game_as_it_now_stands():
    game = played(live("human", Diarist, game=Race), "2", "roll")
    game.undo()
    assert told(played(game, "1"), 0, "log") == ["[2]", "[2, 1, 1]"]


def test_the_end_of_a_game_can_be_undone_and_an_earlier_forfeit_stays():
    class Quitter(Ruler):
        def decide(self, state):
            raise ValueError("no")

    game = played(live("human", Quitter, Diarist, game=Race(players=3)), "1", "1")
    game.resign()
    assert game.view(0).outcome.ranks == (2, 2, 1)
    game.undo()
    assert (game.mover, game.is_out(1), len(told(game, 0, "fault"))) == (0, True, 1)


def test_a_coach_has_heard_the_game_and_plays_none_of_it(project, monkeypatch):
    monkeypatch.chdir(project.folder)
    source = """
        from battleboardz import Ruler

        class Parrot(Ruler):
            def observe(self, event):
                if event.seat == self.seat:
                    self.last = event.action

            def decide(self, state):
                return self.last
    """
    game = live("human", Diarist, game=Race, coach=str(project.write("parrot.py", source)))
    with pytest.raises(InputError, match="Parrot has no hint: decide raised AttributeError"):
        game.hint()
    assert played(game, "2").hint().actions == [2]
    assert (game.so_far().actions, game.help_taken()) == ([2, 1], "1 hint")


def test_a_hint_of_many_orders_is_played_as_a_bot_s_list_and_undone_at_once():
    options = {"layout": "KP.../...../...pk", "rounds": 5}
    game = live("human", "Random", game="battlefield", set=options, coach="Greedy")
    game.play(game.hint().answer)
    assert (game.mover, str(game.so_far().actions[-1])) == (None, "end turn")
    game.undo()
    assert game.so_far().actions == []


def test_a_game_of_observations_has_no_coach_of_ours_but_can_be_undone():
    game = played(live(*PEOPLE, game=Guess, seed=2), "1")
    game.undo()
    assert game.view(0).observation["hints"] == []
    with pytest.raises(InputError, match="--coach BOT"):
        game.hint()


def test_the_win_chances_are_judged_from_the_view():
    chances = live(*PEOPLE, game=Vault(players=2)).win_chances(0)
    assert chances == pytest.approx([1001 / 1002, 1 / 1002])  # the true state is even


def test_nobody_hears_of_a_choice_or_a_log_line_until_the_round_is_resolved():
    class Defector(Ruler):
        def decide(self, state):
            self.log.info("I defect")
            return "D"

    game = live(Defector, "human", game=Dilemma)
    assert game.story.entries == []
    assert saving.record_of(game).actions == []
    played(game, "C")
    assert told(game, 1) == ["D", "C", "They get 5 and 0."]
    assert told(game, 1, "log") == ["I defect"]  # and not yet that of the second round


@pytest.mark.parametrize(
    ("game", "covered"), [(Race, False), (Tricks, True), (Dilemma, True), (Guess, True)]
)
def test_two_people_need_a_cover_only_where_something_is_hidden(game, covered):
    assert live(*PEOPLE, game=game).needs_cover is covered
    assert not live("human", game=game).needs_cover


def test_a_secret_action_is_told_only_to_its_seat():
    game = live(*PEOPLE, game=Tricks)
    card = game.view(0).hands[0][0]
    game.play(card)
    assert told(game, 0) == [f"{card}: It lays the {card}."]
    assert told(game, 1) == told(game, NOBODY) == ["makes a hidden choice"]


def test_the_one_who_starts_takes_the_first_seat_and_a_team_stays_together():
    plan = planned("A=human", "B=human", "C=Random", "D=Random", game=Relay(letters="AABB"))
    assert plan.started_by(plan.seat_named("d")).names == ["D", "C", "A", "B"]
    assert plan.started_by(plan.seat_named("A")).names == ["A", "B", "C", "D"]
    with pytest.raises(InputError, match="Unknown player for --first 'E'"):
        plan.seat_named("E")
    uneven = planned("A=human", "Random", game=Relay(letters="ABBB"))
    with pytest.raises(InputError, match="cannot start"):
        uneven.started_by(1)


def test_chance_picks_either_player_and_the_bot_random_can_still_be_named():
    plans = [planned("Ann=human", "Random", game=Race, seed=seed) for seed in range(12)]
    assert {plan.started_by(plan.seat_named("random")).names[0] for plan in plans} == {
        "Ann",
        "Random",
    }
    assert plans[0].seat_named("Random") == 1


def test_a_typed_number_is_matched_whole():
    view = bbz.make("boardz").new().view(0)

    def found(text):
        return [str(one) for one in typed.matching(view, view.legal_actions(), text)]

    assert found("M1 magic") == []  # though A0 can shoot a magic arrow at m10
    assert found("m10 MAGIC") == ["A0 magic_arrow m10"]
    assert found("leech a11 5") == ["D2 life_leech a11 5"]


def test_a_saved_position_runs_as_a_test_and_no_file_is_overwritten(project, monkeypatch):
    monkeypatch.chdir(project.folder)
    game = played(live("human", "Greedy", set=DUEL, seed=5), "W0 attack w1", "W0 defend 1")
    paths = [saving.save_test(game, 2), saving.save_test(game, 2), saving.save_test(game)]
    assert [path.name for path in paths] == ["test_turn_2.py", "test_turn_2_2.py", "test_turn_3.py"]
    runpy.run_path(str(paths[2]))["test_turn_3"]()

    def tightened(sign):
        text = paths[0].read_text().replace("# assert str(action) ==", f"assert str(action) {sign}")
        return runpy.run_path(str(project.write("edited.py", text)))["test_turn_2"]

    tightened("==")()
    with pytest.raises(AssertionError):
        tightened("!=")()
    with pytest.raises(InputError, match="no position in turn 9"):
        saving.save_test(game, 9)


def test_a_game_with_secrets_is_saved_only_once_it_is_over(project, monkeypatch):
    monkeypatch.chdir(project.folder)
    game = live("human", game=Tricks)
    for save in (saving.save_replay, saving.save_test):
        with pytest.raises(InputError, match="when it is over"):
            save(game)
    assert list(project.folder.iterdir()) == []
    while not waited(game).over:
        game.play(game.view(0).legal_actions()[0])
    runpy.run_path(str(saving.save_test(game, 2)))["test_turn_2"]()


def test_an_action_that_is_an_object_is_picked_by_its_text():
    game = live("human", game=Orchard)
    first = game.view(0).legal_actions()[0]
    assert played(game, str(first)).so_far().actions[0] == first

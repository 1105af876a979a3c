"""Playing in Chromium: by mouse, by keyboard alone, and at a phone's width."""

import contextlib
import json
from typing import get_args

import pytest
from live_games import PEOPLE, Vault, served
from round_games import Dilemma, Guess
from team_games import Relay
from tiny_games import Race

from battleboardz.games.boardz.numbers import Spell
from battleboardz.games.boardz.words import spelled

pytestmark = pytest.mark.slow
PHONE = {"width": 360, "height": 640}
OPEN = ".offer[aria-disabled=false]"
IDLE = """() => new Promise((done) => {
    const check = () => document.body.ariaBusy === "false" && done();
    new MutationObserver(check).observe(document.body, {attributes: true});
    check();
})"""
CENTRE = """(node) => {
    node.scrollIntoView({block: "nearest"});
    const {x, y, width, height} = node.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
}"""


class Player:
    """Works the page with a real mouse and keys, and waits for each answer."""

    def __init__(self, page, client):
        self.page, self.client = page, client

    def wait(self):
        self.page.evaluate(IDLE)

    def click(self, *selectors):
        for selector in selectors:
            self.page.mouse.click(*self.page.eval_on_selector(selector, CENTRE))
            self.wait()

    def pick(self, *steps):
        """A pair is a square, and a text is a button's label."""
        for step in steps:
            is_square = isinstance(step, tuple)
            self.click(at(*step) if is_square else f"{OPEN}:has(b:text-is({json.dumps(step)}))")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.wait()

    def has(self, selector):
        return self.page.locator(selector).count()

    def text(self, selector):
        return self.page.inner_text(selector)

    @property
    def actions(self):
        return [str(action) for action in self.client.server.app._game.live.so_far().actions]


def at(x, y):
    return f'.spot[data-at="{x},{y}"]'


@pytest.fixture(scope="module")
def online_tab(browser):
    page, complaints = browser.new_page(reduced_motion="reduce"), []

    def logged(message):
        if "status of 422" not in message.text:  # which is how the server refuses an action
            complaints.append(message.text)

    page.on("console", logged)
    page.on("pageerror", lambda error: complaints.append(str(error)))
    yield page, complaints
    page.close()


@pytest.fixture
def play(online_tab):
    """Serves a game, whose first player starts, and opens its set-up screen."""
    page, complaints = online_tab
    complaints.clear()
    with contextlib.ExitStack() as stack:

        def play(*bots, viewport=None, **flags):
            stack.close()
            client = stack.enter_context(served(*bots, first="Ann", move_time="none", **flags))
            page.set_viewport_size(viewport or {"width": 1024, "height": 600})
            page.goto(client.address)
            player = Player(page, client)
            player.wait()
            return player

        yield play
    assert complaints == []


def test_a_whole_game_by_mouse_against_greedy_and_its_replay(play, project, monkeypatch):
    monkeypatch.chdir(project.folder)
    ann = play("Ann=human", "Greedy", set={"layout": "AW../..../..../..nm"})
    ann.click("#start")
    while not ann.page.is_visible("#result"):
        if ann.text("#prompt") == "Choose a piece":
            ann.click(".spot.lit")
        if ann.has(f"{OPEN}:has-text('Attack')"):
            ann.pick("Attack")
            ann.click(".spot.lit")
        elif ann.has(f"{OPEN}:has-text('Move')"):
            ann.click(".spot.lit:last-of-type")  # the lit square nearest to the enemy's side
        else:
            ann.pick("Defend", "1 turn")
    assert ann.text("#result h2") == "Greedy wins"
    survivors = ann.client.server.app._game.live.view(0).pieces
    assert ann.has("#pieces .moves .token") == len(survivors)  # no earlier screen has left one
    assert "elimination" in ann.text("#result p")
    assert any(action[0].isupper() and "attack" in action for action in ann.actions)
    ann.click("#menu", "#save-replay")
    assert ann.text("#saved") == "Saved as game.html"
    for address in (ann.client.address + "replay", (project / "game.html").as_uri()):
        ann.page.goto(address + "#end")
        ann.page.wait_for_selector("#story .end:text('Greedy wins')")


def test_each_spell_is_cast_by_clicking(play):
    archer, mage, dark, foe, foe_mage = (0, 0), (1, 0), (2, 0), (0, 2), (1, 2)
    casts = {
        "magic_arrow": (archer, foe, "a3"),
        "poison_arrow": (archer, foe, "a3"),
        "heal_target": (mage, foe, "a3"),
        "heal": (mage, ""),
        "fireball": (mage, foe_mage, "m4"),
        "cleanse": (mage, mage, "M1"),
        "protect": (mage, ""),
        "double_dmg": (mage, archer, "A0"),
        "lightning": (mage, foe, "a3"),
        "earthquake": (mage, ""),
        "focus_energy": (dark, ""),
        "x_fer_energy": (dark, archer, "A0"),
        "life_leech": (dark, foe_mage, "37 HP", "m4 37"),
        "black_box": (dark, (2, 1), "3 turns", "2,1 3"),
        "anti_magic": (dark, ""),
        "confuse": (dark, foe, "a3"),
        "telekinesis": (dark, archer, (3, 1), "A0 3,1"),
        "mind_drain": (dark, foe_mage, "m4"),
    }
    assert list(casts) == list(get_args(Spell))
    ann = play(*PEOPLE, set={"layout": "AMD./..../am.w"})
    ann.click("#start")
    ann.pick(
        archer, "Magic", "Magic Arrow", foe, (3, 2), "Defend", "1 turn"
    )  # a wound, and less MP
    for spell, (caster, *steps, rest) in casts.items():
        ann.pick(caster, "Magic", spelled(spell), *steps)
        name = {archer: "A0", mage: "M1", dark: "D2"}[caster]
        assert ann.actions[2:] == [f"{name} {spell} {rest}".strip()]
        assert f"casts {spelled(spell)}" in ann.text("#story section")
        ann.click("#undo")


def test_a_hotseat_game_by_keyboard_alone_with_a_reload(play):
    ann = play(*PEOPLE, set={"layout": "M.../..../.w.."}, coach="Greedy")
    ann.press("Enter", "F1")  # the only piece is picked already
    assert ann.has(".spot.lit") == 7  # of the 8 squares within two, one is taken
    ann.press("Escape", "F4")
    assert "40 MP, 45.0 damage, 0% to kill" in ann.text(".offer:has-text('Lightning')")  # 25 to 65
    ann.press("Escape", "ArrowDown", "ArrowRight", "Enter", "F2", "ArrowDown", "Enter", "F3", "1")
    assert ann.actions == ["M0 move 1,1", "M0 attack w1", "w1 defend 1"]
    before = ann.text("#game")
    ann.page.reload()
    ann.wait()
    assert ann.text("#game") == before
    ann.press("w", "h")
    assert ann.has(".chance") == 2
    assert ann.has(".suggestion circle") == 1
    hinted = ann.text("#advice b")
    ann.press("p")
    assert ann.actions[3] in hinted
    ann.press("u", "/", *"m0 heal", "Enter")
    assert ann.actions[3:] == ["M0 heal"]
    ann.press("F10", "Escape", "F10", *["Tab"] * 4, "Enter", "Shift+Tab", "Enter")  # Resign: yes
    assert ann.text("#result h2") == "Ann wins"
    assert "with 1 hint and 1 undo" in ann.text("#result p")
    assert "Bob forfeits" in ann.text("#last-fault")
    ann.press("F12", "Shift+Tab", "Enter")
    assert ann.page.is_visible("#closed")


def test_the_set_up_and_a_turn_on_a_phone_with_a_name_that_is_markup(play):
    name = "<img src=x onerror=alert(1)>"
    ann = play(*PEOPLE, viewport=PHONE)
    assert ann.has("#preview .board .token") == 12
    ann.click("label:has-text('King') input", "label:has-text('Medium') input")
    assert ann.has("#preview .board .token") == 20  # ten a side, with the King
    ann.page.fill(".seat-field:last-child input", name)
    ann.click("#first label:last-child input")
    widths = [ann.page.evaluate("document.documentElement.scrollWidth")]
    ann.click("#start")
    assert ann.text("#status") == f"Turn 1 · {name} to play"
    ann.pick((3, 1), (3, 2), "Defend", "3 turns")
    assert ann.actions == ["W6 move 3,2", "W6 defend 3"]
    assert not ann.has("img")
    assert [*widths, ann.page.evaluate("document.documentElement.scrollWidth")] == [360, 360]
    ann.click("#menu", "[data-opens=quit-dialog]", "#quit-dialog .primary")
    assert ann.page.input_value(".seat-field:last-child input") == name


def test_the_cover_leaves_nothing_of_a_hand_in_the_page(play):
    ann = play(*PEOPLE, game=Vault(players=2), coach="Random")
    ann.click("#start", "#uncover", "#hint", at(1, 0))
    assert ann.text("#list") == "bury gem0b"  # a click on a token narrows the list
    ann.click("#list .offer")
    assert ann.text("#cover h1") == "Pass to Bob"
    assert "gem" not in ann.page.evaluate("document.body.innerHTML.split('<script')[0]")
    ann.click("#uncover")
    assert "gem1a" in ann.page.content()
    assert "gem0" not in ann.page.content()


def test_turns_of_the_other_built_in_games(play):
    ann = play(*PEOPLE, game="squares", seed=3)
    ann.click("#start")
    for _ in range(3):
        ann.click("#uncover")
        ann.pick("Roll")
    assert ann.actions == ["roll"] * 3

    ann = play(*PEOPLE, game="battlefield", set={"layout": "CK.../P.k../....c"})
    ann.click("#start")
    ann.pick((1, 0), (2, 1), (0, 1), (0, 2), (0, 0), "Produce knights", "End turn")
    verbs = [action.split()[1] for action in ann.actions]
    assert verbs == ["attack", "move", "produce", "turn"]

    ann = play(*PEOPLE, game="commander", seed=3)
    ann.click("#start", "#uncover")
    ann.pick("Buy", "Construction bot")
    ann.click(".spot.lit", "#search")
    ann.press("Escape", "e")
    ann.click("#uncover")
    ann.pick("End turn")
    ann.click("#uncover", ".spot[aria-label^='Construction bot']")
    here, lit = (ann.page.eval_on_selector(one, CENTRE) for one in (".picked", ".lit.on-point"))
    ann.page.mouse.click(*(0.25 * a + 0.75 * b for a, b in zip(here, lit, strict=True)))  # unlit
    ann.wait()
    assert [action.split()[:2][-1] for action in ann.actions] == [
        "construction_bot", "turn", "turn", "move"
    ]  # fmt: skip


def test_turns_of_a_user_s_own_games(play):
    ann = play(*PEOPLE, game=Race)
    ann.page.fill("#option-fields input", "2")
    ann.click("#start")
    assert ann.text("#list").split() == ["1", "2", "roll"]
    ann.press("r")
    assert ann.text("#list") == "roll"
    ann.press("Backspace", "7", "Enter")
    assert "not among the legal actions" in ann.text("#toast")
    ann.press("Backspace", "2", "Enter")
    assert ann.text("#result h2") == "Ann wins"

    ann = play(*PEOPLE, game=Dilemma(rounds=1))
    ann.click("#start", "#uncover", "#list .offer:last-child")
    assert ann.text("#public-story") == ""
    ann.click("#uncover", "#list .offer")
    assert "They get 5 and 0." in ann.text("#story")

    ann = play(*PEOPLE, game=Guess)
    ann.click("#start", "#uncover", "#hint")
    assert "--coach" in ann.text("#toast")
    assert "number: " in ann.text("#text-board")

    ann = play(*PEOPLE, "Cy=human", "Di=human", game=Relay(luck=0))
    ann.click("#start")
    ann.pick(*"20202020")
    assert ann.text("#result h2") == "Ann & Cy wins"

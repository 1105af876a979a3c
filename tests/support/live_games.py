"""Live games and their server in this process, a client for it, and a game full of secrets."""

import contextlib
import http.client
import json
import threading

from battleboardz import Game, Option, Ruler, State
from battleboardz.model.play_command import PlayCommandSettings
from battleboardz.picture import Card, Picture, Side, Token
from battleboardz.playing.browser.app import BrowserApp
from battleboardz.playing.browser.server import PlayServer
from battleboardz.playing.live_game import LiveGame
from battleboardz.playing.plan import new_plan

PEOPLE = ("Ann=human", "Bob=human")


def planned(*bots, **flags):
    return new_plan(PlayCommandSettings().update({"bots": bots, **flags}))


def live(*bots, **flags):
    """A game whose bots run in this process, at its first person's turn."""
    return waited(LiveGame(planned(*bots, **flags)))


def waited(game):
    while game.mover is None and not game.over:
        game.advance()
    return game


def played(game, *texts):
    for text in texts:
        game.play(game.view(game.mover).parse_action(text))
        waited(game)
    return game


class Client:
    """Asks as the page does, and keeps the text of every reply."""

    def __init__(self, server):
        self.server, self.address, self.heard = server, server.address, []

    def send(self, method, place, body=None, token=None, **headers):
        connection = http.client.HTTPConnection(*self.server.server_address, timeout=120)
        headers = {"Content-Type": "application/json"} | headers
        path = f"/{self.server.token if token is None else token}/{place}"
        with contextlib.closing(connection):
            connection.request(method, path, body, headers)
            reply = connection.getresponse()
            self.heard.append(reply.read().decode())
        return reply

    @property
    def screen(self):
        self.send("GET", "screen")
        return json.loads(self.heard[-1])

    def body(self, what, **details):
        return json.dumps({"version": self.server.app.screen["version"], "do": what, **details})

    def do(self, what, **details):
        """The reply, once the bots have had their turns."""
        self.send("POST", "request", self.body(what, **details))
        reply = json.loads(self.heard[-1])
        return self.do("advance") if reply.get("waiting") else reply

    def start(self):
        return self.do("start", form=self.screen["form"] | {"first": 0})


@contextlib.contextmanager
def served(*bots, **flags):
    settings = PlayCommandSettings().update({"bots": bots, "browser": True, **flags})
    app = BrowserApp(new_plan(settings), settings, lambda seed: seed + 1)
    with contextlib.closing(app), PlayServer(app, 0) as server:
        thread = threading.Thread(target=server.run, daemon=True)
        thread.start()
        client = Client(server)
        try:
            yield client
        finally:
            if not app.is_closed:
                client.do("exit")
            thread.join()


class VaultState(State):
    """Each seat in turn buries one of its three gems. A gem's name says whose it is."""

    def _setup(self, dice):
        self.gems = [[f"gem{seat}{letter}" for letter in "abc"] for seat in range(self.players)]

    def _actions(self):
        return [f"bury {gem}" for gem in self.gems[self.to_move]]

    def _objection(self, action):
        return "" if action in self._actions() else f"the gems are {self.gems}"

    def _secret(self, action):
        return True

    def _play(self, action, dice):
        self.gems[self.to_move].remove(action[5:])
        self._tell(f"It keeps {self.gems[self.to_move]}.", only=self.to_move, gem=action[5:])
        if self.turn == self.game.flaw:
            raise ValueError(f"the gems are {self.gems}")
        if self.turn == 3 * self.players:
            return self._end("buried")
        self.to_move, self.turn = (self.to_move + 1) % self.players, self.turn + 1
        return None

    def _hide(self, seat):
        self.gems = [own if one == seat else ["?"] * len(own) for one, own in enumerate(self.gems)]

    def _deal(self, dice):
        self.gems = [[f"{gem}{place}" for place, gem in enumerate(own)] for own in self.gems]

    def _win_chances(self):
        """Whoever holds a gem that ends in `a` is sure to win, as far as can be seen."""
        merits = [1 + 1000 * any(gem.endswith("a") for gem in own) for own in self.gems]
        return [merit / sum(merits) for merit in merits]


class Vault(Game):
    state_class = VaultState
    players = Option(3, low=2, high=3)
    flaw = Option(0, "The turn in which the rules raise")

    @staticmethod
    def _picture(state, played):
        tokens = [
            Token(x, seat, f"{seat} {x}", seat, gem, title=gem)
            for seat, own in enumerate(state.gems)
            for x, gem in enumerate(own)
        ]
        sides = [Side(cards=[Card(gem) for gem in own]) for own in state.gems]
        caption = " ".join(f"{one.action} {one.notes} {one.state.gems}" for one in played)
        return Picture(3, state.players, tokens, grid=True, sides=sides, caption=caption)


class Blabber(Ruler):
    """Logs its gems, and in its second turn raises with them."""

    def decide(self, state):
        self.log.info("I hold %s", state.gems[self.seat])
        if state.turn > state.players:
            raise ValueError(f"I held {state.gems[self.seat]}")
        return state.legal_actions()[0]

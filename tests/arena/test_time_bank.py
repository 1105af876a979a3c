"""The time bank, and a bot's own move time."""

import pytest
from msgspec import structs
from racing import Track

from battleboardz.arena.storage.fingerprints import config_digest, identity_of
from battleboardz.arena.workers.watched_banks import WatchedBanks
from battleboardz.core.errors import InputError
from battleboardz.core.faults import Forfeit
from battleboardz.core.seat import DECIDE, FINISH, OBSERVE, GameContext, Seat
from battleboardz.model.bot import as_bot
from battleboardz.model.entrants import Entrant, Origin
from battleboardz.model.match_config import Limits, MatchConfig

BURN = """
until = time.process_time() + 0.06
while time.process_time() < until:
    pass
"""
PROGRAM = """
import json, sys, time
for request in map(json.loads, sys.stdin):
    until = time.process_time() + 0.06 * (request["type"] == "decide")
    while time.process_time() < until:
        pass
    print(json.dumps({"id": request["id"], "action": "1"}), flush=True)
"""


def spend(seat, turn, seconds, call=DECIDE):
    """Charge one call, and return the time that it had."""

    def method(_):
        had = seat.allowance()
        seat.charge(int(seconds * 1e9))
        return had

    seat.context.turn, seat.remote = turn, True
    return seat.run(call, method, None)


def test_only_what_a_turn_overruns_is_drawn_from_the_bank():
    seat = Seat(GameContext(0, 1.0, 30.0, enforce=True), 0, "Ann")
    seat.set_time_bank(5)
    assert spend(seat, 1, 0.25) == 6
    assert spend(seat, 2, 2, OBSERVE) == 6
    assert spend(seat, 2, 1) == 4
    assert spend(seat, 3, 4) == 4
    assert spend(seat, 4, 0.5) == 1
    with pytest.raises(Forfeit, match="move time"):
        spend(seat, 5, 1.5)
    assert spend(seat, 5, 0, FINISH) == 30


@pytest.mark.parametrize(("own", "had"), [(3, 5), (None, float("inf"))])
def test_a_seat_may_have_its_own_move_time(own, had):
    seat = Seat(GameContext(0, 1.0), 0, "Ann")
    seat.set_move_time(own)
    seat.set_time_bank(2)
    assert spend(seat, 1, 0) == had


def test_the_watchdog_gives_a_call_what_is_left_of_its_seats_bank():
    banks = WatchedBanks(5)
    banks.note(ticket=1, call=10, used=0)
    assert banks.limit(seat=0, move_time=1) == 6
    banks.note(ticket=1, call=11, used=4)
    assert (banks.limit(0, 1), banks.limit(1, 1)) == (3, 6)
    banks.note(ticket=2, call=10, used=4)
    assert (banks.limit(0, 1), banks.limit(1, 1)) == (6, 6)


def test_each_is_part_of_a_stored_games_key():
    plain = MatchConfig(Origin("builtin"), "boardz", {}, Limits(1, 10, None))
    banked = structs.replace(plain, limits=Limits(1, 10, None, 5))
    sandboxed = structs.replace(plain, sandbox=True)
    assert len({config_digest(one, 1) for one in (plain, banked, sandboxed)}) == 3
    ann = Entrant("Ann", Origin("builtin"), "")
    timed = [structs.replace(ann, move_time=seconds) for seconds in (1, 2, None)]
    assert len(set(map(identity_of, [ann, *timed]))) == 4


@pytest.mark.parametrize("given", [0, -1, "soon", [1]])
def test_a_tables_move_time_is_checked(given):
    with pytest.raises(InputError, match="move-time must be a number of seconds"):
        as_bot({"bot": "Greedy", "move-time": given})


@pytest.mark.slow
def test_an_isolated_bots_sleep_uses_up_its_bank_but_is_not_on_its_clock(tmp_path):
    """A nap of 0.25 s is within the watchdog's grace, and only the first of 0.9 s fits the bank."""
    track = Track(tmp_path)
    napper = track.bot("Napper", "state.turn < 7 and self.seat == 0 and time.sleep(0.25)")
    sleeper = track.bot("Sleeper", "self.seat == 0 and time.sleep(0.9)")
    flags = "--isolate", "--move-time", 0.05, "--set", "goal=13"
    track.race(napper, "Random", *flags, "--time-bank", 0.01)
    assert [game["fault"] for game in track.games] == ["", ""]
    track.race(sleeper, "Random", *flags, "--time-bank", 0.9)
    assert track.games[0]["fault"].startswith("Sleeper forfeits in turn 3: it ran out of move time")


@pytest.mark.slow
@pytest.mark.parametrize("flags", [[], ["--isolate"]])
def test_both_hold_in_workers_isolated_bots_and_programs(tmp_path, flags):
    """A slow turn overruns by 0.04 s, so the bank lasts for two, and the third is lost."""
    track = Track(tmp_path)
    track.write("slow.py", PROGRAM)
    track.bot("Always", BURN)
    track.bot("Patient", f"assert self.time_left() > 5\n{BURN}")
    track.bot("Dozy", "state.turn < 3 and time.sleep(0.6)")
    tables = [f'{{ bot = "{name}", move-time = 5 }}' for name in ("Patient", "Dozy")]
    bots = ['"Random"', '"Always"', '"cmd:python slow.py"', *tables]
    track.write("cup.toml", f"time-bank = 0.1\nmove-time = 0.02\nbots = [{', '.join(bots)}]")
    track.race("cup.toml", "--format", "gauntlet", "--set", "goal=13", *flags)
    first = {game["bot_1"]: game["fault"] for game in track.games}
    lost = {name: fault.partition(" forfeits ")[2] for name, fault in first.items() if fault}
    lost.pop("Random", None)  # those are the same bots, in the second seat
    assert lost == dict.fromkeys(["Always", "slow"], "in turn 5: it ran out of move time in decide")

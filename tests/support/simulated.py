"""Games between bots of known strength."""

from itertools import combinations

import numpy as np

from battleboardz.stats.ratings import Games

ELO = 400 / np.log(10)


def round_robin(rng, elo, seeds, *, players=2, advantage=0.0, draws=0.0, luck=0.0, taste=0.0):
    """Every table plays every seed from every seat.

    Ranking by strength plus Gumbel noise gives each pair exactly its Elo odds. With chance `luck`
    a seed's noise goes with the seat, and with chance `taste` it goes with the bot.
    """
    elo = np.asarray(elo, float)
    tables = list(combinations(range(len(elo)), players))
    seating = np.array([np.roll(table, turn) for table in tables for turn in range(players)])
    seats = np.tile(seating, (seeds, 1))
    seed = np.repeat(np.arange(seeds), len(seating))
    kind = rng.random(seeds)[seed, None]
    noise = rng.gumbel(size=seats.shape)
    noise = np.where(kind < luck, rng.gumbel(size=(seeds, players))[seed], noise)
    by_bot = rng.gumbel(size=(seeds, len(elo)))[seed[:, None], seats]
    noise = np.where(kind > 1 - taste, by_bot, noise)
    form = (elo[seats] + advantage * (np.arange(players) == 0)) / ELO + noise
    if draws:
        # Two draws of the noise that disagree make a drawn game, which keeps the expected score.
        again = form - noise + rng.gumbel(size=seats.shape)
        again = np.where(rng.random((len(seats), 1)) < draws, again, form)
        return Games(seats, (_ranks(form) + _ranks(again)) // 2, seed, len(elo))
    return Games(seats, _ranks(form), seed, len(elo))


def _ranks(form):
    return 1 + (form[:, None, :] > form[:, :, None]).sum(axis=2)


def scores(bots, *pairings):
    """Games from (bot, opponent, wins, draws, losses): seats alternate, and no seed comes twice."""
    seats, ranks = [], []
    for bot, opponent, *counts in pairings:
        for count, result in zip(counts, [(1, 2), (1, 1), (2, 1)], strict=True):
            for game in range(count):
                way = -1 if game % 2 else 1
                seats.append((bot, opponent)[::way])
                ranks.append(result[::way])
    shaped = [np.array(rows, int).reshape(-1, 2) for rows in (seats, ranks)]
    return Games(*shaped, np.arange(len(seats)), bots)

# compiled
"""The Champion's numbers, which were tuned in games against itself."""

from typing import Final

# The race, and the battles to come
RACE_VARIANCE: Final = 2.7  # how much more a race varies than its dice alone, now
LATER_RACE_VARIANCE: Final = 4.8  # and as seen from a battle to come
UPSET_RATE: Final = 0.45  # how often a chaser's landing turns the race over
OWN_ATTACK_WEIGHT: Final = 0.75  # the weight of our options to attack, beside the rival's
HAND_DECAY: Final = 0.17  # how fast today's hands give way to ordinary ones, for each roll
DELETE_DRAW_CHANCE: Final = 0.05  # the chance that a roll draws a card that deletes a save
KEPT_LEAP_SHARE: Final = 0.87  # the share of its best gain that a leap is worth while it is kept
STOP_TURNS: Final = 0.45  # the turns that a forced stop costs

# What a card is worth while it is kept, in turns. A backward card that pulls a rival off the end
# costs it a whole turn, which is far more than the tile that it is worth anywhere else.
BACKWARD_VALUE: Final = 1.25
FORWARD_VALUE: Final = 0.06  # beyond its steps, since it can be saved for the best moment
DELETE_VALUE: Final = 0.18
PLANT_VALUE: Final = 0.05

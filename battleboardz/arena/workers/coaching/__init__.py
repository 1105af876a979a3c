"""A coach goes over a stored game in a worker.

`decisions` cuts the game up, `asking` gets the coach's answers, `differences` says how they differ
from the bot's, `losses` measures that, and `review` takes the game through those four.
"""

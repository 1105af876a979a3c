"""Playing many games: finding bots, scheduling, supervised workers and the store."""

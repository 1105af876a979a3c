"""From what the user typed to the class of a bot or a game."""

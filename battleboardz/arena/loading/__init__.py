"""These modules turn what the user typed into the class of a bot or a game."""

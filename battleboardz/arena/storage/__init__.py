"""The output folder, its store of games, and the rules for reusing them."""

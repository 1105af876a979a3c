"""From what the user typed to a class in a worker."""

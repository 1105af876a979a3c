"""`bbz check`: trial games of one bot in supervised workers, and what they show to be wrong."""

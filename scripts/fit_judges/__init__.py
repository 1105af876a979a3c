"""Makes the weights of the built-in games' judges. See `__main__.py`."""

"""Processes inside bubblewrap: what they see, which calls they may make, and who watches them."""

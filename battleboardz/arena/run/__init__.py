"""One run: its schedule, the runner that plays it, its progress bar and its log."""

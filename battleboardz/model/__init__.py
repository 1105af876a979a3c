"""Data that the arena and the reports share: settings, entrants and the manifest."""

"""These modules turn what a class handed in into folders, and find what to run in each."""

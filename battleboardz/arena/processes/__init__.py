"""Starting a child process, talking to it, watching it and ending it."""

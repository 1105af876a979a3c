"""Starting a child process, reading its pipes, watching it and ending it."""

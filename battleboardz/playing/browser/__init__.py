"""Playing in a browser: a server on this machine, and the screens that it sends to the page."""

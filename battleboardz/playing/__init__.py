"""A game in which people sit. The terminal and the browser are two faces of one `LiveGame`."""

"""For a game of your own: the shapes from which `Game._picture` describes a state."""

from battleboardz.core.picture import Area, Arrow, Bar, Card, Line, Mark, Picture, Side, Text, Token

__all__ = ["Area", "Arrow", "Bar", "Card", "Line", "Mark", "Picture", "Side", "Text", "Token"]

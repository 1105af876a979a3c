"""A game of your own describes a state with these shapes, in `Game._picture`."""

from battleboardz.core.picture import Area, Arrow, Bar, Card, Line, Mark, Picture, Side, Text, Token

__all__ = ["Area", "Arrow", "Bar", "Card", "Line", "Mark", "Picture", "Side", "Text", "Token"]

"""Ratings and the sequential test: arrays in, numbers out."""

from battleboardz.stats.sequential import elo_interval, sprt_llr

__all__ = ["elo_interval", "sprt_llr"]

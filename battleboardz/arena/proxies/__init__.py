"""Bots that run in processes of their own: isolated Python, and programs."""

"""Tracks, chunks and what was heard in them."""

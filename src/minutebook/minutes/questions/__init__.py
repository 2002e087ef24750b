"""Answers to what people ask about a meeting."""

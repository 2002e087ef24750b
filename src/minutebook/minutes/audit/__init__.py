"""Checks minutes against the record."""

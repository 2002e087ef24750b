"""Keeps the rows in step with the pads, and the pads' earlier moments."""

"""Copies a whole instance to one file and back, whichever database it is in."""

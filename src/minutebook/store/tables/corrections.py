"""The glossary, and the pads' earlier versions."""

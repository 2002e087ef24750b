"""Topics, and which points stand under them."""

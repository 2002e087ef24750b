"""Links, and the limits on guessing them."""

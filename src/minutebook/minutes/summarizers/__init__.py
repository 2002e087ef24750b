"""The models that write a point's sentences."""

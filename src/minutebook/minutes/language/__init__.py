"""Speech as words and statements, with no model."""

"""Files being imported, and the speech that is kept."""

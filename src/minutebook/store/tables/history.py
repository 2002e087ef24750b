"""People's lists of meetings, and the search index."""

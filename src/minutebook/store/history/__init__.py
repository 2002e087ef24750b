"""What reaches across meetings: personal lists, their search and open actions, and series."""

"""One reader for each layout of transcript. `formats.reading` chooses among them."""

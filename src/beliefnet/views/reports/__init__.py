"""What each result has to say, as a document of blocks."""

"""Names and terms: glossaries, mining candidates, the record, and checking a translation against it."""

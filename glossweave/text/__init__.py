"""What every other package knows about text: segments, markup, sentences, languages, scripts and tokens."""

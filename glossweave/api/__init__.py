"""glossweave from Python: strings, files, and the graph for a host of your own."""

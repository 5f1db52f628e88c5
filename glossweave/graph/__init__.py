"""The wiring of the graph, and how a node finds its run: under our own runner, or inside a host."""

"""Plain data: the schemas of the graph and its lanes, and what a run gives back."""

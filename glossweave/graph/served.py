"""The graph as LangGraph Studio serves it, set up from the server's environment."""

from glossweave.api.texts import build_graph

graph = build_graph()

"""The translator as one node of a graph of your own. It reads and writes the state keys that it knows."""

from langgraph.graph import END, START, StateGraph
from typing_extensions import TypedDict

from glossweave import build_graph


class Newsletter(TypedDict, total=False):
    topic: str
    text: str
    target_language: str
    translation: str
    complete: bool


def write(state: Newsletter) -> Newsletter:
    return {"text": f"This week we write about {state['topic']}. We hope that you enjoy it."}


host = StateGraph(Newsletter)
host.add_node("write", write)
host.add_node("translator", build_graph())  # or build_graph(model=any_langchain_chat_model)
host.add_edge(START, "write")
host.add_edge("write", "translator")
host.add_edge("translator", END)

if __name__ == "__main__":
    print(host.compile().invoke({"topic": "the new harbour", "target_language": "de"})["translation"])

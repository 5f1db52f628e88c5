"""The translator as an agent's tool. A scripted call stands where the agent's model would decide on one."""

from langchain_core.messages import AIMessage
from langchain_core.tools import tool
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode

from glossweave import GlossweaveError, translate


@tool
def translate_document(markdown: str, language: str) -> str:
    """Translate a whole Markdown document into a language, such as `de` or `French`."""
    return translate(markdown, to=language, format="markdown").translation


def agent(state: MessagesState) -> MessagesState:
    # With a chat model: model.bind_tools([translate_document]).invoke(state["messages"])
    arguments = {"markdown": state["messages"][-1].text, "language": "German"}
    return {
        "messages": [AIMessage("", tool_calls=[{"name": "translate_document", "args": arguments, "id": "1"}])]
    }


graph = StateGraph(MessagesState)
graph.add_node("agent", agent)
graph.add_node("tools", ToolNode([translate_document], handle_tool_errors=GlossweaveError))
graph.add_edge(START, "agent")
graph.add_edge("agent", "tools")

if __name__ == "__main__":
    answer = graph.compile().invoke({"messages": ["Start the lamp with `lampctl start` every evening."]})
    print(answer["messages"][-1].text)

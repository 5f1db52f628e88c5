"""Writes the parts of the manual that come from the code. A test fails when they are out of date.

uv run python docs/generate.py
"""

import json
import re
from pathlib import Path

from typer.main import get_command
from typer.testing import CliRunner

from glossweave import build_graph
from glossweave.cli import app
from glossweave.project.config import Project
from glossweave.settings import Recipe, Settings

DOCS = Path(__file__).parent
GROUPS = {
    "What is asked of the models": Recipe,
    "How the work is done": Settings,
    "Which files": Project,
}


def commands() -> str:
    sections = []
    for name in get_command(app).commands:
        shown = CliRunner().invoke(app, [name, "--help"], prog_name="glossweave", terminal_width=110).output
        sections.append(f"### {name}\n\n```text\n{shown}```")
    return "\n\n".join(sections)


def settings() -> str:
    sections, listed = [], set()
    for title, model in GROUPS.items():
        rows = [f"## {title}\n", "| Setting | Default | Meaning |", "|---|---|---|"]
        for name, field in model.model_fields.items():
            if name not in listed:
                default = f"`{json.dumps(field.default, default=str)}`" * (
                    field.default not in (None, "", [], {})
                )
                rows.append(f"| `{name}` | {default} | {field.description} |")
        listed |= set(model.model_fields)
        sections.append("\n".join(rows))
    return "\n\n".join(sections)


def graph() -> str:
    edges = build_graph(model="pseudo").get_graph(xray=True).edges
    lines = sorted(
        f"{_node(edge.source)} {'-.->' if edge.conditional else '-->'} {_node(edge.target)}" for edge in edges
    )
    inside = [line for line in lines if line.count("lane_") == 2]
    lines = ["graph TD", "subgraph lane", *inside, "end", *(line for line in lines if line not in inside)]
    return "\n".join(["```mermaid", *lines, "```"])


def _node(id: str) -> str:
    name = id.rpartition(":")[2].strip("_")
    return f'{id.replace(":", "_").replace("__", "")}_["{name}"]'


def generated() -> dict[Path, str]:
    """Each page as it should be."""
    parts = {"cli.md": commands, "settings.md": settings, "architecture.md": graph}
    return {
        DOCS / name: re.sub(
            r"(?s)(?<=<!-- generated -->\n).*(?=<!-- end -->)",
            lambda _, part=part: f"{part()}\n",
            (DOCS / name).read_text("utf-8"),
        )
        for name, part in parts.items()
    }


if __name__ == "__main__":
    for page, text in generated().items():
        page.write_text(text, "utf-8")

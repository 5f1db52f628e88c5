"""The PDF that goes through the contract suite."""

from pathlib import Path

FERRY = (Path(__file__).parents[2] / "examples" / "ferry.pdf").read_bytes()


def samples():
    return {"ferry.pdf": FERRY}

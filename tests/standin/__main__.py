"""Serves until Ctrl-C. The first line of output is the base URL."""

import argparse
import threading
from contextlib import suppress

from .server import StandIn

parser = argparse.ArgumentParser("python -m tests.standin", argument_default=argparse.SUPPRESS)
for flag in ("--drift", "--decline", "--latency"):
    parser.add_argument(flag, action="store_true")
for flag in ("--port", "--seed", "--context-window", "--max-concurrent", "--reasoning-tokens"):
    parser.add_argument(flag, type=int)
for flag in ("--time-scale", "--note-rate"):
    parser.add_argument(flag, type=float)
parser.add_argument("--names", nargs="+")
parser.add_argument("--key")

with StandIn(**vars(parser.parse_args())) as server, suppress(KeyboardInterrupt):
    print(server.base_url, flush=True)
    threading.Event().wait()

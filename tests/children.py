"""The command line in a process that can be killed. It is forked, since a fresh one starts slowly."""

import multiprocessing
import os

import genai_prices  # noqa: F401 - this and the other imports are loaded once, before forking
import langchain_openai

import glossweave.project.commands
import glossweave.project.running  # noqa: F401
from glossweave.cli import main
from glossweave.text.tokens import encoding

_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload([__name__])
encoding()
langchain_openai.ChatOpenAI(api_key="none").root_async_client.chat.completions.with_raw_response  # noqa: B018


def start(command):
    child = _forks.Process(target=_run, args=(command, dict(os.environ)), daemon=True)
    child.start()
    return child


def exit_code(child):
    child.join(120)
    return child.exitcode


def _run(command, environment):
    os.environ.clear()
    os.environ.update(environment)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    main(command)

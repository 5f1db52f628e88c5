"""CPU seconds that each file takes to parse, and to render pseudo-translated.

Run: python -m benchmarks.formats FILE...
"""

import argparse
import time
from functools import partial
from pathlib import Path

from glossweave.errors import InputError
from glossweave.formats import format_name_of, get_format
from glossweave.formats.base import ParseOptions
from glossweave.languages import language
from glossweave.models.pseudo import pseudo_translate


def timed(work, repeats):
    """The result, and the least time: the first run also pays for imports and caches."""
    seconds = []
    for _ in range(repeats):
        started = time.process_time()
        result = work()
        seconds.append(time.process_time() - started)
    return result, min(seconds)


def measure(path, target, repeats):
    data, parse = path.read_bytes(), get_format(format_name_of(path)).parse
    document, parsing = timed(partial(parse, data, ParseOptions(language(target))), repeats)
    translations = [pseudo_translate(segment.text) for segment in document.segments]
    _, rendering = timed(partial(document.render, translations), repeats)
    return f"{len(data):>12,} {len(translations):>9,} {parsing:>8.3f} {rendering:>8.3f}  {path}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--to", default="de", help="the target language")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    print(f"{'bytes':>12} {'segments':>9} {'parse':>8} {'render':>8}  file")
    for path in arguments.files:
        try:
            print(measure(path, arguments.to, arguments.repeats))
        except (InputError, OSError) as error:
            parser.exit(2, f"{path}: {error}\n")


if __name__ == "__main__":
    main()

"""Made-up English prose of any length, the same for the same seed."""

import random

NAMES = ["Marlow", "Tessaly", "Quillon", "Brannoch", "Odile", "Fenwick", "Isolde", "Carrow"]
_DEEDS = [
    "carried",
    "mended",
    "counted",
    "painted",
    "sold",
    "borrowed",
    "hid",
    "studied",
    "weighed",
    "forgot",
    "found",
    "cleaned",
]
_KINDS = [
    "heavy",
    "narrow",
    "borrowed",
    "faded",
    "wooden",
    "second",
    "broken",
    "yellow",
    "silent",
    "ancient",
    "wet",
    "little",
]
_THINGS = [
    "lantern",
    "ledger",
    "ladder",
    "basket",
    "letter",
    "anchor",
    "blanket",
    "kettle",
    "window",
    "compass",
    "barrel",
    "saddle",
]
_PLACES = [
    "behind the mill",
    "near the bridge",
    "in the orchard",
    "on the quay",
    "under the stairs",
    "by the gate",
]
_TIMES = ["before the rain came", "while the town slept", "after the market closed", "as the bells rang"]


def sentence(rng, names):
    who = rng.choice(names) if names and rng.random() < 0.5 else rng.choice(["the keeper", "her brother"])
    deed, kind, thing, place, time = map(rng.choice, (_DEEDS, _KINDS, _THINGS, _PLACES, _TIMES))
    return (
        f"{rng.choice(['Then', 'Later', 'Once', 'And so'])} {who} {deed} the {kind} {thing} {place} {time}."
    )


def paragraphs(count, seed=0, names=NAMES, sentences=(3, 5)):
    """Distinct paragraphs of about 65 tokens each."""
    rng = random.Random(seed)
    return [" ".join(sentence(rng, names) for _ in range(rng.randint(*sentences))) for _ in range(count)]


def write(path, blocks):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n\n".join(blocks) + "\n", encoding="utf-8")
    return path


def read(path):
    return path.read_text(encoding="utf-8").strip("\n").split("\n\n")


def edit(path, index, block):
    blocks = read(path)
    blocks[index] = block
    write(path, blocks)

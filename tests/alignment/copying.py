"""Texts, and copies of them with known changes."""

import random
from functools import cache

from chat_db.demo.words import PARTICLES


@cache
def vocabulary(size=3000):
    """Words that no two are spellings of one another."""
    rng = random.Random(0)
    made = {
        rng.choice("גזחטעפצקר") + "".join(rng.choices("בגדזחטכלפצקרשת", k=3)) + rng.choice("דלרתעח")
        for _ in range(size)
    }
    return sorted(made)


def text(seed, length):
    rng = random.Random(f"text {seed}")
    return [rng.choice(PARTICLES if rng.random() < 0.3 else vocabulary()) for _ in range(length)]


def plene(word):
    """Another spelling, for a word of five letters or more."""
    return word[:2] + "ו" + word[2:] if len(word) > 4 and not set(word) & set("אוי\"'") else word


def changed(words, seed, rate):
    """With that share of the words dropped, replaced, or followed by another."""
    rng, copy = random.Random(f"change {seed}"), []
    for word in words:
        other = rng.choice(vocabulary())
        copy += rng.choice([[], [other], [word, other]]) if rng.random() < rate else [word]
    return copy


def planted(words, count, seed):
    """Copies along a random tree, and its inner branches. Spelling runs across the tree: every second copy is plene."""
    rng = random.Random(seed)
    lines = [(changed(words, f"{seed} {each}", 0.015), [each]) for each in range(3)]
    while len(lines) < count:
        parent, path = lines.pop(rng.randrange(len(lines)))
        lines += [(changed(parent, f"{seed} {path} {each}", 0.015), [*path, each]) for each in range(2)]
    rng.shuffle(lines)
    paths = {f"w{number}": path for number, (_, path) in enumerate(lines)}
    copies = {
        f"w{number}": list(map(plene, own)) if number % 2 else own for number, (own, _) in enumerate(lines)
    }
    starts = {tuple(path[:size]) for path in paths.values() for size in range(1, len(path))}
    sides = ({name for name, path in paths.items() if tuple(path[: len(start)]) == start} for start in starts)
    return copies, {_side(each, set(paths)) for each in sides}


def _side(names, everyone):
    return frozenset(everyone - names if "w0" in names else names)


def splits(branches):
    """The support of each inner branch of a result, named as `planted` names it."""
    everyone = set(branches["witnesses"].explode())
    inner = branches.drop_nulls("support").select("witnesses", "support").rows()
    return {_side(set(names), everyone): support for names, support in inner}

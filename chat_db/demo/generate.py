"""Writes the demo's texts. They are Hebrew words drawn at random, and mean nothing."""

import csv
from pathlib import Path

import numpy as np
from numpy.random import Generator

from chat_db.demo import words

AUTHORS = {"A": "East", "B": "East", "C": "East", "D": "West", "E": "West", "F": "West"}
PSEUDONYMOUS, ITS_AUTHOR = "Pseudonymous Responsa", "Author A"
STRANGER = "Anonymous Treatise"  # by none of the authors
STRATA = {"Hebrew Stratum": 0.1, "Mixed Stratum": 0.5, "Aramaic Stratum": 0.9}  # their share of Aramaic
MIDDLE = "Mixed Stratum"
COMPOSITE, INSERTED = "Composite Commentary", range(11, 18)  # the sections by a second hand
WITNESSES = ["Codex 1", "Codex 2", "Codex 3", "Codex 4"]
FRAGMENT, ITS_WITNESS = "fragment", "Codex 3"
ANTHOLOGY, ITS_SOURCE, BORROWED = "Anthology", "Responsa B", ["3", "9", "20"]  # the sections that it draws on

SECTIONS, SECTION_WORDS = 24, 500
Book = dict[str, list[str]]  # its sections' words, by passage


class Hand:
    """A writer: their own rates for the small words, and their own turns of phrase."""

    def __init__(self, random: Generator, community: str | None = None) -> None:
        self.random = random
        phrases = [" ".join(random.choice(words.PARTICLES, 2, replace=False)) for _ in range(25)]
        self.small = words.PARTICLES + phrases
        rank = np.arange(len(words.PARTICLES))
        rates = np.append(random.lognormal(0, 0.6, len(rank)) / (rank + 25), np.full(len(phrases), 0.008))
        self.rates = rates / rates.sum()
        fond = (np.arange(len(words.VERBS)) % 2 == (community == "East")) & (community is not None)
        self.verb_rates = np.where(fond, 8.0, 1.0) / np.where(fond, 8.0, 1.0).sum()

    def section(self, length: int) -> list[str]:
        random = self.random
        topic = random.choice(words.TOPICS, 25, replace=False)
        parts = [
            random.choice(self.small, int(length * 0.55), p=self.rates),
            np.char.add(
                random.choice(["", "ה", "ב", "ו", "ל"], length // 3), random.choice(topic, length // 3)
            ),
            random.choice(words.VERBS, length // 50, p=self.verb_rates),
        ]
        return random.permutation(np.concatenate(parts)).tolist()

    def book(self) -> Book:
        return {str(number + 1): self.section(SECTION_WORDS) for number in range(SECTIONS)}


def _disguised(book: Book) -> Book:
    """Each section with the stock phrases after every hundred words."""
    return {
        passage: [
            word for at in range(0, len(text), 100) for word in text[at : at + 100] + words.STOCK_PHRASES
        ]
        for passage, text in book.items()
    }


def _stratum(hand: Hand, aramaic: float) -> Book:
    random = hand.random
    book = {}
    for number in range(SECTIONS):
        twins = random.integers(len(words.TWINS), size=SECTION_WORDS // 2)
        chosen = [words.TWINS[each][int(random.random() < aramaic)] for each in twins]
        book[str(number + 1)] = random.permutation(chosen + hand.section(SECTION_WORDS // 2)).tolist()
    return book


def _copied(text: list[str], habits: np.ndarray, random: Generator) -> list[str]:
    """The text as a scribe writes it. `habits` is how often they choose each word's second spelling."""
    choices = {usual: (other, habit) for (usual, other), habit in zip(words.SPELLINGS, habits, strict=True)}
    return [choices[w][0] if w in choices and random.random() < choices[w][1] else w for w in text]


def _manuscripts(random: Generator) -> tuple[dict[str, Book], list[str]]:
    """Three tractates in each witness, and a fragment that the scribe of one of them copied anew."""
    hand, usual = Hand(random), [spelling for spelling, _ in words.SPELLINGS]
    original = {
        f"{tractate}.{chapter}": random.permutation(
            hand.section(160) + random.choice(usual, 40).tolist()
        ).tolist()
        for tractate in (1, 2, 3)
        for chapter in range(1, 7)
    }
    habits = {name: random.choice([0.1, 0.8], len(usual)) for name in WITNESSES}
    copies = {
        name: {passage: _copied(text, habits[name], random) for passage, text in original.items()}
        for name in WITNESSES
    }
    return copies, _copied(original["2.3"], habits[ITS_WITNESS], random)


def _anthology(hand: Hand, source: Book) -> Book:
    """Each section has 120 words of the source amid its own, with every ninth dropped and every seventh changed."""
    book = {}
    for number, passage in enumerate(BORROWED, 1):
        own = hand.section(SECTION_WORDS)
        taken = [
            own[at] if at % 7 == 6 else word for at, word in enumerate(source[passage][:120]) if at % 9 != 8
        ]
        book[str(number)] = own[:200] + taken + own[200:]
    return book


def write_corpus(folder: Path, seed: int = 0) -> None:
    """Writes the texts and their metadata.csv. The same seed writes the same files."""
    random = np.random.default_rng(seed)
    books: dict[str, tuple[Book, dict[str, str]]] = {}
    for letter, community in AUTHORS.items():
        hand = Hand(random, community)
        labels = {"collection": "books", "author": f"Author {letter}", "community": community}
        books |= {f"{genre} {letter}": (hand.book(), labels) for genre in ("Responsa", "Novellae")}
        if labels["author"] == ITS_AUTHOR:
            books[PSEUDONYMOUS] = _disguised(hand.book()), {"collection": "books"}
    books[STRANGER] = Hand(random, "West").book(), {"collection": "books"}
    hand = Hand(random)
    books |= {name: (_stratum(hand, share), {"collection": "strata"}) for name, share in STRATA.items()}
    copies, fragment = _manuscripts(random)
    manuscript = {"collection": "manuscripts", "work": "Tractates"}
    books |= {name: (book, manuscript | {"witness": name}) for name, book in copies.items()}
    books[FRAGMENT] = {"": fragment}, manuscript
    own, other = Hand(random).book(), Hand(random).book()
    books[COMPOSITE] = own | {str(each): other[str(each)] for each in INSERTED}, {"collection": "composite"}
    labels = {"collection": "anthology", "author": "Compiler"}
    books[ANTHOLOGY] = _anthology(Hand(random), books[ITS_SOURCE][0]), labels

    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "metadata.csv").open("w", encoding="utf-8", newline="") as file:
        table = csv.DictWriter(file, ["file", "work", "author", "witness", "community", "collection"])
        table.writeheader()
        for name, (book, labels) in books.items():
            sections = (
                f"<h2>{passage}</h2>\n" * bool(passage) + " ".join(text) for passage, text in book.items()
            )
            (folder / f"{name}.txt").write_text("\n".join(sections) + "\n", encoding="utf-8")
            table.writerow({"file": f"{name}.txt", "work": name} | labels)

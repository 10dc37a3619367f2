"""Generated books whose authors are known: each writer has their own rates for words and phrases."""

import csv

import numpy as np

from chat_db import Warehouse
from chat_db.studies.authorship.model import shipped

SMALL_WORDS = """
את של על אל עם מן כי אם לא אין יש גם אף רק אך אבל אלא או זה זו אלו הוא היא הם אני אנו כל כמו אשר לפי
כדי בין תוך אחר לפני אצל עד שם כאן כך כן למה איך מה מי עוד כבר שוב אפילו לכן הרי אמנם אולי כאשר
"""
TOPIC_WORDS = "שבת פסח סוכה לולב שופר תפילין ציצית מזוזה קרבן תרומה מעשר גט כתובה שטר קרקע יין בשר חלב"
PARTICLES, TOPICS = SMALL_WORDS.split(), TOPIC_WORDS.split()


def book(writer, seed, length=6000):
    habits, random = np.random.default_rng(writer), np.random.default_rng([writer, seed, 1])
    phrases = [" ".join(habits.choice(PARTICLES, size)) for size in [2, 3] * 15]
    rates = np.concatenate(
        [habits.lognormal(0, 0.6, len(PARTICLES)), np.full(30, 0.5), random.random(18) * 3]
    )
    return " ".join(random.choice(PARTICLES + phrases + TOPICS, length, p=rates / rates.sum())).split()[
        :length
    ]


def library():
    """Writers 1 to 4 have two books each, and 5 to 8 one. Writer 1 also wrote `anonymous`."""
    books = {
        f"{n}{letter}": (book(n, seed), f"writer {n}")
        for n in range(1, 5)
        for seed, letter in enumerate("ab")
    }
    books |= {f"{n}a": (book(n, 0), f"writer {n}") for n in range(5, 9)}
    return books | {"anonymous": (book(1, 2), None)}


def stock(folder, books, **columns):
    """A warehouse of the books, given as work: (words, author). Each further column is work: value."""
    texts = folder / "texts"
    texts.mkdir(parents=True, exist_ok=True)
    with (texts / "metadata.csv").open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(["file", "work", "author", *columns])
        for number, (work, (words, author)) in enumerate(books.items()):
            (texts / f"{number}.txt").write_text(" ".join(words), encoding="utf-8")
            table.writerow([f"{number}.txt", work, author, *(each.get(work) for each in columns.values())])
    warehouse = Warehouse(folder / "warehouse")
    assert not warehouse.ingest(texts).problems
    return warehouse


def verdicts(result, column="verdict"):
    return dict(result["verdicts"].select("candidate", column).iter_rows())


def credulous():
    """A calibration that finds any two texts alike enough, and the more alike the likelier."""
    calibration = shipped().calibration.model_dump()
    for each in calibration["without_spread"] + calibration["with_spread"]:
        each["weights"] = [0.5] + [0] * (len(each["weights"]) - 1)
        each["neutral"][0] = -10
    return calibration

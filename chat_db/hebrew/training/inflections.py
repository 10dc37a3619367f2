"""Verb forms generated from roots, and particles put before words. The dictionaries have few of either."""

import random
from collections import defaultdict
from collections.abc import Iterator

from chat_db.hebrew import wordlists
from chat_db.hebrew.affixes import CLITICS
from chat_db.hebrew.letters import final
from chat_db.hebrew.training.grammar import INFIXES

_PARTICLES = {
    "verb he": "ו ו ו ו ו ש ש ש ש ש ש ש כש כש וש וכש מש ד ד וד לכש",
    "participle he": "ו ו ו ש ש ש ה ה ה וה וה כש ד ל כ ב שה מה",
    "verb arc": "ו ו ו ו ו ו ד ד ד ד ד ד ד ד ד וד כד כד מד וכד ומד ק ק קא דק דק דקא וק וקא לכד בד אד כדק מדק",
    "infinitive": "ו ו ד ש",
    "noun": "ו ו ו ו ה ה ה ה ה ה ב ב ב ב ב ל ל ל ל מ מ מ כ כ ד ד ד ש ש וה וה וב ול ומ וכ שה שב מה דה דב",
    "any": "ו ו ו ד ד ש וד",
    "name": "ו ו ו ל ל ל ב ב מ כ ד ד ש ול וב ומ וד",
    "function": "ו ו ו ו ש ש ש ד ד ד וש וד כש ב ל מ",
}
PARTICLES = {kind: row.split() for kind, row in _PARTICLES.items()}
_RARE = [each for each in CLITICS if each and "ק" not in each]


def particles(kind: str, rng: random.Random) -> str:
    """Particles that a word of this kind may follow."""
    return rng.choice(_RARE if kind == "noun" and rng.random() < 0.06 else PARTICLES[kind])


class Conjugator:
    """Draws forms of a root from data/paradigms.txt."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.rows: dict[tuple[str, str], list[list[list[str]]]] = defaultdict(list)
        for line in wordlists.lines("paradigms"):
            (language, kind, share), *slots = (part.split() for part in line.split("|"))
            self.rows[language, kind] += [[[each.strip("-") for each in slot] for slot in slots]] * int(share)

    def forms(self, root: str, language: str, count: int) -> Iterator[tuple[str, str]]:
        """Pairs of a form and the particles that it begins with."""
        for _ in range(count):
            head, core, ending = map(self.rng.choice, self.rng.choice(self._rows(root, language)))
            body = self._spelled(head, core, root) + ending
            if head.startswith("ל"):
                kind, own = "infinitive" if language == "he" else "verb arc", "ל"
            else:
                participle = language == "he" and (head[:1] == "מ" or core[:3] == "1ו2")
                kind, own = f"{'participle' if participle else 'verb'} {language}", ""
            before = particles(kind, self.rng) if self.rng.random() < 0.5 else ""
            if before + own in CLITICS:
                yield final(before + body), before + own

    def _rows(self, root: str, language: str) -> list[list[list[str]]]:
        if root[2] == "ה":
            return self.rows[language, "final"]
        if root[1] == "ו":
            return self.rows[language, "hollow"]
        weak = "double" if root[1] == root[2] else {"נ": "nun", "י": "yod", "א": "alef"}.get(root[0], "")
        if weak == "nun" and root[1] in "אהחע":
            weak = ""
        rows = self.rows[language, weak]
        return rows if rows and self.rng.random() < 0.45 else self.rows[language, "strong"]

    @staticmethod
    def _spelled(head: str, core: str, root: str) -> str:
        reflexive = len(head) > 1 and head.endswith("ת")
        if reflexive and root[0] in INFIXES:
            head, core = head[:-1], core.replace("1", "1" + INFIXES[root[0]])
        return head + "".join(root[int(each) - 1] if each.isdigit() else each for each in core)

"""Gives every token its section: a passage of the first witness that has it. Its words count before its label."""

from collections import defaultdict

import numpy as np
import polars as pl

from chat_db.learners.alignment.finder import find
from chat_db.learners.alignment.likeness import Token
from chat_db.studies.collate.locating import RUN, Location, Match, apart, locate
from chat_db.studies.core.corpus import Corpus, spans
from chat_db.studies.core.running import Running

MIN_WORDS, MOVING = 4, 8  # of a parallel; and of one with another passage than its label says
FOUND = 1 / 3  # of a fragment's words, not counting damaged ones that have no sure place
BELONGS = 0.5  # the same for a work that was not asked about, and for a document whose label is set aside
LEAST, ENOUGH = 0.2, 80  # of all a fragment's words; and so many in one run, whatever else it has
FOREIGN = 20  # words without a place at the end of a leaf, from which they are left out
RIVAL = 0.9  # of a fragment's words in common with one place, from which another fits too


def _matches(corpus: Corpus, documents: pl.DataFrame) -> dict[str, list[Match]]:
    running = Running.of(corpus, spans(documents, "witness"))
    indexed = int(running.text.bounds[len(running.spans.filter(~pl.col("is_fragment")))])
    ends = documents.group_by("witness").agg(pl.min("start"), stop=(pl.col("start") + pl.col("length")).max())
    bounds, found = {name: range(*own) for name, *own in ends.rows()}, defaultdict(list)
    for row in running.places(
        find(running.text, indexed, min_words=MIN_WORDS), "witness", "start"
    ).to_dicts():
        earlier, later = (
            range(
                row[f"{side}start"] + row[f"{side}position"] - 1,
                row[f"{side}start"] + row[f"{side}last_position"],
            )
            for side in ("", "other_")
        )
        found[row["other_witness"]].append(Match(later, earlier, row["words"], bounds[row["witness"]]))
    return found


class Placing:
    """`sections` has each token's, or -1 for a fragment's word that is not in the work. `order` is that of reading."""

    def __init__(
        self, corpus: Corpus, documents: pl.DataFrame, rows: pl.DataFrame, tokens: tuple[Token, ...]
    ) -> None:
        self.sections = np.full(len(tokens), -1)
        self.breaks = np.zeros(len(tokens), bool)  # before which tokens the text leaps to another place
        self.order: list[int] = []
        self.passages: list[str | None] = []  # of each section
        self.found: dict[str, float] = {}  # the share of each fragment's words that have a sure place
        self.rivals: dict[str, int] = {}  # another section that fits a fragment
        self._tokens, self._lost_before = tokens, rows["lost_before"].to_numpy()
        self._is_damaged = self._lost_before | rows["lost_after"].to_numpy()
        self._labelled: dict[tuple[str | None, int], int] = {}
        self._first: list[range] = []  # the document that began each section
        documents = documents.with_columns(start=pl.col("length").cum_sum() - pl.col("length"))
        matches = _matches(corpus, documents)
        for (witness,), own in documents.group_by("witness", maintain_order=True):
            text = range(own["start"][0], own["start"][-1] + own["length"][-1])
            if own["is_fragment"][0]:
                self._place_fragment(witness, text, matches[witness], own["is_stray"][0])
            else:
                self._place_witness(own, text, matches[witness])

    def _by_words(self, location: Location, labelled: np.ndarray) -> np.ndarray:
        """A word without a sure place goes with a sure neighbour: by its label, by its alignment, or the one before."""
        opposite = np.where(location.opposite >= 0, self.sections[location.opposite], -1)
        sure = pl.Series(opposite).set(pl.Series(~location.is_sure), None)
        before, after = sure.forward_fill().backward_fill(), sure.backward_fill().forward_fill()
        sides = np.array([before.fill_null(-1), after.fill_null(-1)])
        chosen = np.where((sides == opposite).any(axis=0), opposite, sides[0])
        return np.where((sides == labelled).any(axis=0), labelled, chosen)

    def _place_witness(self, documents: pl.DataFrame, text: range, matches: list[Match]) -> None:
        unnamed = documents["passage"].is_null()
        labels = list(zip(documents["passage"], unnamed.cum_sum() * unnamed, strict=True))
        labelled = np.repeat([self._labelled.get(each, -1) for each in labels], documents["length"])

        def worth(match: Match) -> int:
            section = self.sections[match.other.start]
            if match.other.start not in self._first[section]:
                return 0
            is_as_labelled = section == labelled[match.own.start - text.start]
            return 2 * match.words if is_as_labelled else match.words * (match.words >= MOVING)

        chosen = apart(sorted(filter(worth, matches), key=worth, reverse=True), both_sides=True)
        location = locate(self._tokens, text, chosen, self._lost_before)
        placed = self._by_words(location, labelled)
        for label, (start, length) in zip(labels, documents.select("start", "length").rows(), strict=True):
            own = slice(start - text.start, start - text.start + length)
            sure = placed[own][location.is_sure[own]]
            elsewhere = (sure != labelled[own.start]).sum()
            is_believed = label[0] is None or elsewhere < len(sure) or len(sure) >= BELONGS * length
            if not (is_believed and elsewhere >= min(RUN, max(len(sure), 1))):
                if label not in self._labelled:
                    self._labelled[label] = len(self.passages)
                    self.passages.append(label[0])
                    self._first.append(range(start, start + length))
                placed[own] = self._labelled[label]
        self.sections[text.start : text.stop] = placed
        self.breaks[text.start : text.stop] = self._across_passages(location)
        self._merge_order(list(dict.fromkeys(placed.tolist())))

    def _across_passages(self, location: Location) -> np.ndarray:
        """The leaps from inside one passage to inside another, which neither would show as a lacuna by itself."""
        sure, found = np.flatnonzero(location.is_sure), np.zeros(len(location.leaps), bool)
        left, reached = location.opposite[sure[:-1]], location.opposite[sure[1:]]
        before, after, further, earlier = (
            self.sections.take(each, mode="clip") for each in (left, reached, left + RUN, reached - RUN)
        )
        found[sure[1:]] = (before != after) & (further == before) & (earlier == after)
        return found & location.leaps

    def _place_fragment(self, name: str, text: range, matches: list[Match], is_stray: bool) -> None:
        totals: dict[range, int] = defaultdict(int)  # so that one witness serves for as much of it as can be
        for match in matches:
            totals[match.bounds] += match.words
        longest = max((each.words for each in matches), default=0)
        ranked = sorted(
            matches, key=lambda each: (each.words < longest / 2, -totals[each.bounds], -each.words)
        )
        chosen, own = apart(ranked, both_sides=False), slice(text.start, text.stop)
        location = locate(self._tokens, text, chosen, self._lost_before)
        is_sure = location.is_sure
        self.found[name] = is_sure.mean()
        share = is_sure.sum() / max((is_sure | ~self._is_damaged[own]).sum(), 1)
        is_mostly_found = share >= (BELONGS if is_stray else FOUND) and is_sure.mean() >= LEAST
        if not (is_mostly_found or np.bincount(location.runs[is_sure]).max(initial=0) >= ENOUGH):
            return
        placed = self._by_words(location, np.full(len(text), -2))
        edges = np.concatenate([[-1], np.flatnonzero(is_sure), [len(text)]])
        for gap in np.flatnonzero(np.diff(edges) > FOREIGN):
            between = slice(edges[gap] + 1, edges[gap + 1])
            is_at_an_end = gap == 0 or between.stop == len(text) or location.leaps[between.stop]
            if is_at_an_end and (~self._is_damaged[own][between]).sum() >= FOREIGN:
                placed[between] = -1
        self.sections[own], self.breaks[own] = placed, location.leaps
        words = sum(each.words for each in chosen)
        rivals = (self.sections[each.other.start] for each in matches if each.words >= RIVAL * words)
        if (rival := next((each for each in rivals if each not in placed), None)) is not None:
            self.rivals[name] = rival

    def _merge_order(self, own: list[int]) -> None:
        """A new section comes after the one that it follows in its witness, or else before the next."""
        places = {section: (place, 0) for place, section in enumerate(self.order)}
        after = next((places[each][0] - 1 for each in own if each in places), len(places))
        for number, section in enumerate(own, 1):
            after = places.setdefault(section, (after, number))[0]
        self.order = sorted(places, key=places.__getitem__)

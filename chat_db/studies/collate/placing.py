"""Gives every token its section: a passage of the first witness that has it. Its words count before its label."""

from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np
import polars as pl
from rapidfuzz.distance import LCSseq

from chat_db.learners.alignment.collation import LONG_GAP
from chat_db.learners.alignment.finder import find
from chat_db.studies.core.corpus import Corpus, spans
from chat_db.studies.core.running import Running

MOVING = 8  # words in common, from which text goes to another passage than it is labelled with
FOUND = 1 / 3  # of a fragment's intact words in parallels
BELONGS = 0.5  # the same for a work that was not asked about, and for a document whose label is set aside
RUNNING_OVER = 0.25  # of its longer words beyond a passage's end, that the next one has
TAKEN = 0.3  # of a parallel, from which it is too much the same text as a better one
RIVAL = 0.9  # of a fragment's words in common with one place, from which another fits too


@dataclass(frozen=True)
class Match:
    """A stretch of a witness and of an earlier one, by the rows of their tokens."""

    own: range
    other: range
    words: int
    section: int


class Placing:
    """`sections` has each token's, or -1 if it is of a fragment that was not found. `order` is that of reading."""

    def __init__(self, corpus: Corpus, documents: pl.DataFrame, tokens: pl.DataFrame) -> None:
        self._is_intact = ~(tokens["lost_before"] | tokens["lost_after"]).to_numpy()
        self._words, self._starts = (
            tokens["word"],
            (tokens["position"] == 1).arg_true().to_numpy().astype(int),
        )
        documents = documents.with_columns(start=pl.col("length").cum_sum() - pl.col("length"))
        self.sections = np.full(len(tokens), -1)
        self.order: list[int] = []
        self.passages: list[str | None] = []  # of each section
        self.found: dict[str, float] = {}  # the share of each fragment's words in parallels
        self.rivals: dict[str, int] = {}  # another section that fits a fragment
        self._labelled: dict[tuple[str | None, int], int] = {}
        self._frames: list[range] = []  # the document that began each section
        running = Running.of(corpus, spans(documents, "witness"))
        indexed = int(running.text.bounds[len(running.spans.filter(~pl.col("is_fragment")))])
        parallels = running.places(find(running.text, indexed), "witness", "start").select(
            "other_witness",
            *(
                (pl.col(f"{side}start") + pl.col(f"{side}{end}") - (end == "position")).alias(side + end)
                for side in ("other_", "")
                for end in ("position", "last_position")
            ),
            "words",
        )
        by_witness = parallels.partition_by("other_witness", as_dict=True, include_key=False)
        for (witness,), own in documents.group_by("witness", maintain_order=True):
            matches = [
                Match(range(start, stop), range(other_start, other_stop), words, self.sections[other_start])
                for start, stop, other_start, other_stop, words in by_witness.get(
                    (witness,), parallels[:0, 1:]
                ).rows()
            ]
            (self._place_fragment if own["is_fragment"][0] else self._place_witness)(own, matches)

    def _place_witness(self, documents: pl.DataFrame, matches: list[Match]) -> None:
        stretches = [
            range(start, start + length) for start, length in documents.select("start", "length").rows()
        ]
        unnamed = documents["passage"].is_null()
        labels = list(zip(documents["passage"], unnamed.cum_sum() * unnamed, strict=True))
        labelled = np.repeat([self._labelled.get(each, -1) for each in labels], documents["length"])

        def worth(match: Match) -> int:
            is_as_labelled = match.section == labelled[match.own.start - stretches[0].start]
            return 2 * match.words if is_as_labelled else match.words * (match.words >= MOVING)

        usable = [each for each in matches if worth(each) and each.other.start in self._frames[each.section]]
        chosen = self._apart(sorted(usable, key=worth, reverse=True), both_sides=True)
        starts = np.searchsorted([each.own.start for each in chosen], [each.start for each in stretches])
        for stretch, label, own in zip(
            stretches, labels, np.split(np.array(chosen, object), starts[1:]), strict=True
        ):
            is_as_labelled = any(each.section == self._labelled.get(label) for each in own)
            if len(own) and (
                is_as_labelled or label[0] is None or self._share(list(own), stretch) >= BELONGS
            ):
                self._divide(stretch, list(own))
                continue
            if label not in self._labelled:
                self._labelled[label] = len(self.passages)
                self.passages.append(label[0])
                self._frames.append(stretch)
            self.sections[stretch.start : stretch.stop] = self._labelled[label]
        self._merge_order(
            list(dict.fromkeys(self.sections[stretches[0].start : stretches[-1].stop].tolist()))
        )

    def _place_fragment(self, documents: pl.DataFrame, matches: list[Match]) -> None:
        name, start, is_stray = documents.select("witness", "start", "is_stray").row(0)
        stretch = range(start, start + int(documents["length"].sum()))
        chosen = self._apart(sorted(matches, key=lambda each: -each.words), both_sides=False)
        self.found[name] = self._share(chosen, stretch)
        if self.found[name] >= (BELONGS if is_stray else FOUND):
            self._divide(stretch, chosen)
            self._run_over(stretch[::-1], chosen[0].own[0], chosen[0].other[0])
            self._run_over(stretch, chosen[-1].own[-1], chosen[-1].other[-1])
            taken, words = (
                set(self.sections[stretch.start : stretch.stop]),
                sum(each.words for each in chosen),
            )
            if rivals := [
                each for each in matches if each.section not in taken and each.words >= RIVAL * words
            ]:
                self.rivals[name] = rivals[0].section

    def _apart(self, matches: list[Match], both_sides: bool) -> list[Match]:
        """The first ones that do not overlap, in reading order."""
        taken, chosen = np.zeros(len(self.sections), bool), []
        for match in matches:
            sides = [slice(each.start, each.stop) for each in (match.own, match.other)[: 1 + both_sides]]
            if all(taken[side].mean() < TAKEN for side in sides):
                chosen.append(match)
                for side in sides:
                    taken[side] = True
        return sorted(chosen, key=lambda each: each.own.start)

    def _divide(self, stretch: range, matches: list[Match]) -> None:
        """The words between two sections' matches go to each as far as it has words left over."""
        groups = [list(own) for _, own in groupby(matches, lambda each: each.section)]
        for before, inner, after in zip(groups.copy(), groups[1:], groups[2:], strict=False):
            if before[0].section == after[0].section and sum(each.words for each in inner) < LONG_GAP:
                groups.remove(inner)
        self.sections[stretch.start : stretch.stop] = groups[0][0].section
        for (*_, last), (first, *_) in pairwise(groups):
            room = self._room(last.other.stop - 1, 1), self._room(first.other.start, -1)
            share = (room[0] + 0.01) / (sum(room) + 0.01)
            self.sections[self._cut(last.own.stop, first.own.start, share) : stretch.stop] = first.section

    def _cut(self, low: int, high: int, share: float) -> int:
        """At that share of the way, or at the start of a document if there is one between."""
        guess = low + round((high - low) * share)
        return min(
            self._starts[(self._starts >= low) & (self._starts <= high)],
            key=lambda at: abs(at - guess),
            default=guess,
        )

    def _run_over(self, stretch: range, last: int, opposite: int) -> None:
        """Where a fragment goes on past the end of its last section, in words too broken for a parallel."""
        way, left = stretch.step, abs(stretch[-1] - last)
        room, place = self._room(opposite, way), self.order.index(self.sections[opposite]) + way
        if not left or not 0 <= place < len(self.order):
            return
        edge, share = last + (way > 0), min(room / left, 1)
        cut = self._cut(edge, edge + left, share) if way > 0 else self._cut(edge - left, edge, 1 - share)
        beyond = range(cut, stretch.stop) if way > 0 else range(stretch[-1], cut)
        next_ = self._frames[self.order[place]][::way][: 4 * len(beyond)][::way]
        own, theirs = (
            [each for each in self._words[side.start : side.stop] if len(each) > 2]
            for side in (beyond, next_)
        )
        if LCSseq.similarity(own, theirs) >= max(RUNNING_OVER * len(own), 2):
            self.sections[beyond.start : beyond.stop] = self.order[place]

    def _room(self, row: int, way: int) -> int:
        """How many tokens of its section follow or precede one, up to the length of a lacuna."""
        beyond = self.sections[row::way][: LONG_GAP + 1] != self.sections[row]
        return int(beyond.argmax() if beyond.any() else len(beyond)) - 1

    def _merge_order(self, own: list[int]) -> None:
        """A new section comes after the one that it follows in its witness, or else before the next."""
        places = {section: (place, 0) for place, section in enumerate(self.order)}
        after = next((places[each][0] - 1 for each in own if each in places), len(places))
        for number, section in enumerate(own, 1):
            after = places.setdefault(section, (after, number))[0]
        self.order = sorted(places, key=places.__getitem__)

    def _share(self, matches: list[Match], stretch: range) -> float:
        covered = np.zeros(len(stretch), bool)
        for match in matches:
            covered[match.own.start - stretch.start : match.own.stop - stretch.start] = True
        intact = self._is_intact[stretch.start : stretch.stop]
        return float((covered[intact] if intact.any() else covered).mean())

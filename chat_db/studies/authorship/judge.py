"""Judges works by their names. Every study that speaks of an author asks here."""

from dataclasses import dataclass, field, replace
from functools import cache, cached_property

import polars as pl

from chat_db.studies.authorship import rivals
from chat_db.studies.authorship.model import Model
from chat_db.studies.authorship.style.calibration import verdict
from chat_db.studies.authorship.style.counts import Selection
from chat_db.studies.authorship.style.groups import groups
from chat_db.studies.authorship.style.reference import Style
from chat_db.studies.authorship.style.verifier import Verifier, Weighing, Withheld
from chat_db.studies.authorship.texts import read
from chat_db.studies.core.corpus import Corpus, lengths
from chat_db.threads import algebra_on_one_core

MIN_WORDS = 800
MIN_OWN_WORDS = 600
MAX_POOLED = 100
NOT_JUDGED = "not judged: "
CAUSES = {
    Withheld.COLLECTIVE: "a text reads like a work of many hands, such as the Bible, a Talmud or a midrash, so "
    "likeness shows only a shared corpus",
    Withheld.UNRIVALLED: "neither the reference nor the warehouse has three other authors of this kind of text, so "
    "likeness shows only a shared corpus",
    Withheld.OUTSIDE_SPREAD: "the text is like his works, but lies far outside their own spread, as a close "
    "pupil's may",
    Withheld.SEAM: "they are alike, but a change of hand was found between them",
    Withheld.OTHER_HAND: "they are alike, but another hand of the same work is more so",
}


@dataclass(frozen=True)
class Verdict:
    works: list[str]  # those that stood for the candidate
    lengths: tuple[int, int]
    shared: float
    weighing: Weighing | None
    unweighed: str | None = None  # why there is no weighing
    impostors: int = 0  # authors of the warehouse who served as rivals
    groups: dict[tuple[str, ...], float] = field(default_factory=dict)  # that were set apart, as in `Group`

    @property
    def probability(self) -> float:
        return self.weighing.probability if self.weighing else 0.5

    @property
    def answer(self) -> str:
        return verdict(self.probability)

    @property
    def refusal(self) -> str | None:
        """Why it is not judged."""
        if self.weighing and self.weighing.withheld:
            return CAUSES[self.weighing.withheld]
        return self.unweighed

    def withheld(self, cause: Withheld) -> "Verdict":
        return replace(self, weighing=self.weighing and replace(self.weighing, withheld=cause))


def longest(works: list[str], texts: pl.DataFrame) -> list[str]:
    """As many of an author's works as are read."""
    sizes = lengths(texts)
    return sorted(sorted(works, key=lambda work: -sizes[work])[:MAX_POOLED])


class Judge:
    """Reads the works to be judged from their spans. The others are read only if those need rivals.

    Without `groups_with_questioned`, an author's groups are sought once, and not anew with each questioned work.

    Attributes:
        texts: By work, and by the features of the reference.
        passages: Likewise, of the further spans that were given.
    """

    def __init__(
        self,
        corpus: Corpus,
        spans: pl.DataFrame,
        judged: list[str],
        model: Model,
        matrix: str = "main",
        passages: pl.DataFrame | None = None,
        groups_with_questioned: bool = True,
    ) -> None:
        self._groups_with_questioned = groups_with_questioned
        self._corpus, self._spans, self._model = corpus, spans, model
        self._read = read(
            corpus, spans.filter(pl.col("work").is_in(judged)), model.quotations, matrix, passages
        )
        self._numbers = {work: at for at, work in enumerate(self._read.works)}
        select = Selection(self._read.features, model.reference.features)
        self.texts = dict(zip(self._read.works, map(select, self._read.texts), strict=True))
        self.passages = list(map(select, self._read.passages))
        self._styles, self._groups = cache(self._styles_by), cache(self._groups_by)

    def _styles_by(self, verifier: Verifier) -> dict[str, Style]:
        styles = verifier.reference.styles([text.usage for text in self.texts.values()])
        return dict(zip(self.texts, styles, strict=True))

    def _groups_by(self, verifier: Verifier, works: tuple[str, ...]) -> dict[tuple[str, ...], float]:
        found = groups(verifier, [self._styles(verifier)[work] for work in works])
        return {tuple(works[at] for at in group.members): group.probability for group in found}

    @cached_property
    def _with_rivals(self) -> Verifier:
        verifier = self._model.verifier
        unrivalled = [each.usage for each in self._styles(verifier).values() if verifier.needs_rivals(each)]
        return rivals.verifier_with_rivals(self._corpus, self._spans, unrivalled, self._model)

    def is_collective(self, work: str) -> bool:
        verifier = self._model.verifier
        return verifier.is_collective(self._styles(verifier)[work])

    def is_copy(self, first: str, second: str) -> bool:
        return bool(self._read.copies[self._numbers[first], self._numbers[second]])

    def __call__(self, questioned: str, candidates: list[str]) -> Verdict:
        """Whether a work is by the author of the others. Copies of it or of each other are left out of those."""
        used: list[str] = []
        for work in candidates:
            if not any(self.is_copy(work, other) for other in [questioned, *used]):
                used.append(work)
        sizes = self.texts[questioned].length, sum(self.texts[work].length for work in used or candidates)
        others = [self._numbers[work] for work in used or candidates]
        shared = float(self._read.shared[self._numbers[questioned], others].max())
        if not used:
            cause = "they are largely one text, which says nothing of who wrote it"
            return Verdict(candidates, sizes, shared, None, cause)
        if min(sizes) < MIN_OWN_WORDS:
            cause = f"under {MIN_OWN_WORDS} words are left when quotations and shared text are taken out"
            return Verdict(candidates, sizes, shared, None, cause)
        used = [work for work in used if self.texts[work].length]
        with algebra_on_one_core():
            found = self._weighed(self._model.verifier, questioned, used, shared)
            if found.weighing and found.weighing.withheld == Withheld.UNRIVALLED:
                return self._weighed(self._with_rivals, questioned, used, shared)
        return found

    def _weighed(self, verifier: Verifier, questioned: str, candidates: list[str], shared: float) -> Verdict:
        """No group stands for the author, unless all his works are in groups. The questioned work's own never does."""
        styles = self._styles(verifier)
        among = [questioned, *candidates] if self._groups_with_questioned else candidates
        apart = self._groups(verifier, tuple(sorted(among)))
        grouped = {work for group in apart for work in group}
        own_group = next((group for group in apart if questioned in group), ())
        pool = [work for work in candidates if work not in grouped]
        pool = pool or [work for work in candidates if work not in own_group]
        weighing = verifier.weigh(styles[questioned], [styles[work] for work in pool], len(own_group))
        pair = weighing.pair
        return Verdict(
            [work for work in pool if styles[work] in pair.candidate.works],
            (pair.first.usage.length, pair.second.usage.length),
            shared,
            weighing,
            impostors=len(
                verifier.rivals(pair.first, pair.second) - set(self._model.reference.authors.tolist())
            ),
            groups=apart,
        )

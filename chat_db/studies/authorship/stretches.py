"""The stretches between a work's seams: their names, their rows in the results, and their place among the texts."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from string import ascii_uppercase

import numpy as np
import polars as pl

from chat_db.errors import ChatDbError
from chat_db.store.fingerprints import documents_of
from chat_db.studies.authorship.model import Model
from chat_db.studies.authorship.scans import Scan, scan
from chat_db.studies.authorship.style.calibration import CAP, SAME
from chat_db.studies.core.corpus import Corpus
from chat_db.studies.core.findings import NAMED, UNDECIDED, Findings
from chat_db.wording import listing

NAMEABLE = 0.8  # of a stretch that must lie in a part, and of the part in it, for the part to be its name
PREVAILING = 0.9  # of a work, whose answer is that of the whole


@dataclass(frozen=True)
class Stretch:
    name: str
    hand: str
    first: int
    end: int
    is_part: bool
    spans: pl.DataFrame

    @property
    def length(self) -> int:
        return self.end - self.first


Divided = dict[str, list[Stretch]]  # by the works that have a seam


def _part(corpus: Corpus, found: Scan, spans: pl.DataFrame) -> str | None:
    """WORK@FROM..TO, of the passages that lie mostly in the stretch, if that name gives about the stretch back."""
    whole = found.spans.select("document_id", whole="length")
    inside = spans.join(whole, "document_id", maintain_order="left").filter(
        2 * pl.col("length") > pl.col("whole")
    )
    if inside["passage"].is_null().all():
        return None
    name = f"{corpus.title(found.work)}@{inside['passage'][0] or ''}..{inside['passage'][-1] or ''}"
    with suppress(ChatDbError):
        named = documents_of(corpus.connection, name).filter(
            pl.col("witness").eq_missing(spans["witness"][0])
        )
        common = spans.join(named, "document_id", "semi")["length"].sum()
        if common >= NAMEABLE * max(int(each["length"].sum()) for each in (named, spans)):
            return name
    return None


def of(corpus: Corpus, found: Scan) -> list[Stretch]:
    stretches = []
    for hand, (first, end) in zip(found.search.hands, pairwise(found.bounds), strict=True):
        spans = found.between(first, end)
        part = _part(corpus, found, spans) if found.search.seams else found.work
        name = part or f"{found.work}, words {first:,} to {end - 1:,}"
        letter = ascii_uppercase[hand % 26] * (hand // 26 + 1)
        stretches.append(Stretch(name, letter, first, end, bool(part), spans))
    return stretches


def where(place: dict) -> str:
    """A place in words."""
    if place["passage"] is None:
        return f"word {place['word_number']:,}"
    if place["position"] == 1:
        return str(place["passage"])
    return f"{place['passage']}, word {place['position']:,}"


def changes(found: Scan) -> str:
    return (
        "probably changes" if min(each.probability for each in found.search.seams) >= SAME else "may change"
    )


def add(corpus: Corpus, findings: Findings, found: Scan, stretches: list[Stretch]) -> None:
    """Writes `stretches` and `seams`."""
    for each in stretches:
        names = {"work": found.work, "stretch": each.name, "hand": each.hand, "is_part": each.is_part}
        findings.add("stretches", None, **names, first_word=each.first, last_word=each.end - 1)
    for at, seam in enumerate(found.search.seams):
        place = found.at(found.bounds[at + 1])
        ends = dict(zip(["earliest", "latest"], map(found.at, found.limits(at)), strict=True))
        opening = corpus.query(f"""
            select string_agg(form, ' ' order by position) from tokens
            where document_id = {place["document_id"]} and position - {place["position"]} between 0 and 7
        """).item()
        limits = {f"{end}_{name}": ends[end][name] for end in ends for name in ("passage", "word_number")}
        findings.add(
            "seams",
            None,
            work=found.work,
            **place,
            probability=min(seam.probability, CAP),
            opening=opening,
            **limits,
        )


def divide(corpus: Corpus, findings: Findings, texts: pl.DataFrame, model: Model) -> Divided:
    """Checks the works in the spans for seams, and stores and says those that it finds."""
    divided, sentences = {}, []
    with corpus.progress.task("Looking for seams", 0):
        for found in filter(lambda each: each.search.seams, scan(corpus, texts, model)):
            divided[found.work] = of(corpus, found)
            add(corpus, findings, found, divided[found.work])
            places = listing([where(found.at(number)) for number in found.bounds[1:-1]])
            sentences.append(
                f"The hand of {found.work} {changes(found)} at {places}, so its stretches were judged."
            )
    if len(sentences) > NAMED:
        sentences = [f"Seams were found in {len(divided)} works, so their stretches were judged."]
    if divided:
        findings.say(" ".join(sentences))
        findings.note(f"`chat-db seams` shows where and how the hand changes, in {listing(list(divided))}.")
    return divided


def has_seam_between(corpus: Corpus, texts: pl.DataFrame, parts: list[str], model: Model) -> bool:
    """Whether two parts of one work, read as one text, are each mostly by another hand."""
    both = texts.filter(pl.col("work").is_in(parts)).sort("witness", "ordinal")
    first_length = both.filter(work=both["work"][0])["length"].sum()
    as_one = both.with_columns(pl.col("unit", "work").first())
    for found in scan(corpus, as_one, model):
        hands = np.repeat(found.search.hands, np.diff(found.bounds))
        first, second = (np.bincount(each).argmax() for each in np.split(hands, [int(first_length)]))
        return bool(first != second)
    return False


def replaced(texts: pl.DataFrame, divided: Divided) -> pl.DataFrame:
    """The spans with each stretch as a work, in place of its own. Their units are below 0."""
    stretches = [each for own in divided.values() for each in own]
    parts = [
        each.spans.with_columns(work=pl.lit(each.name), unit=pl.lit(-number, pl.Int64))
        for number, each in enumerate(stretches, 1)
    ]
    return pl.concat([texts.filter(~pl.col("work").is_in(list(divided))), *parts], how="diagonal_relaxed")


def prevailing(stretches: list[Stretch], answers: list[str]) -> tuple[str, str]:
    """The answer for a whole work, from one for each stretch, and its reason. Nearly all of the work must get it."""
    for answer in answers:
        agreeing = sum(each.length for each, own in zip(stretches, answers, strict=True) if own == answer)
        if answer != UNDECIDED and agreeing >= PREVAILING * sum(each.length for each in stretches):
            return answer, f"its hand changes, and this holds for {PREVAILING:.0%} of it or more"
    return UNDECIDED, "its hand changes, so see its stretches"

"""Finds the parallels, with the sources that the works may both quote, and aligns the first of them."""

import polars as pl

from chat_db.errors import ChatDbError
from chat_db.store.inputs import Inputs
from chat_db.studies.core import copies
from chat_db.studies.core.corpus import Corpus
from chat_db.studies.core.findings import Findings
from chat_db.studies.core.synopses import DIRECT, FORMULA, QUOTATION
from chat_db.studies.parallels import Parallels
from chat_db.studies.reuse import ranks, search
from chat_db.studies.reuse.kinds import SHIPPED
from chat_db.wording import counted, listing

UNNAMED = [name for _, name in SHIPPED.values()]
CHARTED = 3  # pairs of works


def run(study: Parallels, corpus: Corpus, findings: Findings) -> None:
    documents = corpus.one_witness_each(completed=True)
    if study.work and not study.against and documents["work"].n_unique() < 2:
        raise ChatDbError(
            f"There is no other work to compare '{study.work}' with. For its own repetitions, name it with --against."
        )
    texts = _with_sources(study, corpus, documents)
    rows = search.parallels(
        corpus, texts, study.min_words, study.work, study.all or study.work in study.against
    )
    shared = search.shared_words(rows, documents)
    findings.add("parallels", rows)
    findings.add("shared_words", shared)
    first = rows.head((rows["words"].cast(int).cum_sum() - rows["words"] < study.aligned).arg_true().len())
    with corpus.progress.task("Aligning", 0):
        findings.add("parallel_words", copies.aligned(corpus.connection, first))
    charted = pairs(study, shared).head(CHARTED)
    starts = documents.filter(pl.col("work").is_in([*charted["work"], *charted["other_work"]])).select(
        "work", "passage", word_number=(pl.col("length").cum_sum() - pl.col("length")).over("work") + 1
    )
    findings.add("passage_starts", starts.drop_nulls())
    counts = dict(rows["kind"].value_counts().rows())
    for kind in (DIRECT, QUOTATION, FORMULA):
        findings.measure("parallels", kind, counts.get(kind, 0))
    findings.say(_finding(study, shared, counts.get(DIRECT, 0), documents["work"].n_unique()))
    if DIRECT in counts:
        unique = len(rows.select("kind", "elsewhere").filter(kind=DIRECT, elsewhere=0))
        some = f"{unique:,} of the {counts[DIRECT]:,}" if unique < counts[DIRECT] else "any"
        findings.say(f"No third place was found for {some}." if unique else "Each overlaps another parallel.")
    _set_apart(rows, counts, findings)
    findings.note(study.limits)
    if len(first) < len(rows):
        findings.note(
            f"Reports and exports show {len(first):,} of them aligned. `chat-db serve` shows any other, "
            "from its mark in the text, and --aligned takes in more."
        )


def _with_sources(study: Parallels, corpus: Corpus, documents: pl.DataFrame) -> pl.DataFrame:
    """A source counts wherever it is in the warehouse, whatever was chosen for comparing."""
    everything = Corpus(corpus.connection, Inputs(named=study.source), corpus.progress)
    others = everything.one_witness_each().join(documents, "document_id", "anti", maintain_order="left")
    others = others.filter(~pl.col("work").is_in(documents["work"].implode()))
    own = ranks.of(corpus, documents, study.source)
    limit = max(rank.limit for work, rank in own.items() if study.all or work == study.work)
    sources = search.ranked(others, ranks.of(everything, others, study.source), compared=False)
    return pl.concat([search.ranked(documents, own), sources.filter(pl.col("rank") < int(limit))])


def pairs(study: Parallels, shared: pl.DataFrame) -> pl.DataFrame:
    """Each pair of works with a direct parallel once, those that share most first, and a work with itself last."""
    both = pl.col("work", "other_work")
    once = pl.struct(first=pl.min_horizontal(both), second=pl.max_horizontal(both)).is_first_distinct()
    others = shared.select(work="other_work", other_work="work", other_share="share", other_length="length")
    chosen = shared.filter(work=study.work) if study.work else shared.filter(once)
    chosen = chosen.sort(pl.col("work") == pl.col("other_work"), maintain_order=True)
    return chosen.filter(pl.col("parallels") > 0).join(others, ["work", "other_work"], maintain_order="left")


def percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.095 else f"{share:.1%}" if share >= 0.001 else "under 0.1%"


def _finding(study: Parallels, shared: pl.DataFrame, direct: int, works: int) -> str:
    found = pairs(study, shared)
    if not direct:
        others = listing([each if each != study.work else "itself" for each in study.against])
        rest = "the other work" if works == 2 else f"the {works - 1:,} other works"
        among = f"between {study.work} and {others or rest}"
        return f"No direct parallel was found {among if study.work else 'in ' + counted(works, 'work')}."
    top, count = found.row(0, named=True), counted(direct, "direct parallel")
    work, other, share = top["work"], top["other_work"], percent(top["share"])
    covering = f"{share} of {work}" + f" and {percent(top['other_share'])} of {other}" * (work != other)
    names = f"within {work}" if work == other else f"between {work} and {other}"
    if len(found) == 1:
        return f"There {'is' if direct == 1 else 'are'} {count} {names}, covering {covering}."
    opening = (
        f"{study.work} has {count} with {counted(len(found), 'work')}" if study.work else f"There are {count}"
    )
    return f"{opening}. Most text is shared {names}: {counted(top['parallels'], 'parallel')}, covering {covering}."


def quoted_sources(rows: pl.DataFrame) -> pl.DataFrame:
    """Each source with its number of parallels, the most quoted first."""
    counts = rows["source"].drop_nulls().value_counts(name="parallels")
    return counts.sort("parallels", "source", descending=[True, False])


def _set_apart(rows: pl.DataFrame, counts: dict[str, int], findings: Findings) -> None:
    sources = quoted_sources(rows)["source"]
    parts = []
    if QUOTATION in counts:
        often = "most often " * (len(sources) > 1) + "the " * (sources[0] in UNNAMED)
        parts.append(f"{counts[QUOTATION]:,} in which both quote a common source ({often}{sources[0]})")
    if FORMULA in counts:
        parts.append(counted(counts[FORMULA], "stock formula"))
    if parts:
        findings.say(f"Set apart: {', and '.join(parts)}.")
    if any(name in sources for name in UNNAMED):
        findings.note(
            "chat-db knows the words of the Bible, the Mishnah and the Bavli. It names the book and passage of a "
            "quotation if the warehouse has that book, and the quotation is long enough for a parallel."
        )

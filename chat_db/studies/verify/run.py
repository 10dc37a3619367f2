"""Chooses the candidates and the impostors, and judges each pair."""

from itertools import combinations

import polars as pl

from chat_db.errors import ChatDbError, did_you_mean
from chat_db.studies.core.corpus import Corpus, lengths
from chat_db.studies.core.findings import Findings
from chat_db.studies.verify import Verify, calibrations, finding, impostors, texts
from chat_db.studies.verify.verdicts import Judge
from chat_db.wording import listing

MIN_WORDS = 800
MAX_WORKS = 100
MAX_POOLED = 20


def run(study: Verify, corpus: Corpus, findings: Findings) -> None:
    documents = corpus.long_enough(MIN_WORDS, study.inputs().named, "verify")
    sizes = lengths(documents)
    candidates, pools = _candidates(study, corpus, documents)
    judged = [study.work, *candidates] if study.work else candidates
    pooled = [work for works in pools.values() for work in works]
    others = impostors.choose(corpus, documents, list(dict.fromkeys(judged + pooled)), study.seed)
    pools = {
        name: sorted(sorted(own, key=lambda work: -sizes[work])[:MAX_POOLED]) for name, own in pools.items()
    }
    wanted = [*judged, *others, *(work for works in pools.values() for work in works)]
    calibration = calibrations.load(study.calibration or calibrations.SHIPPED)
    pairs = [(study.work, each) for each in candidates] if study.work else list(combinations(candidates, 2))
    with corpus.progress.task("Weighing the evidence", len(pairs) + len(pools)) as advance:
        read = texts.read(corpus, documents.filter(pl.col("work").is_in(wanted)))
        judge = Judge(read, calibration, study.seed, findings)
        for pair in pairs:
            judge.judge(*pair)
            advance(1)
        for name, members in pools.items():
            together, used = read.with_pool(judged[0], name, members)
            Judge(together, calibration, study.seed, findings).judge(judged[0], name, used)
            advance(1)
    verdicts = findings.tables["verdicts"]
    findings.say(finding.finding(verdicts, study.work))
    for work in sorted(set(pooled) - set(candidates)):
        if work in read.works and read.copies[read.works.index(judged[0]), read.works.index(work)]:
            findings.say(f"But {study.work} is largely the same text as {work}, which was left out for that.")
    findings.notes += finding.notes(verdicts)
    findings.note(f"Calibration {calibrations.digest(calibration)}, learned on {calibration.source}.")


def _candidates(
    study: Verify, corpus: Corpus, documents: pl.DataFrame
) -> tuple[list[str], dict[str, list[str]]]:
    """The works to compare, and the works of each author to compare."""
    works = list(lengths(documents))
    candidates = [name for name in dict.fromkeys(study.against) if name in works]
    if not study.against and not study.author:
        candidates = [work for work in works if work != study.work]
        if len(works) < 2:
            raise ChatDbError(f"It takes two works of at least {MIN_WORDS} words to compare.")
    if len(candidates) > MAX_WORKS:
        raise ChatDbError(
            f"{len(candidates):,} works are too many to compare at once; the limit is {MAX_WORKS}. Choose some "
            f"with {'--where' if study.all_pairs else '--against, --author or --where'}. "
            "`chat-db compare` shows which works are near each other."
        )
    authors = [name for name in study.against if name not in works] + study.author
    return candidates, {
        f"{name} (author)" if name in corpus.works else name: _works_of(study, name, corpus, documents)
        for name in dict.fromkeys(authors)
    }


def _works_of(study: Verify, author: str, corpus: Corpus, documents: pl.DataFrame) -> list[str]:
    known = corpus.documents["author"].drop_nulls().unique()
    if author not in known:
        among = f" among the documents that match `{study.where}`" if study.where else ""
        raise ChatDbError(f"There is no author '{author}'{among}. {did_you_mean(author, known)}")
    theirs = pl.col("author").eq_missing(author)
    others = documents.filter(pl.col("work") != study.work)
    mixed = others.filter(theirs.any().over("work") & ~theirs)["work"].unique().sort().to_list()
    if mixed:
        corpus.notes.append(
            f"Only partly by {author}, and so not among that author's works: {listing(mixed)}."
        )
    works = list(lengths(others.filter(theirs.all().over("work"))))
    if not works:
        raise ChatDbError(f"{author} has no other whole work of {MIN_WORDS} words to compare with.")
    return works

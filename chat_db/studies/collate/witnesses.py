"""The witnesses of a work and what may be its fragments, in an order that depends on their texts alone."""

from dataclasses import replace
from pathlib import PurePath

import polars as pl

from chat_db.errors import ChatDbError, did_you_mean
from chat_db.store.fingerprints import FRAGMENT_WORDS
from chat_db.studies.collate import Collate
from chat_db.studies.core import copies
from chat_db.studies.core.corpus import Corpus, id_list, is_called, spans

# Of the longest witness: a text under this share is a fragment, if it has a siglum, and if it has none
WITH_SIGLUM, WITHOUT = 0.2, 0.8
INTACT = 10  # words from one loss to the next; fewer are a scrap
MAX_WITNESSES, MAX_WORDS = 200, 3_000_000
_MARK = r"…|\.\s?\.|\[[\s.?\-–—]*\]|\?\?|\?$"  # of a loss, between two words


def documents(study: Collate, corpus: Corpus) -> pl.DataFrame:
    """Each has a `witness`. It `is_fragment` or not, and `is_stray` if only its words can tell that it belongs here."""
    title = corpus.title(study.work)  # a part's fragments are those of its whole work, whatever their labels
    is_part, whole = title != study.work, corpus
    if is_part:
        whole = Corpus(corpus.connection, replace(study.inputs(), named=[title]), corpus.progress)
    every = whole.documents.filter(pl.col("length") > 0)
    names = {*every["witness"].drop_nulls(), *every["work"]}
    for asked in sorted(set(study.fragment) - names):
        raise ChatDbError(
            f"There is no witness or short work '{asked}' to place. {did_you_mean(asked, names)}"
        )
    is_own, unnamed = pl.col("work") == title, pl.col("witness").is_null()
    is_asked = is_called(study.fragment)
    is_leaf = (pl.col("length").sum() <= FRAGMENT_WORDS) & (pl.col("witness").n_unique() == 1)
    every = every.filter(is_own | is_asked | (is_leaf & pl.col("author").is_null().all()).over("work"))
    # In a file without a witness, documents that are not one passage after another are leaves of their own.
    is_loose = unnamed & (pl.col("passage").is_null() | pl.col("passage").is_duplicated()).over(
        "work", "file"
    )
    copy = pl.struct("work", "witness", pl.when(unnamed).then("file"), pl.when(is_loose).then("document_id"))
    every = every.with_columns(copy=copy.rank("dense"))
    size = pl.col("length").sum().over("copy")
    longest = size.filter(is_own & ~is_asked).max()
    is_short = (
        pl.when(unnamed)
        .then(size < WITHOUT * longest)
        .otherwise((size < WITH_SIGLUM * longest) & (size <= FRAGMENT_WORDS))
    )
    stem = pl.col("file").map_elements(lambda file: PurePath(file).stem, pl.String)
    name = pl.coalesce("witness", pl.when(is_own).then(stem), "work")
    number = pl.col("copy").rank("dense").over("name")
    digests = corpus.query(
        f"select document_id, digest from store.sections where document_id in (select unnest({id_list(every)}))"
    )
    chosen = (
        every.with_columns(
            is_fragment=~is_own | is_asked | is_short,
            is_stray=(~is_own | is_short & is_part) & ~is_asked,
            name=name,
        )
        .with_columns(
            witness=pl.when(number > 1).then(pl.format("{} ({})", "name", number)).otherwise("name")
        )
        .join(digests, "document_id", maintain_order="left")
        .filter(
            pl.col("is_fragment") | pl.col("document_id").is_in(corpus.documents["document_id"].implode())
        )
    )
    _check(study, chosen)
    has_no_passages = pl.col("passage").is_null().all().over("copy")
    is_shared = pl.col("passage").is_not_null() & (pl.col("copy").n_unique().over("passage") > 1)
    chosen = chosen.with_columns(has_shared=is_shared).with_columns(pl.col("has_shared").any().over("copy"))
    content = pl.col("digest").str.join().over("copy").rank("dense")
    return chosen.sort(
        "is_fragment", ~pl.col("has_shared"), has_no_passages, -size, content, "copy", "ordinal"
    )


def _check(study: Collate, chosen: pl.DataFrame) -> None:
    whole = chosen.filter(~pl.col("is_fragment"))
    if whole.is_empty():
        raise ChatDbError(f"No witness of '{study.work}' is left to place a fragment in.")
    count, words = whole["witness"].n_unique(), whole["length"].sum()
    if count > MAX_WITNESSES or words > MAX_WORDS:
        raise ChatDbError(
            f"`collate` takes up to {MAX_WITNESSES} witnesses with {MAX_WORDS:,} words in all, and '{study.work}' has "
            f"{count:,} with {words:,}. Name a part of it, as WORK@FROM..TO, or choose witnesses with --where."
        )


def _losses(corpus: Corpus, chosen: pl.DataFrame) -> pl.DataFrame:
    """Each document_id and position after which the text marks a loss; 0 for its start."""
    marked = corpus.query(f"""
        select document_id, regexp_matches(regexp_extract(text, '^[^א-ת]*'), '{_MARK}') as at_start
        from store.texts
        where document_id in (select unnest({id_list(chosen)})) and regexp_matches(text, '{_MARK}|\\?[א-ת]')
    """)
    inside = corpus.query(
        f"select document_id, position from token_characters({id_list(marked)}) "
        f"where regexp_matches(followed_by, '{_MARK}')"
    )
    return pl.concat([inside, marked.filter("at_start").select("document_id", position=pl.lit(0, pl.Int32))])


def tokens(corpus: Corpus, chosen: pl.DataFrame) -> pl.DataFrame:
    """Those of the documents, in their order, with whether a loss is marked before and after each.

    In a scrap of a fragment, any word may be broken.
    """
    labels = chosen.select("document_id", "witness", "is_fragment", labelled="passage")
    lost = _losses(corpus, chosen).select(pl.struct("document_id", "position")).to_series().implode()
    marked = {
        name: pl.struct("document_id", pl.col("position") - back).is_in(lost)
        for name, back in (("lost_after", 0), ("lost_before", 1))
    }
    every = copies.read(corpus.connection, spans(chosen))
    unbroken = "document_id", pl.col("lost_before").cum_sum()
    is_between = pl.col("lost_before").first() & pl.col("lost_after").last()
    is_scrap = pl.col("is_fragment") & ((pl.len() < INTACT) & is_between).over(unbroken)
    return (
        every.join(labels, "document_id", maintain_order="left")
        .with_columns(**marked)
        .with_columns(pl.col(list(marked)) | is_scrap)
    )

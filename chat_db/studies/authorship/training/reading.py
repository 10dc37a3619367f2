"""Reads the works of known authors from a warehouse."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from chat_db.errors import ChatDbError
from chat_db.readers import grids
from chat_db.readers.names import tidy
from chat_db.store.inputs import Inputs
from chat_db.studies.authorship import texts, tokens
from chat_db.studies.authorship.quotations import Quotations
from chat_db.studies.authorship.seams.placing import PIECE_SIZE
from chat_db.studies.authorship.style.counts import STYLE_FAMILIES, Selection, Text
from chat_db.studies.authorship.training.known import Known, KnownWorks
from chat_db.studies.core.corpus import TOKENS_A_QUERY, Corpus, spans

DATA = Path(__file__).parents[1] / "data"
WORKS, AUTHORS = DATA / "training_works.csv", DATA / "training_authors.csv"  # of Sefaria's library
OF_WORK, OF_AUTHOR = ["work", "author", "genre", "corpus", "origin"], ["died", "community", "region"]
MIN_AUTHORS, MIN_REPEATED = 10, 5
MIN_WORDS = 3000
RUNNING_WORDS = 240_000  # of a work
RARE = 0.02  # a feature that a smaller share of the works has is dropped at once
# By Sefaria's categories. Isaiah is a known answer.
BIBLE = "regexp_matches(category, '^Tana[ck]h / (Torah|Prophets|Writings)$') and work <> 'Isaiah'"
TALMUD = "regexp_matches(category, '^(Mishnah|Talmud / Bavli) / Seder [A-Za-z]+$')"


def quotations(corpus: Corpus) -> Quotations:
    if "category" not in corpus.documents.columns:
        raise ChatDbError(
            "The warehouse needs Sefaria's Bible, Mishnah and Talmud, to know their quotations."
        )
    sources = (Corpus(corpus.connection, Inputs(where), corpus.progress) for where in (BIBLE, TALMUD))
    return Quotations.of(
        *(tokens.hashed_words(each, spans(each.documents))["hash"].to_numpy() for each in sources)
    )


def read_labels(path: Path) -> pl.DataFrame:
    try:
        rows = grids.read(path.read_bytes(), "work", path)
    except OSError as error:
        raise ChatDbError(f"{path} cannot be read: {error.strerror}.") from error
    except ChatDbError as error:
        raise ChatDbError(f"{path}: {error}") from error
    if not rows or "author" not in rows[0].columns:
        raise ChatDbError(f"{path} needs the columns work and author, and may have genre.")
    cells = [{name: tidy(cell) for name, cell in row.cells.items()} for row in rows]
    return pl.DataFrame(cells, dict.fromkeys(["work", "author", "genre"], pl.String)).drop_nulls(
        ["work", "author"]
    )


def labelled(corpus: Corpus, listed: pl.DataFrame | None, by_warehouse: bool) -> pl.DataFrame:
    """The documents of the listed works, and of those that the warehouse gives to one author, with all their labels."""
    columns = corpus.documents.columns
    corpus.documents = corpus.documents.with_columns(
        (pl.col(name) if name in columns else pl.lit(None)).cast(pl.String).alias(name)
        for name in OF_WORK + OF_AUTHOR
    )
    if by_warehouse:  # a witness that names the author comes before a longer one that does not
        is_named = pl.col("author").is_not_null()
        corpus.documents = corpus.documents.filter(
            is_named.any().over("work", "witness") | ~is_named.any().over("work")
        )
    documents = corpus.one_witness_each()
    has_one_author = pl.col("author").is_not_null() & (pl.col("author").n_unique().over("work") == 1)
    chosen = documents.filter(has_one_author if by_warehouse else False)
    if listed is not None:
        others = documents.join(chosen, "work", "anti", maintain_order="left").drop("author", "genre")
        others = others.join(listed.unique("work", keep="first"), "work", maintain_order="left")
        chosen = pl.concat([chosen, others], how="diagonal")
    return chosen.filter(pl.col("length").sum().over("work") >= MIN_WORDS)


def _labels(documents: pl.DataFrame) -> dict[str, dict]:
    """By work. An author has one date and place in all his works."""
    works = documents.select(OF_WORK + OF_AUTHOR).unique("work", keep="first", maintain_order=True)
    lives = (
        pl.concat([pl.read_csv(AUTHORS, infer_schema=False), works.select("author", *OF_AUTHOR)])
        .group_by("author")
        .agg(pl.all().drop_nulls().first())
        .with_columns(pl.col("died").cast(pl.Int32, strict=False))
    )
    return {row["work"]: row for row in works.select(OF_WORK).join(lives, "author").to_dicts()}


def _pieces(
    corpus: Corpus, whole: pl.DataFrame, quotations: Quotations, features: pl.DataFrame
) -> Iterator[tuple[str, Text]]:
    """As `seams` reads a work: from the start on, and not in excerpts."""
    whole = whole.filter((pl.col("length").cum_sum() - pl.col("length")).over("work") < RUNNING_WORDS)
    batch = pl.col("length").cum_sum().max().over("unit") // TOKENS_A_QUERY
    for _, some in whole.group_by(batch.alias("batch"), maintain_order=True):
        works = dict(some.select("unit", "work").iter_rows())
        own = tokens.unquoted(corpus, some, quotations, scraps=False)
        counted, given = tokens.counted(corpus, own, list(works), STYLE_FAMILIES, PIECE_SIZE, None)
        yield from zip(works.values(), map(Selection(given, features), counted), strict=True)


def known_works(corpus: Corpus, documents: pl.DataFrame, quotations: Quotations) -> KnownWorks:
    """Of two works that are largely one text, the first. They have no pieces yet."""
    authors = documents.unique("work")["author"].value_counts()
    repeated = len(authors.filter(pl.col("count") > 1))
    if len(authors) < MIN_AUTHORS or repeated < MIN_REPEATED:
        raise ChatDbError(
            f"Training needs works of {MIN_WORDS:,} words by {MIN_AUTHORS} authors, {MIN_REPEATED} of "
            f"them with two works or more. There are {len(authors)} and {repeated}."
        )
    read, labels = texts.read(corpus, spans(documents, "work"), quotations), _labels(documents)
    used = np.concatenate([np.unique(text.frequencies.indices) for text in read.texts])
    features = read.features.filter(np.bincount(used, minlength=len(read.features)) >= RARE * len(read.works))
    select = Selection(read.features, features)
    works = [
        Known(labels[work], select(text))
        for at, (work, text) in enumerate(zip(read.works, read.texts, strict=True))
        if len(text) > 1 and not read.copies[at, :at].any()
    ]
    return KnownWorks(works, features)


def with_pieces(
    known: KnownWorks, corpus: Corpus, documents: pl.DataFrame, quotations: Quotations
) -> KnownWorks:
    pieces = dict(_pieces(corpus, spans(documents, "work"), quotations, known.features))
    return replace(known, works=[replace(work, pieces=pieces[work.labels["work"]]) for work in known.works])

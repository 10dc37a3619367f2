"""A study's way to the warehouse: its documents, and their samples by features."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from scipy import sparse

from chat_db.errors import ChatDbError, did_you_mean
from chat_db.progress import Progress
from chat_db.store import filters, fingerprints
from chat_db.store.inputs import Inputs
from chat_db.store.sqltext import Connection, literal
from chat_db.store.tables import incoming
from chat_db.wording import listing

WHOLE = 10**12  # a sample size that no text reaches
TOKENS_A_QUERY = 3_000_000
ENDS = {"first_position": pl.lit(1), "last_position": pl.col("length")}
SPAN = ["unit", "document_id", *ENDS]
SPANS = "(select list(incoming) from incoming)"  # in a query: the spans that it is given


@dataclass(frozen=True)
class Matrix:
    """Samples by features."""

    samples: pl.DataFrame  # the rows of `samples`, with the labels of each one's text
    features: pl.DataFrame  # family, feature
    counts: sparse.csr_array
    frequencies: sparse.csr_array

    def rows(self, condition: pl.Expr) -> np.ndarray:
        """The numbers of the samples that meet a condition."""
        return self.samples.select(pl.arg_where(condition)).to_series().to_numpy()

    def of(self, families: list[str]) -> "Matrix":
        own = self.features["family"].is_in(families).to_numpy()
        return Matrix(self.samples, self.features.filter(own), self.counts[:, own], self.frequencies[:, own])

    @cached_property
    def families(self) -> np.ndarray:
        """A number for each column's family."""
        return self.features["family"].rle_id().to_numpy()


def spans(documents: pl.DataFrame, *joined_by: str) -> pl.DataFrame:
    """The documents as texts to cut or align: each by itself, or one for each value of some columns."""
    unit = pl.col("document_id").first().over(*joined_by or ["document_id"])
    return documents.filter(pl.col("length") > 0).with_columns(unit=unit, **ENDS)


def is_called(names: list[str]) -> pl.Expr:
    """Whether a document's witness or its work has one of the names."""
    return pl.any_horizontal(pl.col("witness", "work").is_in(names)).fill_null(False)


def lengths(documents: pl.DataFrame) -> dict[str, int]:
    return dict(documents.group_by("work", maintain_order=True).agg(pl.col("length").sum()).iter_rows())


def id_list(documents: pl.DataFrame) -> str:
    """The documents' ids for a macro. One text is far quicker to bind than thousands of numbers."""
    return f"'{documents['document_id'].unique().sort().to_list()}'::bigint[]"


class Corpus:
    """The documents that a study may read, in one snapshot of the warehouse.

    A part that the study names is a work of that name here, and the rest of its work is left out.
    """

    def __init__(self, connection: Connection, inputs: Inputs, progress: Progress) -> None:
        self.connection, self.progress, self.where = connection, progress, inputs.where
        self.notes: list[str] = []  # choices that were made for the user
        self.matrices: dict[str, tuple[int, pl.DataFrame]] = {}  # the sample size and the spans of each
        self.works = self.query("select work from works")["work"].to_list()
        named = {name: fingerprints.documents_of(connection, name) for name in inputs.named}
        selection = fingerprints.selection(connection, inputs)
        filters.check_values(connection, inputs.where)
        self.documents = self.query(f"{selection} order by work, witness, ordinal")
        for label in sorted(set(inputs.labels) - set(self.documents.columns)):
            hint = did_you_mean(label, self.documents.columns)
            raise ChatDbError(f"`documents` has no column '{label}'. {hint}")
        self.work_of: dict[str, str] = {}  # by the name of each part
        self._take_named(inputs, named)
        if self.documents.is_empty():
            if inputs.where and not fingerprints.of_texts(connection, Inputs(inputs.where))[1]:
                raise ChatDbError(f"The filter `{inputs.where}` matches no document.")
            if not inputs.witnessed:
                raise ChatDbError("The warehouse has no documents. Add some with `chat-db ingest FOLDER`.")

    def query(self, sql: str, texts: pl.DataFrame | None = None) -> pl.DataFrame:
        """The rows of a query, in which SPANS stands for the spans of the texts."""
        with incoming(self.connection, pl.DataFrame(schema=SPAN) if texts is None else texts.select(SPAN)):
            return self.connection.sql(sql).pl()

    def title(self, name: str) -> str:
        """The work of a part, or of a whole one."""
        return self.work_of.get(name, name)

    def _take_named(self, inputs: Inputs, texts: dict[str, pl.DataFrame]) -> None:
        authors = list(set(self.documents["author"].drop_nulls())) if "author" in inputs.labels else []
        names: dict[int, str] = {}
        for name, own in texts.items():
            if name in authors and name not in self.works:
                continue
            if own.is_empty():
                name = name.partition("@")[0]
                hint = did_you_mean(name, self.works + authors)
                raise ChatDbError(f"There is no work{' or author' * bool(authors)} '{name}'. {hint}")
            if self.documents.join(own, on="document_id").is_empty():
                raise ChatDbError(
                    f"The filter `{inputs.where}` matches no document of '{name}'. "
                    f"Add `or work = {literal(own['work'][0])}` to it."
                )
            if other := next((names[each] for each in own["document_id"] if each in names), None):
                raise ChatDbError(f"'{other}' and '{name}' overlap. A text cannot be set against itself.")
            names |= dict.fromkeys(own["document_id"], name)
            self.work_of[name] = own["work"][0]
        named = pl.col("document_id").replace_strict(names, default=None, return_dtype=pl.String)
        left_out = named.is_null() & named.is_not_null().any().over("work")
        for work in self.documents.filter(left_out)["work"].unique().sort():
            self.notes.append(f"The rest of {work} was left out. To compare with it, name it as a part too.")
        self.documents = self.documents.filter(~left_out).with_columns(work=pl.coalesce(named, "work"))

    def one_witness_each(self, only: str | None = None, completed: bool = False) -> pl.DataFrame:
        """The documents, with only the longest witness of each work or of one, so that no text counts twice.

        If it is to be completed, the passages that it lacks follow it, each from the witness that has most of it.
        """
        sizes = (
            (self.documents.filter(work=only) if only else self.documents)
            .group_by("work", "witness")
            .agg(pl.col("length").sum())
        )
        copy = pl.col("work").replace(self.work_of), "witness"  # parts share a witness if they can
        order = pl.len().over(copy), pl.col("length").sum().over(copy), "witness"
        longest = sizes.sort(order, descending=[True, True, False]).unique("work", keep="first")
        several = longest.join(sizes.filter(pl.len().over("work") > 1), on="work", how="semi").sort("work")
        if chosen := listing([f"{name or 'the unnamed one'} of {work}" for work, name, _ in several.rows()]):
            self.notes.append(f"Of several witnesses the longest is used: {chosen}. --where chooses another.")
        keys = ["work", "witness"]
        own = self.documents.join(longest, on=keys, how="semi", nulls_equal=True, maintain_order="left")
        if not completed:
            return own
        passage, labelled = ["work", "passage"], own.drop_nulls("passage")
        lacking = (
            self.documents.drop_nulls("passage")
            .join(labelled, "work", "semi", maintain_order="left")
            .join(labelled.filter(pl.col("length") > 0), passage, "anti", maintain_order="left")
            .filter(pl.col("length").rank("ordinal", descending=True).over(passage) == 1)
        )
        return pl.concat([own, lacking]).sort("work", maintain_order=True)

    def long_enough(self, needed: int, required: list[str], task: str) -> pl.DataFrame:
        """One witness of each work that has so many words. A shorter is noted, or refused if it is required."""
        documents = self.one_witness_each()
        short = {work: length for work, length in lengths(documents).items() if length < needed}
        if work := next((each for each in required if each in short), None):
            cause = f"it has {short[work]:,} words and needs {needed:,}"
            raise ChatDbError(f"'{work}' is too short to {task}: {cause}.")
        if short:
            self.notes.append(f"Left out, with under {needed:,} words: {listing(list(short))}.")
        return documents.filter(~pl.col("work").is_in(list(short)))

    def matrix(
        self, texts: pl.DataFrame, families: list[str], size: int, name: str | None = "main"
    ) -> Matrix:
        """The sample_frequencies of some spans. Samples are in the texts' order, and features by name.

        The cut is stored with the run under the name, if any, so that study_frequencies gives the same numbers.
        """
        if name:
            self.matrices[name] = size, texts.select(SPAN)
        labels = texts.unique("unit", keep="first", maintain_order=True).drop(*ENDS, "length", strict=False)
        cut = self.query(f"from samples({size}, spans := {SPANS}) order by sample", texts)
        samples = labels.with_columns(document_id="unit").join(
            cut, "document_id", maintain_order="left_right"
        )
        numbered = samples.select("document_id", "sample").with_row_index("row")
        tokens = (pl.col("last_position") - pl.col("first_position") + 1).cast(pl.Int64)
        parts = [part for _, part in texts.group_by(tokens.cum_sum().max().over("unit") // TOKENS_A_QUERY)]
        features, counts, frequencies = [], [], []
        for family in families:
            call = f"{literal(family)}, {size}, n := {3 if family == 'char-ngrams' else 2}, spans := {SPANS}"
            cells = pl.concat(
                self.query(f"from sample_frequencies({call}, among := {id_list(part)})", part)
                .join(numbered, on=["document_id", "sample"])
                .select("row", "feature", pl.col("count").cast(pl.Float64), "frequency")
                for part in parts
            )
            names = cells.select(pl.col("feature").unique().sort())
            cells = cells.join(names.with_row_index("column"), on="feature")
            places, shape = (cells["row"].to_numpy(), cells["column"].to_numpy()), (len(samples), len(names))
            features.append(names.with_columns(family=pl.lit(family)).select("family", "feature"))
            counts.append(sparse.csr_array((cells["count"].to_numpy(), places), shape=shape))
            frequencies.append(sparse.csr_array((cells["frequency"].to_numpy(), places), shape=shape))
        if not sum(map(len, features)):
            raise ChatDbError("These texts have no feature of that kind. Choose other --features.")
        stacked = (sparse.hstack(each, "csr") for each in (counts, frequencies))
        return Matrix(samples, pl.concat(features), *stacked)

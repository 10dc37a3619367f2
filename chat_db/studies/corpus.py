"""A study's way to the warehouse: its documents, and matrices from the frequency views."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from scipy import sparse

from chat_db.errors import ChatDbError, did_you_mean
from chat_db.learners.data import Data
from chat_db.progress import Progress
from chat_db.store.schema import Connection
from chat_db.store.sqltext import literal
from chat_db.studies.inputs import Inputs

NGRAM = {"word-ngrams": 2, "char-ngrams": 3}
TOKENS_A_QUERY = 3_000_000


@dataclass(frozen=True)
class Matrix:
    """Samples by features."""

    samples: pl.DataFrame  # document_id, work, witness, passage, ordinal, sample, first_position, length
    features: pl.DataFrame  # family, feature
    counts: sparse.csr_array
    frequencies: sparse.csr_array

    def rows(self, condition: pl.Expr) -> np.ndarray:
        """The numbers of the samples that meet a condition."""
        return self.samples.select(pl.arg_where(condition)).to_series().to_numpy()

    @cached_property
    def data(self) -> Data:
        """The same as learners take it."""
        families = self.features["family"].rank("dense").to_numpy()
        return Data(self.counts, self.frequencies, families, self.samples["length"].to_numpy())


def id_list(documents: pl.DataFrame) -> str:
    """The documents' ids for a macro. One text is far quicker to bind than thousands of numbers."""
    return f"'{documents['document_id'].to_list()}'::bigint[]"


class Corpus:
    """The documents that a study may read, in one snapshot of the warehouse."""

    def __init__(self, connection: Connection, inputs: Inputs, progress: Progress) -> None:
        self.connection = connection
        self.progress = progress
        self.notes: list[str] = []  # choices that were made for the user
        self.documents = self.query(f"{inputs.selection(connection)} order by work, witness, ordinal")
        self._where = inputs.where
        for work in inputs.works or []:
            self.require_work(work)
        for label in inputs.labels:
            if label not in self.documents.columns:
                hint = did_you_mean(label, self.documents.columns)
                raise ChatDbError(f"`documents` has no column '{label}'. {hint}")
        if self.documents.is_empty():
            if inputs.where and self.query(Inputs(inputs.where).selection(connection)).is_empty():
                raise ChatDbError(f"The filter `{inputs.where}` matches no document.")
            if not inputs.witnessed:
                raise ChatDbError("The warehouse has no documents. Add some with `chat-db ingest FOLDER`.")

    def query(self, sql: str, *parameters: object) -> pl.DataFrame:
        return self.connection.sql(sql, params=list(parameters) or None).pl()

    def require_work(self, work: str) -> None:
        if work in self.documents["work"]:
            return
        known = self.query("select work from works")["work"]
        if work in known:
            raise ChatDbError(
                f"The filter `{self._where}` matches no document of '{work}'. "
                f"Add `or work = {literal(work)}` to it."
            )
        raise ChatDbError(f"There is no work '{work}'. {did_you_mean(work, known)}")

    def one_witness_each(self) -> pl.DataFrame:
        """The documents, with only the longest witness of each work, so that no text counts twice."""
        sizes = self.documents.group_by("work", "witness").agg(pl.col("length").sum())
        longest = sizes.sort("length", "witness", descending=[True, False]).unique("work", keep="first")
        several = longest.join(sizes.filter(pl.len().over("work") > 1), on="work", how="semi").sort("work")
        if len(several):
            chosen = "; ".join(
                f"{work}: {name or 'unnamed'}" for work, name, _ in several.head(5).iter_rows()
            )
            self.notes.append(
                f"Of a work with several witnesses the longest is used ({chosen}"
                f"{'; ...' if len(several) > 5 else ''}). Choose another with --where."
            )
        return self.documents.join(
            longest, on=["work", "witness"], how="semi", nulls_equal=True, maintain_order="left"
        )

    def matrix(
        self, documents: pl.DataFrame, families: list[str], size: int, whole_works: bool = False
    ) -> Matrix:
        """The sample_frequencies of the documents. Samples are in the documents' order, features by name."""

        def arguments(chosen: pl.DataFrame) -> str:
            return f"{size}, whole_works := {whole_works}, document_ids := {id_list(chosen)}"

        samples = (
            documents.select("document_id", "work", "witness", "passage", "ordinal")
            .with_row_index(".order")
            .join(self.query(f"from samples({arguments(documents)})"), on="document_id")
            .sort(".order", "sample")
            .drop(".order")
        )
        numbered = samples.select("document_id", "sample").with_row_index("row")
        work_ends = pl.col("length").cast(pl.Int64).cum_sum().max().over("work")
        features, counts, frequencies = [], [], []
        for family in families:
            cells = pl.concat(
                self.query(
                    f"from sample_frequencies({literal(family)}, {arguments(part)}, n := {NGRAM.get(family, 2)})"
                )
                .join(numbered, on=["document_id", "sample"])
                .select("row", "feature", pl.col("count").cast(pl.Float64), "frequency")
                for _, part in documents.group_by(work_ends // TOKENS_A_QUERY, maintain_order=True)
            )
            names = cells.select(pl.col("feature").unique().sort())
            cells = cells.join(names.with_row_index("column"), on="feature")
            places = cells["row"].to_numpy(), cells["column"].to_numpy()
            shape = len(samples), len(names)
            features.append(
                names.select(family=pl.lit(family), feature="feature") if len(names) else _NO_FEATURES
            )
            counts.append(sparse.csr_array((cells["count"].to_numpy(), places), shape=shape))
            frequencies.append(sparse.csr_array((cells["frequency"].to_numpy(), places), shape=shape))
        return Matrix(
            samples, pl.concat(features), sparse.hstack(counts, "csr"), sparse.hstack(frequencies, "csr")
        )


_NO_FEATURES = pl.DataFrame(schema={"family": pl.String, "feature": pl.String})

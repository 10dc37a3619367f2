"""What every study is: options in, result tables and a finding out."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

import polars as pl
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from chat_db.errors import ChatDbError, did_you_mean
from chat_db.studies.corpus import Corpus
from chat_db.studies.exhibits import Exhibit
from chat_db.studies.inputs import Inputs

Tables = dict[str, pl.DataFrame]


@dataclass
class Findings:
    finding: str  # a sentence or two that can be quoted alone
    tables: Tables  # by their names in sql/history, without run_id
    notes: list[str] = field(default_factory=list)


class Study(BaseModel, ABC):
    """A study's fields are its options, and all that is needed to repeat it."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    method: ClassVar[str]  # a paragraph for reports
    limits: ClassVar[str]

    where: str | None = None
    seed: int = Field(0, ge=0, lt=2**32)

    @classmethod
    def parse(cls, options: dict[str, Any]) -> Self:
        try:
            return cls.model_validate(options)
        except ValidationError as invalid:
            error = invalid.errors()[0]
            option = str(error["loc"][0]) if error["loc"] else ""
            cause = error["msg"].removeprefix("Value error, ").rstrip(".") + "."
            if error["type"] == "extra_forbidden":
                cause = f"There is no such option. {did_you_mean(option, cls.model_fields)}"
            raise ChatDbError(f"Option '{option}': {cause}" if option else cause) from invalid

    @property
    def kind(self) -> str:
        return type(self).__name__.lower()

    @abstractmethod
    def default_name(self) -> str: ...

    @abstractmethod
    def inputs(self) -> Inputs:
        """All that `run` reads. Refresh reruns the study when any of it changes."""

    @abstractmethod
    def run(self, corpus: Corpus) -> Findings: ...

    @abstractmethod
    def show(self, tables: Tables) -> list[Exhibit]:
        """Tables and charts for people, from the stored results alone."""


def metrics(rows: list[tuple]) -> pl.DataFrame:
    """The metrics table, from (metric, subject, value) or (metric, subject, value, low, high)."""
    schema = {"metric": pl.String, "subject": pl.String} | dict.fromkeys(("value", "low", "high"), pl.Float64)
    padded = [(*row[:2], *(None if x is None else float(x) for x in row[2:]), None, None)[:5] for row in rows]
    return pl.DataFrame(padded, schema=schema, orient="row")


def metric(tables: Tables, name: str) -> dict[str | None, float]:
    """One stored metric, by subject."""
    return dict(tables["metrics"].filter(metric=name).select("subject", "value").iter_rows())


def listing(names: list[str]) -> str:
    """A, B and C."""
    shown = names if len(names) <= 8 else [*names[:6], f"{len(names) - 6} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))

"""Which tokens their context decides, and how."""

import numpy as np
import polars as pl

from chat_db.hebrew import abbreviations
from chat_db.hebrew.context import features
from chat_db.hebrew.context.features import Indexes, Text
from chat_db.hebrew.context.model import CERTAINTY, UNLISTED, Model, shipped

_CHUNK = 10_000  # tokens whose features fit the processor's cache


class Decider:
    """Reads the abbreviations of texts whose tokens are indexes into a growing list of forms."""

    def __init__(self, corrections: dict[str, str], model: Model | None = None, certainty: int = CERTAINTY):
        self._corrections = corrections
        self._model = model or shipped()
        self._certainty = certainty
        self._subjects = features.hashed(pl.Series(self._model.abbreviations))
        self._as_written = np.isin(self._model.readings, abbreviations.AS_WRITTEN)
        self._forms = pl.DataFrame(schema={"form": pl.String, "clitics": pl.String, "entry": pl.Int16})
        self._traits = np.zeros((len(features.TRAITS), 0), np.uint32)

    def _take_in(self, forms: pl.Series) -> None:
        if (new := forms.slice(len(self._forms))).is_empty():
            return
        entries = pl.DataFrame({"base": self._model.abbreviations}).with_row_index("entry")
        listed = abbreviations.look_up(new, self._corrections)
        shipped_only = abbreviations.look_up(new, {}) if self._corrections else listed  # as in training
        open_to_context = listed.join(entries, on="base").filter(
            ~pl.col("base").is_in(list(self._corrections))
        )
        found = new.to_frame("form").join(open_to_context, on="form", how="left", maintain_order="left")
        found = found.select("form", "clitics", pl.col("entry").cast(pl.Int16).fill_null(-1))
        self._forms = pl.concat([self._forms, found], rechunk=True)
        self._traits = np.concatenate([self._traits, features.traits(new, shipped_only)], axis=1)

    def decide(self, text: Text, forms: pl.Series) -> pl.DataFrame:
        """The `place` in the text, `form` and `read_as` of each token that is decided.

        A token that is to stay as written is read as its own form. `forms` may only grow from call to call.
        """
        self._take_in(forms)
        places = np.flatnonzero((self._forms["entry"] >= 0).to_numpy()[text.codes])
        chunks = np.split(places, range(_CHUNK, len(places), _CHUNK))
        return pl.concat(self._decided(text, chunk) for chunk in chunks)

    def _decided(self, text: Text, places: Indexes) -> pl.DataFrame:
        tokens = self._forms[text.codes[places]]
        entries = tokens["entry"].to_numpy()
        subjects, prefixes = self._subjects[entries], features.hashed_few(tokens["clitics"])
        odds = self._model.odds(entries, features.features(text, self._traits, places, subjects, prefixes))
        as_written, total = self._as_written[entries], odds.sum(axis=1)
        pooled = np.where(as_written, (odds * as_written).sum(axis=1, keepdims=True), odds)
        best = entries.astype(np.int64) * odds.shape[1] + pooled.argmax(axis=1)
        reading = pl.col("reading")
        return (
            tokens.with_columns(place=places, reading=pl.Series(self._model.readings.ravel()).gather(best))
            .filter(pl.Series(100 * pooled.max(axis=1) >= self._certainty * total), reading != UNLISTED)
            .select(
                "place",
                "form",
                read_as=pl.when(reading.is_in(abbreviations.AS_WRITTEN))
                .then("form")
                .otherwise(pl.col("clitics") + reading),
            )
        )

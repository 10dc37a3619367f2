"""The verifier's four files: the quotations, the background, the calibration and the model of seams."""

from dataclasses import dataclass, fields, replace
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
from pydantic import ValidationError

from chat_db import digests
from chat_db.errors import ChatDbError
from chat_db.files import save_whole
from chat_db.learners.seams.model import SeamModel
from chat_db.learners.verifier.background import STYLE_FAMILIES, Background
from chat_db.learners.verifier.calibration import Calibration
from chat_db.learners.verifier.counts import FAMILIES
from chat_db.learners.verifier.quotations import Quotations

FOLDER = Path(__file__).parent / "data"
QUOTATIONS, BACKGROUND, CALIBRATION, SEAMS = (
    "quotations.npz",
    "background.npz",
    "calibration.json",
    "seams.npz",
)
_ARRAYS = [each.name for each in fields(Background) if each.name != "columns"]
_STEPS = 40  # to a unit of the stored styles, which are bytes


@dataclass(frozen=True)
class NamedBackground:
    """A background with its features by name, since the columns differ from one reading of texts to the next."""

    background: Background
    features: dict[str, pl.Series]

    @classmethod
    def of(cls, background: Background, columns: dict[str, pl.Series]) -> "NamedBackground":
        return cls(background, {family: columns[family][own] for family, own in background.columns.items()})

    @property
    def abbreviated(self) -> np.ndarray:
        """Which of its scores are of a word that is printed with a geresh or gershayim."""
        return np.concatenate([self.features[each].str.contains("['\"]") for each in STYLE_FAMILIES])

    def columns(self, family: str, among: pl.Series) -> np.ndarray:
        """Where its features are among some others; -1 if they are not."""
        own, numbered = self.features[family].to_frame("feature"), among.to_frame("feature").with_row_index()
        return (
            own.join(numbered, "feature", "left", maintain_order="left")["index"]
            .cast(int)
            .fill_null(-1)
            .to_numpy()
        )

    def over(self, features: dict[str, pl.Series]) -> Background:
        """For texts whose columns are these features."""
        return replace(
            self.background, columns={each: self.columns(each, features[each]) for each in FAMILIES}
        )

    def save(self, path: Path) -> None:
        arrays = {name: getattr(self.background, name) for name in _ARRAYS}
        arrays |= {name: each.astype(np.float32) for name, each in arrays.items() if each.dtype == float}
        arrays["styles"] = np.round(arrays["styles"] * _STEPS).astype(np.int8)
        _save(path, arrays | {family: np.array(names.to_list()) for family, names in self.features.items()})


def _save(path: Path, arrays: dict) -> None:
    save_whole(lambda draft: np.savez_compressed(draft, **arrays), path)


def save(model: Quotations | SeamModel, path: Path) -> None:
    _save(path, vars(model))


def save_calibration(calibration: Calibration, path: Path) -> None:
    text = calibration.model_dump_json().replace('{"at"', '\n{"at"') + "\n"
    save_whole(lambda draft: draft.write_text(text, encoding="utf-8"), path)


@cache
def quotations() -> Quotations:
    with np.load(FOLDER / QUOTATIONS) as stored:
        return Quotations(**stored)


def background() -> NamedBackground:
    with np.load(FOLDER / BACKGROUND) as stored:
        arrays = {name: stored[name] for name in _ARRAYS} | {"styles": stored["styles"] / np.float32(_STEPS)}
        return NamedBackground(
            Background({}, **arrays), {family: pl.Series(stored[family]) for family in FAMILIES}
        )


def seams() -> SeamModel:
    with np.load(FOLDER / SEAMS) as stored:
        return SeamModel(**stored)


def calibration(given: object = None) -> Calibration:
    """The shipped one, or else from a file or the content of one."""
    given = FOLDER / CALIBRATION if given is None else given
    try:
        if isinstance(given, str | Path):
            return Calibration.model_validate_json(Path(given).expanduser().read_bytes())
        return Calibration.model_validate(given)
    except OSError as error:
        raise ChatDbError(f"The calibration {given} cannot be read: {error.strerror}.") from error
    except ValidationError as error:
        named = given if isinstance(given, str | Path) else "That"
        raise ChatDbError(
            f"{named} is no calibration for this version of chat-db. Make one with `chat-db train verifier`."
        ) from error


def digest(calibration: Calibration) -> str:
    return digests.of_text(calibration.model_dump_json(), 8)

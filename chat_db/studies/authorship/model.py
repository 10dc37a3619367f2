"""All that is learned of authorship, and the folder that holds it."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from pydantic import ValidationError

from chat_db import digests
from chat_db.cards import Card
from chat_db.errors import ChatDbError
from chat_db.files import save_whole
from chat_db.studies.authorship.quotations import Quotations
from chat_db.studies.authorship.seams.model import SeamModel
from chat_db.studies.authorship.style.calibration import Calibration
from chat_db.studies.authorship.style.reference import Reference
from chat_db.studies.authorship.style.verifier import Verifier

SHIPPED = Path(__file__).parent / "data"
QUOTATIONS, REFERENCE, CALIBRATION, SEAMS = "quotations.npz", "reference.npz", "calibration.json", "seams.npz"
FILES, CARD = [QUOTATIONS, REFERENCE, CALIBRATION, SEAMS], "card.json"


@dataclass(frozen=True, eq=False)
class Model:
    quotations: Quotations
    reference: Reference
    calibration: Calibration
    seams: SeamModel
    card: Card | None = None  # one that is learned only to be scored has none

    @cached_property
    def verifier(self) -> Verifier:
        return Verifier(self.reference, self.calibration)

    @classmethod
    def load(cls, folder: Path) -> "Model":
        reference = _arrays(folder / REFERENCE)
        features = pl.DataFrame({name: reference.pop(name).tolist() for name in ("family", "feature")})
        return cls(
            Quotations(**_arrays(folder / QUOTATIONS)),
            Reference(features, **reference),
            read_calibration(folder / CALIBRATION),
            SeamModel(**_arrays(folder / SEAMS)),
            Card.read(folder / CARD),
        )

    def save(self, folder: Path) -> None:
        """Without the card, which is written once it has the checksums of these files."""
        _save(folder / QUOTATIONS, vars(self.quotations))
        _save(folder / REFERENCE, self.reference.arrays())
        _save(folder / SEAMS, vars(self.seams))
        save_calibration(self.calibration, folder / CALIBRATION)


@cache
def shipped() -> Model:
    return Model.load(SHIPPED)


@cache
def shipped_quotations() -> Quotations:
    """For `parallels`, which needs no more of the model."""
    return Quotations(**_arrays(SHIPPED / QUOTATIONS))


def _arrays(path: Path) -> dict[str, Any]:
    with np.load(path) as stored:
        return dict(stored)


def _save(path: Path, arrays: dict[str, Any]) -> None:
    save_whole(lambda draft: np.savez_compressed(draft, **arrays), path)


def save_calibration(calibration: Calibration, path: Path) -> None:
    text = calibration.model_dump_json().replace('{"weights"', '\n{"weights"') + "\n"
    save_whole(lambda draft: draft.write_text(text, encoding="utf-8", newline="\n"), path)


def read_calibration(given: object) -> Calibration:
    """From a file, or the content of one."""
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

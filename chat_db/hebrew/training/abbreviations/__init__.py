"""Training the reader of abbreviations from a library, which labels its own examples."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from chat_db import digests
from chat_db.cards import Card, checksums
from chat_db.errors import ChatDbError
from chat_db.files import save_whole
from chat_db.hebrew import abbreviations
from chat_db.hebrew.context import features
from chat_db.hebrew.context.decisions import Decider
from chat_db.hebrew.context.model import STEPS, UNLISTED, WEIGHTS, Model, shipped
from chat_db.hebrew.training.abbreviations import examples, fitting, works
from chat_db.hebrew.training.abbreviations.fitting import Evidence
from chat_db.hebrew.training.abbreviations.library import Library
from chat_db.hebrew.wordlists import DATA

LABELS, TEST_LABELS = Path(__file__).parent / "labels.tsv", Path(__file__).parent / "test_labels.tsv"
CREDIT = "Texts of Sefaria's library. The readings of real uses are model-labelled."
_MOST_EXAMPLES = 2500  # of one reading
_MOST_USES = 9000  # of one abbreviation
_UNLISTED_SHARE = 2  # per cent
_USUAL_ODDS = 10  # how much likelier the reading is that abbreviations.txt gives to a prefixed form
_RARE_PREFIX = 0.003  # a phrase that is spelled out behind a preposition less often hardly takes it
_LEAST_WEIGHT = 5  # steps; a feature that moves no two readings so far apart is dropped
_NEVER = -(2**13)  # the bias that fills up a row of readings


def _readings(base: str) -> dict[str, int]:
    return abbreviations.ambiguous()[base] | {UNLISTED: _UNLISTED_SHARE}


def _size(uses: pl.DataFrame, share: int) -> int:
    """A common reading of a common abbreviation gets the most examples."""
    return int(np.clip(len(uses) * np.sqrt(share / 100), 100, _MOST_EXAMPLES))


def _guesses(base: str, uses: pl.DataFrame, spelled: pl.DataFrame) -> fitting.Floats:
    """For each real use, the shares of the readings behind its prefix."""
    clitics, is_bare_listed = uses["clitics"], base in abbreviations.listed({})
    has_preposition = clitics.str.contains("[בכלמ]$").to_numpy()
    columns = []
    for reading, share in _readings(base).items():
        is_usual = (clitics + reading).eq_missing(uses["expansion"]).to_numpy() & (not is_bare_listed)
        prefixes = spelled.filter(reading=reading)["clitics"]
        seen = clitics.replace_strict(Counter(prefixes), default=0, return_dtype=pl.Int64).to_numpy()
        takes_it = np.minimum((seen + 0.1) / (len(prefixes) * _RARE_PREFIX + 0.1), 1)
        columns.append(share * np.where(is_usual, _USUAL_ODDS, np.where(has_preposition, takes_it, 1)))
    guesses = np.transpose(columns)
    return guesses / guesses.sum(axis=1, keepdims=True)


def _labelled(library: Library, uses: pl.DataFrame, labels: pl.DataFrame) -> pl.DataFrame:
    """The real uses with their `reading`, where a label gives it."""
    located = uses.hstack(library.locate(uses["place"].to_numpy()).drop("work"))
    return located.join(
        labels, on=["work", "document", "position", "base"], how="left", maintain_order="left"
    )


def evidence(library: Library, labels: pl.DataFrame, bases: list[str]) -> Iterator[tuple[str, Evidence]]:
    """That of each abbreviation that the library uses."""
    rng = np.random.default_rng(0)
    uses = _labelled(library, examples.real_uses(library), labels).filter(pl.col("base").is_in(bases))
    by_base = {
        str(base): own for (base,), own in uses.sort("base", "place").group_by("base", maintain_order=True)
    }
    if not by_base:
        raise ChatDbError("These texts have no ambiguous abbreviation to learn from. Name a larger library.")
    spelled = examples.spelled_out(library, list(by_base))
    phrases = [
        examples.drawn(own, by_base[base], _size(by_base[base], _readings(base)[reading]), rng)
        for (base, reading), own in spelled.group_by("base", "reading", maintain_order=True)
    ]
    short, taken, moved = examples.abbreviated(library, pl.concat([spelled.clear(), *phrases]))
    traits, stand_ins = (
        features.traits(short.forms, abbreviations.look_up(short.forms, {})),
        examples.stand_ins(library).partition_by("reading", as_dict=True),
    )
    for base, own in by_base.items():
        names = {reading: number for number, reading in enumerate(_readings(base))}
        found = [taken.filter(base=base)] + [
            examples.drawn(stand_ins[reading,], own, _size(own, share), rng)
            for reading, share in _readings(base).items()
            if (reading,) in stand_ins
        ]
        shown = pl.concat(each.select("place", "clitics", "reading") for each in found)
        own = (
            own.with_columns(lot=rng.random(len(own)))
            .sort(pl.col("reading").is_null(), "lot")
            .head(_MOST_USES)
        )
        subject = features.hashed(pl.Series([base]))
        seen = [
            features.features(text, traits, places, subject, features.hashed(tokens["clitics"]))
            for text, places, tokens in (
                (short.text, moved[shown["place"].to_numpy()], shown),
                (library.text, own["place"].to_numpy(), own),
            )
        ]
        readings, given = (
            each["reading"].replace_strict(names, default=-1, return_dtype=pl.Int8).fill_null(-1).to_numpy()
            for each in (shown, own)
        )
        in_work = own["work"].rank("dense").to_numpy() - 1
        yield (
            base,
            Evidence(
                np.hstack(seen), readings, in_work, _guesses(base, own, spelled.filter(base=base)), given
            ),
        )


def assemble(fitted: dict[str, tuple[features.Hashes, fitting.Floats, fitting.Floats]]) -> Model:
    """One model in whole numbers, from the fit of each abbreviation."""
    width, steps = max(len(_readings(base)) for base in fitted), STEPS / np.log(2)
    names, biases, keys, rows = [], [], [], []
    for base, (found, weights, bias) in fitted.items():
        spare = width - len(bias)
        whole = np.rint((weights - np.median(weights, axis=1, keepdims=True)) * steps).clip(-127, 127)
        kept = np.ptp(whole, axis=1) >= _LEAST_WEIGHT
        names.append([*_readings(base), *[""] * spare])
        biases.append([*np.rint(bias * steps), *[_NEVER] * spare])
        keys.append(found[kept])
        rows.append(np.pad(whole[kept], ((0, 0), (0, spare))).astype(np.int8))
    hashes = np.concatenate(keys)
    firsts = np.sort(np.unique(hashes, return_index=True)[1])  # a few hashes are alike by chance
    table = np.concatenate(rows)[firsts].T.copy()
    return Model(np.array(list(fitted)), np.array(names), np.array(biases, np.int16), hashes[firsts], table)


def read_labels(path: Path) -> pl.DataFrame:
    """Real uses with their readings: `work`, `document`, `position`, `base`, `reading`."""
    return pl.read_csv(path, separator="\t", quote_char=None, comment_prefix="#")


def learn(library: Library) -> Model:
    found = evidence(library, read_labels(LABELS), list(abbreviations.ambiguous()))
    return assemble({base: fitting.fit(each) for base, each in found})


def analysis() -> str:
    """A digest of the word lists and the root finder, and of the code that makes examples and features with them."""
    package = DATA.parent
    code = [*sorted(package.glob("*.py")), package / "context", Path(__file__).parent]
    return digests.of_code(*code, *sorted(DATA.glob("*.txt")), DATA / "stems.npz")


def _held_out(library: Library, model: Model) -> dict[str, int]:
    """On the labelled uses in the works that score it."""
    uses = examples.real_uses(library)
    labelled = _labelled(library, uses, read_labels(TEST_LABELS)).filter(pl.col("reading") != "?")
    decided = labelled.join(Decider({}, model).decide(library.text, library.forms).drop("form"), on="place")
    expanded = decided.filter(pl.col("read_as") != pl.col("form"))
    right = [
        answer.removeprefix(prefix) in readings.split("|")
        for answer, prefix, readings in expanded.select("read_as", "clitics", "reading").rows()
    ]
    return {"held-out uses": len(labelled), "expanded": len(expanded), "expanded rightly": sum(right)}


def train(folder: Path, output: Path | None = None) -> pl.DataFrame:
    """Learn from a folder of texts, and write the weights and their card, by default over the package's own.

    Returns a few figures of the model, as `figure` and `value`.
    """
    library = Library.read([folder], lambda title: works.use_of(title) == "training")
    output = output or WEIGHTS
    model = learn(library)
    save_whole(model.save, output)
    shipped.cache_clear()
    titles = library.documents["work"].unique().sort().to_list()
    figures = {
        "works": len(titles),
        "tokens": len(library.text.codes),
        "abbreviations": len(model.abbreviations),
        "features": len(model.features),
        "bytes": output.stat().st_size,
    } | _held_out(Library.read([folder], lambda title: works.use_of(title) in ("test", "training")), model)
    inputs = {"library": library.checksum()} | checksums([LABELS])
    command = "chat-db train abbreviations LIBRARY"
    card = Card(command, CREDIT, 0, inputs, analysis(), checksums([output]), figures, titles)
    card.write(Card.beside(output))
    return pl.DataFrame({"figure": list(figures), "value": list(figures.values())})

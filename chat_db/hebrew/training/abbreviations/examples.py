"""The examples that a library labels by itself: its spelled-out phrases, and its plain numerals and names."""

import numpy as np
import polars as pl

from chat_db.hebrew import abbreviations
from chat_db.hebrew.affixes import CLITICS, splits
from chat_db.hebrew.context.features import Text
from chat_db.hebrew.context.model import UNLISTED
from chat_db.hebrew.corrections import Corrections
from chat_db.hebrew.lexicon import Lexicon
from chat_db.hebrew.training.abbreviations.library import Library

# Marked forms that can be nothing else stand in for the readings that are never spelled out.
_NAMES = (
    'רש"י רמב"ם רמב"ן רא"ש רי"ף ר"ן ראב"ד רשב"ם ריב"א ריטב"א ריב"ש סמ"ע ש"ך סמ"ג סמ"ק רש"ל מהרש"ל מהרי"ל '
    'מהרי"ק רמ"א רא"ם רדב"ז מבי"ט רשד"ם'
)
_LETTERS = 'אל"ף בי"ת גימ"ל וא"ו וי"ו זי"ן חי"ת טי"ת כ"ף מ"ם נו"ן סמ"ך עי"ן צד"י קו"ף רי"ש שי"ן תי"ו'
_SAVED = 0.25  # of a phrase's occurrences stay spelled out, as they do in real texts


def real_uses(library: Library) -> pl.DataFrame:
    """Each ambiguous token: `place`, `work`, `form`, `clitics`, `base`, and its usual `expansion` if any."""
    listed = abbreviations.look_up(library.forms, {})
    return library.tokens(listed.filter(pl.col("base").is_in(list(abbreviations.ambiguous()))))


def spelled_out(library: Library, bases: list[str]) -> pl.DataFrame:
    """Each phrase that is a reading: its `place` and `end`, `work`, `clitics`, `base` and `reading`."""
    lexicon = Lexicon(Corrections())
    entries = [
        (base, reading, clitics, clitics + reading)
        for base in bases
        for reading in abbreviations.ambiguous()[base]
        if reading not in abbreviations.AS_WRITTEN
        for clitics in CLITICS
        if not {"א", "ק"} & set(clitics) and len(clitics) < 4
    ]
    wanted = pl.DataFrame(entries, ["base", "reading", "clitics", "form"], orient="row")
    phrases = lexicon.analyse(wanted["form"].unique()).select("form", "part", "word")
    known = lexicon.analyse(library.forms).select("form", "part", "word")
    known = known.filter(pl.col("word").is_in(phrases["word"].implode()).all().over("form"))
    numbered = pl.Enum(phrases["word"].unique().sort())
    words = known.group_by("form").agg(pl.col("word").sort_by("part").cast(numbered).to_physical().cast(int))
    spelled = phrases.group_by("form").agg(
        pl.col("word").sort_by("part").cast(numbered).to_physical().cast(int)
    )
    found = _occurrences(library, words, spelled).join(wanted, on="form").drop("form")
    is_open = library.forms.is_in(real_uses(library)["form"].unique().implode()).to_numpy()
    whole = pl.Series(is_open[library.text.codes[found["place"].to_numpy()]]) & (
        found["place"] == found["end"]
    )
    return found.filter(~whole).sort("place", "base", "reading", "clitics")


def _occurrences(library: Library, words: pl.DataFrame, phrases: pl.DataFrame) -> pl.DataFrame:
    """Where the phrases stand in a document, token by token. Both tables give each `form` its `word` numbers."""

    def key(numbers: list[int]) -> int:
        return hash(tuple(numbers))

    steps = {  # from the opening of a phrase, by a token's words, to a longer opening
        (key(phrase[:start]), key(phrase[start:end]), key(phrase[:end]))
        for phrase in phrases["word"].to_list()
        for end in range(1, len(phrase) + 1)
        for start in range(end)
    }
    moves = pl.DataFrame(sorted(steps), ["opening", "step", "longer"], orient="row")
    whole = phrases.select("form", opening=pl.Series(map(key, phrases["word"].to_list())))
    keys = words.select("form", step=pl.Series(map(key, words["word"].to_list()), dtype=pl.Int64))
    tokens = library.tokens(keys).select("work", "step", end="place")
    begun = tokens.select(place="end", end="end", opening=pl.lit(key([]), pl.Int64))
    found = []
    while len(begun):
        begun = begun.join(tokens, on="end").join(moves, on=["opening", "step"])
        begun = begun.select("work", "place", "end", opening="longer")
        found.append(begun.join(whole, on="opening").drop("opening"))
        begun = begun.select("place", "opening", end=pl.col("end") + 1)
        begun = begun.filter(~pl.col("end").is_in(pl.Series(library.text.bounds).implode()))
    return pl.concat(found)


def stand_ins(library: Library) -> pl.DataFrame:
    """Tokens whose neighbours are those of a `reading` that stays as written: `place`, `work`, `clitics`."""
    form, base = pl.col("form"), pl.col("base")
    marked = library.forms.filter(library.forms.str.contains(abbreviations.MARKED))
    free = marked.filter(~marked.is_in(abbreviations.look_up(marked, {})["form"].implode()))
    parts = splits(free).rename({"word": "form"})
    is_number = abbreviations.is_numeral(base) & ~base.str.contains("^(?:[רש]|[הו]'|ט\"ז)")
    reading = (
        pl.when(base.is_in(_NAMES.split()))
        .then(pl.lit("name"))
        .when(base.is_in(_LETTERS.split()))
        .then(pl.lit("letter"))
        .when(is_number, (pl.col("clitics") == "") | ~abbreviations.is_numeral(form))
        .then(pl.lit("number"))
    )
    known = parts.with_columns(reading=reading).drop_nulls().unique("form", keep="first", maintain_order=True)
    rest = parts.filter(form.str.contains('"'), clitics="").join(known, on="form", how="anti")
    return library.tokens(pl.concat([known, rest.with_columns(reading=pl.lit(UNLISTED))]).drop("base"))


def drawn(found: pl.DataFrame, uses: pl.DataFrame, size: int, rng: np.random.Generator) -> pl.DataFrame:
    """Some examples of one reading, above all from the works and behind the prefixes that its real uses have."""
    shares = [uses[name].value_counts(normalize=True, name=f"{name}_share") for name in ("work", "clitics")]
    pool = found.join(shares[1], on="clitics", maintain_order="left")
    pool = pool.join(shares[0], on="work", how="left", maintain_order="left")
    weight = ((pl.col("work_share").fill_null(0) + 0.001) / pl.len().over("work")).sqrt()
    weight *= (pl.col("clitics_share") * pl.len() / pl.len().over("clitics")).clip(0, 3)
    order = pool.with_columns(lot=pl.Series(rng.exponential(size=len(pool))) / weight).sort("lot", "place")
    return order.head(min(size, int(np.ceil(len(pool) * (1 - _SAVED))))).select(found.columns)


def abbreviated(library: Library, phrases: pl.DataFrame) -> tuple[Library, pl.DataFrame, np.ndarray]:
    """The library with the phrases abbreviated; those that did not overlap; and each old token's new place."""
    place, end = pl.col("place"), pl.col("end")
    phrases = phrases.sort("place", "end", "base", "reading").filter(
        place > end.cum_max().shift(fill_value=-1)
    )
    short = phrases["clitics"] + phrases["base"]
    forms = pl.concat([library.forms, short.rename("form")]).unique(maintain_order=True)
    codes = library.text.codes.copy()
    codes[phrases["place"].to_numpy()] = short.cast(pl.Enum(forms)).to_physical().to_numpy()
    kept = np.ones(len(codes), bool)
    kept[
        phrases.select(pl.int_ranges(place + 1, end + 1).explode(empty_as_null=False)).to_series().to_numpy()
    ] = 0
    moved = np.append(0, kept.cumsum())
    text = Text(codes[kept], library.text.editorial[kept], moved[library.text.bounds])
    return Library(text, forms, library.documents), phrases, moved

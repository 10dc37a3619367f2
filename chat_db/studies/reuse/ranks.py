"""Which works are sources that others quote. A work can be the common source only of two that rank after it."""

from enum import IntEnum

import polars as pl

from chat_db.studies.authorship import model, texts, tokens
from chat_db.studies.authorship.quotations import TALMUD_RUN, VERSE_RUN
from chat_db.studies.core.corpus import Corpus, spans

EXCERPTS, EXCERPT_SIZE = 10, 100
KNOWN_SHARE = (
    0.6  # of a work's words in the shipped runs, from which it is the Bible, the Mishnah or the Bavli
)


class Rank(IntEnum):
    BIBLE = 0
    MISHNAH = 1
    NAMED_EARLY = 2  # by the scholar, of the next two ranks
    TALMUD = 3  # with the Tosefta
    MIDRASH = 4
    NAMED = 5
    LATER = 6

    @property
    def limit(self) -> "Rank":
        """Its sources rank before this. A midrash may be older than the Talmud that has its words."""
        return Rank.TALMUD if self == Rank.MIDRASH else self


_BOOKS = (
    "bible|tana[ck]h|torah|pentateuch|genesis|exodus|leviticus|numbers|deuteronomy|joshua|judges|samuel|kings|isaiah|"
    "jeremiah|ezekiel|hosea|joel|amos|obadiah|jonah|micah|nahum|habakkuk|zephaniah|haggai|zechariah|malachi|psalms|"
    "proverbs|job|song of songs|ruth|lamentations|ecclesiastes|esther|daniel|ezra|nehemiah|chronicles|"
    "מקרא|תנך|תורה|חומש|בראשית|שמות|ויקרא|במדבר|דברים|יהושע|שופטים|שמואל|מלכים|ישעיהו?|ירמיהו?|יחזקאל|הושע|יואל|"
    "עמוס|עובדיה|יונה|מיכה|נחום|חבקוק|צפניה|חגי|זכריה|מלאכי|תהי?לים|משלי|איוב|שיר השירים|רות|איכה|קו?הלת|אסתר|"
    "דניאל|עזרא|נחמיה|דברי הימים"
)
_TRACTATES = (  # how their names start
    "bera|pea|dem|kil|shev|teru|maas|c?hal|orl|bik|shab|ei?ru|pes|shek|yom|suk|bei?t?[zs]|rosh|taan|meg|moed|c?hag|yev|ket|"
    "ned|naz|sot|git|kid|bava|sanh|mak|edu|avo|hor|zev|mena|c?hul|be[kc]h|ara|tem|ker|meil|tam|mid|kin|kei?l|oh[oa]|neg|"
    "par|t[ao]h|mik|nid|zav|tevul|yad|[ou]k|zera|nas|nez|kod|ברכ|פאה|דמא|כלא|שביע|תרו|מעשר|חלה|ערל|בי?כור|שבת|עי?רו|"
    "פסח|שקל|יומ|סוכ|ביצ|ראש|תענ|מגי?ל|מועד|חגי|יבמ|כתוב|נדר|נזי|סוט|גי?ט|קי?דו|בבא|סנה|מכות|שבוע|עדו?י|עבודה|אבות|"
    "הור|זבח|מנח|חול|ערכ|תמ[וי]|כרי?ת|מעיל|מי?דות|קי?ני|כלים|אהל|נגע|פרה|טהר|מקו|ני?דה|מכש|זבי|טבול|ידי|עוק|זרע|נשים|קדש"
)
_TRACTATE = rf"( (seder|tractate|סדר|מסכת))?( ({_TRACTATES})\w*( \w+)?)?$"
# By Sefaria's category or, for a work without one, by its title
_KNOWN = {
    Rank.BIBLE: ("tana[ck]h( / (torah|prophets|writings))?$", f"((i|ii|1|2|ספר) )?({_BOOKS})( [אב12])?$"),
    Rank.MISHNAH: (r"mishnah( / seder \w+)?$", f"(mishnah?|pirkei|משנה|משניות|פרקי){_TRACTATE}"),
    Rank.TALMUD: (
        r"(tosefta( / \w+ edition)?|talmud / (bavli|yerushalmi))( / seder \w+)?$",
        "(tosefta|(jerusalem |babylonian )?talmud|(talmud )?(bavli|yerushalmi)|gemara|תוספתא|תלמוד|גמרא|"
        f"(תלמוד )?(בבלי|ירושלמי)){_TRACTATE}",
    ),
    Rank.MIDRASH: ("midrash", r"(midrash|mekhilta|sifr(a|ei?)|מדרש|מכילתא|ספר[אי]|\w+ (rabbah?|רבה))\b"),
}
_NO_SOURCE = r"\bon\b| על |commentar|ברורה|הנעלם|neelam|פירוש"


def _by_labels(works: pl.DataFrame) -> pl.DataFrame:
    def plain(name: str) -> pl.Expr:
        return (
            pl.col(name)
            .cast(pl.String)
            .str.to_lowercase()
            .str.replace_all("[\"'״׳]", "")
            .str.replace_all("[-_]", " ")
        )

    title, category = plain("work"), plain("category")
    is_sefarias = category.str.contains(" / ").fill_null(False)
    ranks = [
        pl.when(
            (category.str.contains(f"^{by_category}") & ~category.str.contains("commentar"))
            | (~is_sefarias & pl.col("author").is_null() & title.str.contains(f"^{by_title}")),
            ~title.str.contains(_NO_SOURCE),
        ).then(int(rank))
        for rank, (by_category, by_title) in _KNOWN.items()
    ]
    return works.select("work", rank=pl.coalesce(*ranks, pl.when(is_sefarias).then(int(Rank.LATER))))


def _by_words(corpus: Corpus, documents: pl.DataFrame) -> dict[str, Rank]:
    probes = texts.excerpts(corpus, spans(documents, "work"), EXCERPTS, EXCERPT_SIZE)
    words, works = tokens.hashed_words(corpus, probes), dict(probes.select("unit", "work").rows())
    ranks: dict[str, Rank] = {}
    for rank, run in ((Rank.TALMUD, TALMUD_RUN), (Rank.BIBLE, VERSE_RUN)):
        known = words.with_columns(known=model.shipped_quotations().quoted(words["hash"].to_numpy(), (run,)))
        shares = known.group_by("unit").agg(pl.col("known").mean()).filter(pl.col("known") >= KNOWN_SHARE)
        ranks |= {works[unit]: rank for unit in shares["unit"]}
    return ranks


def of(corpus: Corpus, documents: pl.DataFrame, named: list[str]) -> dict[str, Rank]:
    """By a work's labels, or else by its words. The named works are sources in any case."""
    labelled = documents if "category" in documents.columns else documents.with_columns(category=None)
    works = labelled.unique("work", keep="first", maintain_order=True)
    found = _by_labels(works.with_columns(pl.col("work").replace(corpus.work_of))).with_columns(works["work"])
    unknown = documents.join(found.filter(pl.col("rank").is_null()), "work", "semi", maintain_order="left")
    ranks = dict.fromkeys(works["work"], Rank.LATER) | {
        work: Rank(rank) for work, rank in found.drop_nulls().rows()
    }
    if unknown["length"].sum():
        ranks |= _by_words(corpus, unknown)
    for work in set(named) & set(ranks):
        ranks[work] = Rank.NAMED if ranks[work] == Rank.LATER else min(ranks[work], Rank.NAMED_EARLY)
    return ranks

"""The figures on `verify` and `classify` of docs/authorship.md and docs/experiments.md that the model's card lacks.

python benchmarks/verification.py [SHARED] [--only rashi,printing] [--keep FOLDER]

Verdicts are counted as same / undecided / different.
"""

import shutil
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from itertools import combinations

import numpy as np
import polars as pl
from folds import Folds, Lines, corpus_of, main, studied

from chat_db import Warehouse
from chat_db.studies.authorship.judge import Judge
from chat_db.studies.authorship.model import Model, shipped
from chat_db.studies.authorship.style.calibration import verdict
from chat_db.studies.authorship.style.counts import Selection
from chat_db.studies.authorship.style.reference import ONE_KIND
from chat_db.studies.authorship.training.evaluation import scores
from chat_db.studies.classify import Classify
from chat_db.studies.core.corpus import spans
from chat_db.studies.core.findings import NONE, UNDECIDED
from chat_db.studies.verify import Verify

STOCK_PHRASES = [
    "והיה זה שלום",
    "יורנו המורה לצדקה",
    "ושכרו כפול מן השמים",
    "כה דברי הקטן",
    "ואל שדי יעזור לי",
]
RAMBANS_SCHOOL = {"Ramban", "Raah", "Rashba", "Ritva", "Ran"}
NOT_RASHIS = "Nedarim|Nazir|Horayot|Moed Katan|Chronicles"
PARTLY_OR_DISPUTED = "Taanit|Meilah|Bava Batra|Makkot"
MISREAD = dict(
    zip("בכדרהחוזםסנג", "כברדחהזוסםגנ", strict=True)
)  # letters that a scanner takes for each other
Pairs = list[tuple[str, str]]


def called(probabilities: Iterable[float]) -> str:
    counts = Counter(map(verdict, probabilities))
    return " / ".join(str(counts[each]) for each in ("same", "undecided", "different"))


def judged(warehouse: Warehouse, pairs: Pairs, model: Model) -> list[float]:
    """As `verify` judges them, in a warehouse of only these works."""
    works = sorted({work for pair in pairs for work in pair})
    with corpus_of(warehouse) as corpus:
        judge = Judge(
            corpus, spans(corpus.documents.filter(pl.col("work").is_in(works)), "work"), works, model
        )
        return [judge(first, [second]).probability for first, second in pairs]


class Benchmark:
    def __init__(self, folds: Folds) -> None:
        self.folds, self.corpora = folds, folds.corpora
        self.author = self._authors("authors")

    def _authors(self, corpus: str) -> dict[str, str]:
        return dict(pl.read_csv(self.corpora / corpus / "metadata.csv")["work", "author"].sort("work").rows())

    @cached_property
    def stranger(self) -> Model:
        """It knows no author of corpora/authors."""
        return self.folds.without(self.author.values())

    def _texts(self, column: str, view: str, order: str) -> dict[str, np.ndarray]:
        """The words or forms of each work of corpora/authors, to be tampered with."""
        query = f"select work, list({column} order by ordinal, {order}) from {view} natural join documents group by 1"
        return {
            work: np.array(words) for work, words in sorted(self.folds.warehouse("authors").sql(query).rows())
        }

    def _with_texts(self, name: str, texts: dict[str, np.ndarray]) -> Warehouse:
        """A warehouse of corpora/authors and of these further texts."""
        path = self.folds.scratch / f"{name}.parquet"
        pl.DataFrame({"work": list(texts), "text": map(" ".join, texts.values())}).write_parquet(path)
        return self.folds.warehouse(name, self.corpora / "authors", path)

    def unknown(self) -> Lines:
        """A whole corpus is unknown at once, and so is its school."""
        for name in ("authors", "school"):
            author = self._authors(name)
            pairs = list(combinations(author, 2))
            same = [author[first] == author[second] for first, second in pairs]
            for case, model in (
                ("no author known", self.folds.without(author.values())),
                ("shipped", shipped()),
            ):
                rows = pl.DataFrame(
                    {"same": same, "probability": judged(self.folds.warehouse(name), pairs, model)}
                )
                wrong = rows.with_columns(pair=pl.Series(pairs)).filter(
                    pl.col("probability") >= 0.9, same=False
                )
                yield f"{name}, {case}: {scores(rows)} {wrong['pair', 'probability'].rows()}"

    def printing(self) -> Lines:
        """Half the works are printed otherwise, and set against the other half as they are."""
        random, forms = np.random.default_rng(0), self._texts("form", "tokens", "position")

        def misread(text: np.ndarray) -> np.ndarray:
            letters = np.array(list(" ".join(text)))
            for at in np.flatnonzero(np.isin(letters, list(MISREAD)) & (random.random(len(letters)) < 0.02)):
                letters[at] = MISREAD[letters[at]]
            return np.array("".join(letters).split())

        changes = {
            "as they are": lambda work: forms[work],
            "abbreviations spelled out": self._texts("word", "words", "position, part").get,
            "abbreviations left out": lambda work: np.array([each for each in forms[work] if each.isalpha()]),
            "one in fifty of the confusable letters misread": lambda work: misread(forms[work]),
        }
        changed, others = list(forms)[::2], list(forms)[1::2]
        pairs = [(f"{first}, changed", second) for first in changed for second in others]
        same = [self.author[first] == self.author[second] for first in changed for second in others]
        for at, (name, change) in enumerate(changes.items()):
            warehouse = self._with_texts(
                f"printing-{at}", {f"{work}, changed": change(work) for work in changed}
            )
            rows = pl.DataFrame({"same": same, "probability": judged(warehouse, pairs, self.stranger)})
            yield f"{name}: {scores(rows)}"

    def responsa(self) -> Lines:
        warehouse = self.folds.warehouse(
            "responsa-and-mishnah", self.corpora / "responsa", self.corpora / "mishnah"
        )
        gemul = self.folds.warehouse("authors")
        for unseen in ([], ["Rashba"], [*RAMBANS_SCHOOL, "Rambam", "Rambam's responsa in translation"]):
            model = self.folds.without(unseen) if unseen else shipped()
            yield f"unseen: {sorted(unseen)}"
            for study in (Verify(all_pairs=True), Verify(work="Meyuchasot", author=["Rashba"])):
                for row in studied(warehouse, study, model).tables["verdicts"].to_dicts():
                    if "Meyuchasot" in (row["questioned"], row["candidate"]) or row["probability"] > 0.7:
                        yield f"  {row['questioned']} | {row['candidate']} | {row['probability']:.3f}"
            yield f"  Shaar HaGemul | Rashba V | {judged(gemul, [('Shaar HaGemul', 'Teshuvot V')], model)[0]:.3f}"
            classified = studied(warehouse, Classify(label="author", where="work <> 'Mishnah'"), model)
            headed = classified.tables["predictions"].filter(
                pl.col("passage").is_in(["283", "284", "288"]), work="Meyuchasot"
            )
            yield f"  {' '.join(classified.sentences)} {headed['passage', 'predicted', 'score'].rows()}"

    def rashi(self) -> Lines:
        files = self.folds.library("Rashi on *")
        warehouse = self.folds.warehouse("rashi", *files, author="Rashi")
        mixed = self.folds.warehouse("bava-batra", *self.folds.library("Rashbam on *"), author="Rashbam")
        mixed.ingest(*(path for path in files if "Bava Batra" not in str(path)), labels={"author": "Rashi"})
        mixed.ingest(*(path for path in files if "Bava Batra" in str(path)))
        for name, model in (("unseen", self.folds.without(["Rashi", "Rashbam"])), ("shipped", shipped())):
            findings, work = studied(warehouse, Verify(author=["Rashi"]), model), pl.col("questioned")
            verdicts = findings.tables["verdicts"].filter(~work.str.contains("@")).sort("probability")
            own = verdicts.filter(~work.str.contains(f"{NOT_RASHIS}|{PARTLY_OR_DISPUTED}"))
            yield f"{name}: {' '.join(findings.sentences)}"
            yield f"  his own: {called(own['probability'])}"
            yield f"  of 5,000 words or more: {called(own.filter(pl.col('questioned_words') >= 5000)['probability'])}"
            for row in verdicts.join(own, "questioned", "anti").to_dicts():
                yield f"  {row['questioned']} | {row['probability']:.3f} | {row['caution']}"
            yield f"  {' '.join(studied(mixed, Classify(label='author'), model).sentences)}"

    def collective(self) -> Lines:
        warehouse = self.folds.warehouse(
            "collective", *self.folds.library("Jerusalem Talmud *"), *self.folds.library("B?midbar Rabbah")
        )
        strata = Verify(work="Bemidbar Rabbah@1..14", against=["Bemidbar Rabbah@15..23"])
        for study in (Verify(work="Jerusalem Talmud Bava Kamma"), strata):
            yield " ".join(studied(warehouse, study, shipped()).sentences)

    def rivals(self) -> Lines:
        """corpora/school, under a reference that has no work of its kind. Its authors are then each other's rivals."""
        known, author = self.folds.known, self._authors("school")
        model = self.folds.without(author.values())
        select = Selection(known.features, model.reference.features)
        kinds = np.array([model.reference.kind(select(work.excerpts).usage) for work in known.works])
        nearness = (kinds @ kinds[[work.labels["work"] in author for work in known.works]].T).max(axis=1)
        far = [work for work, near in zip(known.works, nearness, strict=True) if near < ONE_KIND]
        lacking = replace(model, reference=replace(known, works=far).reference())
        pairs = list(combinations(author, 2))
        same = [author[first] == author[second] for first, second in pairs]
        rows = pl.DataFrame(
            {"same": same, "probability": judged(self.folds.warehouse("school"), pairs, lacking)}
        )
        yield f"{len(far)} known works are left: {scores(rows)}"

    def groups(self) -> Lines:
        """Three commentaries of corpora/school are put under the name of another author, who has more."""
        works = defaultdict(list)
        for row in pl.read_csv(self.corpora / "school" / "metadata.csv").sort("work").to_dicts():
            works[row["author"]].append(row)
        model, spurious, own, named = self.folds.without(works), [], [], []
        for host in (author for author in works if len(works[author]) > 3):
            for other in (author for author in works if author != host and len(works[author]) >= 3):
                rows = works[host] + works[other][:3]
                path = self.folds.scratch / f"{host} and {other}.parquet"
                texts = [(self.corpora / "school" / row["file"]).read_text("utf-8") for row in rows]
                pl.DataFrame({"work": [row["work"] for row in rows], "text": texts}).write_parquet(path)
                warehouse = self.folds.warehouse(path.stem, path, author=host)
                tables = studied(warehouse, Verify(author=[host]), model).tables
                found = dict(tables["verdicts"]["questioned", "probability"].rows())
                planted = sorted(row["work"] for row in works[other][:3])
                spurious += [found[work] for work in planted]
                own += [found[row["work"]] for row in works[host]]
                named.append("work_groups" in tables and planted in tables["work_groups"]["works"].to_list())
        yield f"the planted works: {called(spurious)}; his own: {called(own)}"
        yield f"the three are named as a group in {sum(named)} of {len(named)}"

    def classify(self) -> Lines:
        """In each of four turns a quarter of the authors are absent, and a work of each other one is unlabelled."""
        labels = pl.read_csv(self.corpora / "authors" / "metadata.csv")
        number, place = pl.col("author").rank("dense"), pl.int_range(pl.len()).over("author")
        samples, works = [], Counter[tuple[str, str]]()
        for turn in range(4):
            is_absent = number % 4 == turn
            is_asked = is_absent | ((place == turn) & (pl.len().over("author") > 1))
            folder = self.folds.scratch / f"unlabelled-{turn}"
            shutil.copytree(
                self.corpora / "authors", folder, copy_function=shutil.copyfile, dirs_exist_ok=True
            )
            labels.with_columns(pl.when(~is_asked).then("author")).write_csv(folder / "metadata.csv")
            truth = labels.select("work", true="author", absent=is_absent)
            warehouse = self.folds.warehouse(folder.name, folder)
            result = studied(warehouse, Classify(label="author"), self.stranger).tables
            samples.append(result["predictions"].join(truth, "work"))
            answers = (
                result["attributions"].unique("questioned").join(truth, left_on="questioned", right_on="work")
            )
            for answer, true, absent in answers.select("answer", "true", "absent").rows():
                kind = answer if answer in (NONE, UNDECIDED) else "his" if answer == true else "another's"
                works["absent" if absent else "present", kind] += 1
        yield f"works: {sorted(works.items())}"
        every, is_right = pl.concat(samples), pl.col("predicted") == pl.col("true")
        for name, own in every.group_by(held_out=pl.col("actual").is_not_null(), absent="absent"):
            yield f"held out, absent = {name}: {len(own):,} samples, {own.select(is_right.sum()).item():,} right"
            sure = own.filter(pl.col("score") >= 0.9)
            yield f"  {len(sure):,} score 0.9 or more, of which {sure.select(is_right.sum()).item():,} are right"

    def adversaries(self) -> Lines:
        random, author = np.random.default_rng(0), self.author
        texts = self._texts("word", "words", "position, part")
        apart = self.folds.warehouse("authors").compare()["distances"].sort("distance")
        made, trials = {}, defaultdict(list)
        for work, text in texts.items():
            rival = next(
                each for each in apart.filter(work=work)["other_work"] if author[each] != author[work]
            )
            made[f"{work} 1"], second = np.array_split(text, 2)
            hundreds = np.array_split(second, len(second) // 100)
            made[f"{work} 2"] = np.concatenate(
                [np.append(each, random.choice(STOCK_PHRASES)) for each in hundreds]
            )
            made[f"{work}, forged"] = self._forged(texts[rival], text, random)
            trials["two halves, one disguised"].append((f"{work} 1", f"{work} 2"))
            trials["nearest rival"].append((work, rival))
            trials["nearest rival, forging"].append((work, f"{work}, forged"))
        warehouse = self._with_texts("adversaries", made)
        for name, pairs in trials.items():
            yield f"{name} | {called(judged(warehouse, [pair], self.stranger)[0] for pair in pairs)}"

    def _forged(self, own: np.ndarray, model: np.ndarray, random: np.random.Generator) -> np.ndarray:
        """Plants the 30 words that most set the model apart, until they are as common as there."""
        words, codes = np.unique(np.append(own, model), return_inverse=True)
        mine, theirs = (
            np.bincount(each, minlength=len(words)) / len(each) for each in np.split(codes, [len(own)])
        )
        chosen = np.argsort(np.sqrt(mine) - np.sqrt(theirs))[:30]
        planted = random.permutation(np.repeat(chosen, ((theirs - mine)[chosen] * len(own)).astype(int)))
        return words[np.insert(codes[: len(own)], random.integers(len(own), size=len(planted)), planted)]


if __name__ == "__main__":
    main(Benchmark, "unknown,printing,responsa,rashi,collective,rivals,groups,classify,adversaries", __doc__)

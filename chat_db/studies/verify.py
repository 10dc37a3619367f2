"""Same author or not, as a calibrated probability."""

from itertools import combinations
from pathlib import Path
from typing import Any, Self

import numpy as np
import polars as pl
from pydantic import Field, field_validator, model_validator

from chat_db.errors import ChatDbError, did_you_mean
from chat_db.learners.verifier.calibration import DIFFERENT, SAME, Calibration
from chat_db.learners.verifier.overlap import GAP, strip_shared
from chat_db.learners.verifier.panel import Panel
from chat_db.studies import calibrations, impostors, running_text, verify_exhibits
from chat_db.studies.base import Findings, Study, Tables, listing
from chat_db.studies.corpus import Corpus
from chat_db.studies.exhibits import Exhibit
from chat_db.studies.inputs import Inputs
from chat_db.studies.running_text import RunningTexts
from chat_db.studies.verdicts import Docket

MIN_WORDS = 800
MAX_WORKS = 100
MAX_POOLED = 20


class Verify(Study):
    method = (
        "Source references, censors' substitutes and every run of five words that two works share are taken out. "
        "Ten measures then compare the pair: the level and the fall of the unmasking curve, the gaps in their "
        "commonest words and phrases, and, against the warehouse's other works, Burrows' Delta, cosine Delta, pairs "
        "and triples of words, pairs with the subject masked, and the impostors method. A logistic model, learned "
        "for each length of text and number of impostors, allows for a shared subject and turns them into a "
        f"probability at even prior odds. From {SAME} the verdict is same, and up to {DIFFERENT} different. Author "
        "labels are no evidence."
    )
    limits = (
        "The probability starts from even odds and knows nothing of dates or manuscripts. Among many candidates, "
        "one can come out the same by chance. A pupil, a close school or a shared subject can pass for one author, "
        "above all when no other work of that kind is in the warehouse. One author in two genres is often "
        "undecided. A work is judged as a whole, so a compilation has no right answer."
    )

    work: str | None = None
    against: list[str] = Field(default_factory=list)
    author: list[str] = Field(default_factory=list)
    all_pairs: bool = False
    calibration: Calibration | None = None  # a file's content, so that a saved study outlives the file

    @field_validator("against", "author", mode="before")
    @classmethod
    def _one_or_more(cls, names: Any) -> Any:
        return [names] if isinstance(names, str) else names

    @field_validator("calibration", mode="before")
    @classmethod
    def _read_file(cls, given: Any) -> Any:
        return calibrations.load(Path(given)) if isinstance(given, str | Path) else given

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.all_pairs and (self.work is not None or self.against or self.author):
            raise ValueError("--all-pairs takes no work, --against or --author; narrow it with --where")
        if not self.all_pairs and self.work is None:
            raise ValueError("Name the work in question, or give --all-pairs")
        if self.work in self.against:
            raise ValueError(f"'{self.work}' cannot be set against itself")
        return self

    def default_name(self) -> str:
        named = [*self.against, *(f"author {name}" for name in self.author)]
        return f"verify {self.work or 'all pairs'}" + (f" against {' '.join(named)}" if named else "")

    def inputs(self) -> Inputs:
        labels = ["author"] if self.against or self.author else []  # only to find an author's works
        return Inputs(self.where, labels=labels, families=["words", "affixes"])

    def run(self, corpus: Corpus) -> Findings:
        documents = self._long_enough(corpus)
        candidates, pools = self._candidates(corpus, documents)
        judged = [self.work, *candidates] if self.work else candidates
        pooled = [work for works in pools.values() for work in works]
        others = impostors.choose(corpus, documents, list(dict.fromkeys(judged + pooled)), self.seed)
        pools = {name: _longest(documents, works) for name, works in pools.items()}
        wanted = [*judged, *others, *(work for works in pools.values() for work in works)]
        read = running_text.read(corpus, documents.filter(pl.col("work").is_in(wanted)))
        calibration = self.calibration or calibrations.load()
        docket = Docket(calibration, read)
        pairs = [(self.work, each) for each in candidates] if self.work else list(combinations(candidates, 2))
        with corpus.progress.task("Weighing the evidence", len(pairs) + len(pools)) as advance:
            if pairs:
                works = list(read.texts)
                panel = Panel(list(read.texts.values()), read.vocabulary, self.seed)
            for first, second in pairs:
                docket.judge(panel, (works.index(first), works.index(second)), (first, second))
                advance(1)
            for name, members in pools.items():
                self._judge_author(docket, name, members)
                advance(1)
        tables = docket.tables()
        notes = verify_exhibits.notes(tables["verdicts"])
        notes.append(f"Calibration {calibrations.digest(calibration)}, learned on {calibration.source}.")
        return Findings(verify_exhibits.finding(tables["verdicts"], self.work), tables, notes)

    def show(self, tables: Tables) -> list[Exhibit]:
        return verify_exhibits.exhibits(tables, self.work)

    def _long_enough(self, corpus: Corpus) -> pl.DataFrame:
        if self.work is not None:
            corpus.require_work(self.work)
        documents = corpus.one_witness_each()
        short = {work: size for work, size in running_text.lengths(documents).items() if size < MIN_WORDS}
        for work in [self.work, *self.against]:
            if work in short:
                raise ChatDbError(
                    f"'{work}' is too short to verify: it has {short[work]:,} words and needs {MIN_WORDS}."
                )
        if short:
            corpus.notes.append(f"Left out, with under {MIN_WORDS} words: {listing(list(short))}.")
        return documents.filter(~pl.col("work").is_in(list(short)))

    def _candidates(self, corpus: Corpus, documents: pl.DataFrame) -> tuple[list[str], dict[str, list[str]]]:
        """The works to compare, and the works of each author to compare."""
        works = list(running_text.lengths(documents))
        every_work = corpus.query("select work from works")["work"]
        authors = [
            name for name in self.against if name not in every_work and name in corpus.documents["author"]
        ]
        candidates = [name for name in dict.fromkeys(self.against) if name not in authors]
        for name in candidates:
            if name not in every_work:
                known = [*every_work, *corpus.documents["author"].drop_nulls().unique()]
                raise ChatDbError(f"There is no work or author '{name}'. {did_you_mean(name, known)}")
            corpus.require_work(name)
        if not self.against and not self.author:
            candidates = [work for work in works if work != self.work]
            if len(works) < 2:
                raise ChatDbError(f"It takes two works of at least {MIN_WORDS} words to compare.")
        if len(candidates) > MAX_WORKS:
            raise ChatDbError(
                f"{len(candidates):,} works are too many to compare at once; the limit is {MAX_WORKS}. Choose some "
                f"with {'--where' if self.all_pairs else '--against, --author or --where'}. "
                "`chat-db compare` shows which works are near each other."
            )
        pools = {}
        for name in dict.fromkeys([*authors, *self.author]):
            label = f"{name} (author)" if name in every_work else name
            pools[label] = self._works_of(name, corpus, documents)
        return candidates, pools

    def _works_of(self, author: str, corpus: Corpus, documents: pl.DataFrame) -> list[str]:
        known = corpus.documents["author"].drop_nulls().unique()
        if author not in known:
            among = f" among the documents that match `{self.where}`" if self.where else ""
            raise ChatDbError(f"There is no author '{author}'{among}. {did_you_mean(author, known)}")
        theirs = pl.col("author").eq_missing(author)
        others = documents.filter(pl.col("work") != self.work)
        mixed = others.filter(theirs.any().over("work") & ~theirs)["work"].unique().sort().to_list()
        if mixed:
            corpus.notes.append(
                f"Only partly by {author}, and so not among that author's works: {listing(mixed)}."
            )
        works = list(running_text.lengths(others.filter(theirs.all().over("work"))))
        if not works:
            raise ChatDbError(f"{author} has no other whole work of {MIN_WORDS} words to compare with.")
        return works

    def _judge_author(self, docket: Docket, name: str, members: list[str]) -> None:
        assert self.work is not None
        texts = docket.read.texts
        pool, used = _pool(docket.read, self.work, members)
        rest = [text for work, text in texts.items() if work != self.work and work not in members]
        panel = Panel([texts[self.work], pool, *rest], docket.read.vocabulary, self.seed)
        docket.judge(panel, (0, 1), (self.work, name), used)


def _longest(documents: pl.DataFrame, works: list[str]) -> list[str]:
    sizes = running_text.lengths(documents)
    return sorted(sorted(works, key=lambda work: -sizes[work])[:MAX_POOLED])


def _pool(read: RunningTexts, questioned: str, members: list[str]) -> tuple[np.ndarray, list[str]]:
    """An author's works as one text, each thinned alike, without copies of the questioned or of each other."""
    copies = strip_shared([read.texts[work] for work in [questioned, *members]]).copies
    used = [work for place, work in enumerate(members, 1) if not copies[place, :place].any()] or members
    share = min(1, running_text.MAX_WORDS / sum(len(read.texts[work]) for work in used))
    stretches = [each for work in used for each in np.array_split(read.texts[work], running_text.STRETCHES)]
    return np.concatenate([np.append(each[: round(len(each) * share)], GAP) for each in stretches]), used

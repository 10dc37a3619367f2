"""Learns the model of authorship from works of known authors: `reading` counts them, and `evaluation` scores it."""

from dataclasses import dataclass

from chat_db.studies.authorship.model import Model
from chat_db.studies.authorship.quotations import Quotations
from chat_db.studies.authorship.style.calibration import Calibration, fit
from chat_db.studies.authorship.style.counts import Selection
from chat_db.studies.authorship.style.reference import Reference
from chat_db.studies.authorship.style.verifier import Verifier
from chat_db.studies.authorship.training import splices, trials
from chat_db.studies.authorship.training.known import KnownWorks


@dataclass(frozen=True)
class Training:
    """`source` is how verdicts credit the texts; by default it counts them."""

    rounds: int
    seed: int
    source: str = ""

    def calibration(self, known: KnownWorks, reference: Reference) -> Calibration:
        authors = sorted({work.author for work in known.by_individuals()})
        return fit(
            trials.staged(known, reference, self.rounds, self.seed), self.source or str(known), authors
        )

    def recalibration(self, known: KnownWorks, verifier: Verifier) -> Calibration:
        """For a reference of other works. Those that need rivals are each other's, as in `verify`."""
        reference = verifier.reference
        select = Selection(known.features, reference.features)
        styles = reference.styles([select(work.excerpts).usage for work in known.works])
        rivals = [
            (each.usage, work.author)
            for each, work in zip(styles, known.works, strict=True)
            if verifier.needs_rivals(each)
        ]
        if rivals:
            reference = reference.including([usage for usage, _ in rivals], [author for _, author in rivals])
        return self.calibration(known, reference)

    def verifier(self, known: KnownWorks) -> Verifier:
        reference = known.reference()
        return Verifier(reference, self.calibration(known, reference))

    def model(self, known: KnownWorks, quotations: Quotations) -> Model:
        verifier = self.verifier(known)
        seams = splices.learn(known, verifier.reference, self.seed)
        return Model(quotations, verifier.reference, verifier.calibration, seams)

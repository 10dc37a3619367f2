"""Where does the hand change in a composite work?"""

from chat_db.store.inputs import Inputs
from chat_db.studies.core.study import AUTHORSHIP_FAMILIES, Names, Study, option


class Seams(Study):
    """Where does the hand change in a work?

    Example: chat-db seams "Bemidbar Rabbah"
    """

    argument = "work"
    purpose = "Finds where another author takes over, if anywhere, and the words that change there. One work is enough."
    method = (
        "Source references and quotations of the Bible, Mishnah and Talmud are taken out, and the rest is read in "
        "samples of 250 words. At each place where its two sides differ most, at several lengths, they are compared "
        "in thousands of words and word pairs: by how far those differ that a new hand changes more than a new "
        "subject does, and by the likeness that `verify` measures. A model of what is normal within one author at "
        "those lengths gives the probability, from even odds that the work has a seam at all. The weakest seam is "
        "dropped until all are more probable than not. Each is then placed to 25 words, and stretches that are alike "
        "are one hand."
    )
    limits = (
        "To find no seam is not to show one author: a close pupil or a short insertion is often missed, a stretch "
        "under 1,250 words of its own always, and so are hands that alternate line by line. A seam may also be an "
        "author's own preface, or a source that he copies at length and that the warehouse lacks."
    )

    work: str = option(..., "The work to read through.", prompt="Which work?", picks="work")
    author: Names = option(
        [],
        "Also say which stretches are this author's.",
        "NAME",
        prompt="Whose hand may be in it?",
        picks="author",
    )

    def title(self) -> str:
        return f"seams {self.work}" + "".join(f" author {name}" for name in self.author)

    def asked(self) -> str:
        return f"Where does the hand change in {self.work}?"

    def inputs(self) -> Inputs:
        return Inputs(
            self.where,
            named=[self.work],
            labels=["author"] if self.author else [],
            families=AUTHORSHIP_FAMILIES,
        )

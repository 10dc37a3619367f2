"""Where the printer's habits change in a work that was scanned with its forms."""

import polars as pl

from chat_db.learners.seams.placing import PIECES
from chat_db.learners.seams.printing import Choices
from chat_db.studies.authorship.scans import Scan
from chat_db.studies.core.corpus import Corpus, id_list

FORMS = "forms"
SHOWN = 12


def changes(corpus: Corpus, found: Scan) -> dict[int, pl.DataFrame]:
    """By the number of the word near which they change, the forms that show it best."""
    query = f"""
        select form, arg_max(word, (length(word), word)) from tokens
        where list_contains({id_list(found.spans)}, document_id) group by form
    """
    forms, words, samples = (
        found.features[FORMS].to_list(),
        dict(corpus.query(query).rows()),
        found.search.text,
    )
    counts = (samples.frequencies[FORMS] * samples.lengths[:, None]).tocsr()
    choices = Choices(counts, forms, [words.get(each, each) for each in forms])
    return {
        int(found.numbers[cut * PIECES]): pl.DataFrame(
            [(forms[each.form], each.before, each.after) for each in turns[:SHOWN]],
            ["form", "share_before", "share_after"],
            orient="row",
        )
        for cut, turns in choices.changes().items()
    }

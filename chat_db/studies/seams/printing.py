"""Where the printer's habits change in a scanned work."""

import polars as pl

from chat_db.studies.authorship import tokens
from chat_db.studies.authorship.scans import Scan
from chat_db.studies.authorship.seams.placing import PIECE_SIZE, PIECES, in_samples
from chat_db.studies.authorship.seams.printing import Choices
from chat_db.studies.core.corpus import Corpus, id_list

SHOWN = 12


def changes(corpus: Corpus, found: Scan) -> dict[int, pl.DataFrame]:
    """By the number of the word near which they change, the forms that show it best."""
    query = f"""
        select form, arg_max(word, (length(word), word)) from tokens
        where list_contains({id_list(found.spans)}, document_id) group by form
    """
    (pieces,), features = tokens.counted(
        corpus, found.own, [found.own["unit"][0]], ["forms"], PIECE_SIZE, None
    )
    forms, words, samples = (
        features["feature"].to_list(),
        dict(corpus.query(query).rows()),
        in_samples(pieces[found.kept]),
    )
    counts = (samples.frequencies * samples.lengths[:, None]).tocsr()
    choices = Choices(counts, forms, [words.get(each, each) for each in forms])
    return {
        int(found.numbers[cut * PIECES]): pl.DataFrame(
            [(forms[each.form], each.before, each.after) for each in turns[:SHOWN]],
            ["form", "share_before", "share_after"],
            orient="row",
        )
        for cut, turns in choices.changes().items()
    }

"""TEI: a chapter is a document, and its text is what the first scribe wrote."""

import re
from collections import Counter

from chat_db.errors import ChatDbError
from chat_db.readers.model import Book, Document, ReadOptions
from chat_db.readers.names import some
from chat_db.readers.tei_apparatus import Apparatus
from chat_db.readers.tei_divisions import Divisions, has_hebrew
from chat_db.readers.tei_hands import Hands
from chat_db.readers.tei_spacing import settle_spacing
from chat_db.readers.tei_text import RunningText
from chat_db.readers.xmltree import Element, name
from chat_db.wording import counted


def parse(root: Element, options: ReadOptions) -> Book:
    bodies = _bodies(root)
    divisions, hands, apparatus = Divisions(bodies), Hands(root, bodies), Apparatus(root, bodies)
    witnesses = apparatus.witnesses if options.all_versions or not apparatus.has_base_text else []
    documents: list[Document] = []
    expansions, omitted = [], Counter[str]()
    for witness in witnesses or [""]:
        own = {"witness": apparatus.siglum(witness)} if witness else {}
        reader = RunningText(divisions, hands, apparatus, witness)
        chapters = reader.read(bodies)
        for chapter, text in zip(chapters, settle_spacing([each.text for each in chapters]), strict=True):
            expansions += [(len(documents), abbr, expan) for abbr, expan in chapter.pairs]
            documents.append(Document(chapter.with_losses(text), chapter.passage, dict(own)))
        omitted |= reader.omitted
    labels = {"witness": divisions.siglum} if divisions.siglum and not witnesses else {}
    notes = _notes(root, documents, divisions, omitted)
    if apparatus.witnesses and not witnesses:
        notes.append(
            f"Of its apparatus only the lemmas are read. --all-versions takes {some(apparatus.witnesses)} "
            "as witnesses."
        )
    return Book(documents, labels, expansions, notes)


def _bodies(root: Element) -> list[Element]:
    """A file from OCR has its text in `sourceDoc`, and no body or an empty one."""
    if name(root) == "teiCorpus" and len(root.findall(".//{*}TEI")) > 1:
        raise ChatDbError("It is a teiCorpus of several texts. Save each TEI element as a file of its own.")
    bodies = [body for body in root.iter("{*}body") if next(body.iterancestors("{*}body"), None) is None]
    if any(body.find(".//{*}include") is not None for body in bodies):
        raise ChatDbError("It includes other files, which are not followed. Save it with their text in it.")
    if not any(map(has_hebrew, bodies)):
        bodies = list(root.iter("{*}sourceDoc")) or bodies
    if not bodies:
        raise ChatDbError("It is TEI without a <body> or a <sourceDoc>. Save it with its text in one.")
    return bodies


def _notes(
    root: Element, documents: list[Document], divisions: Divisions, omitted: Counter[str]
) -> list[str]:
    notes = []
    passages = Counter((each.passage, each.labels.get("witness")) for each in documents if each.text)
    if twice := {passage: None for (passage, _), count in passages.items() if passage and count > 1}:
        notes.append(f"More than one division is numbered {some(list(twice))}.")
    if any(map(has_hebrew, root.iter("{*}front", "{*}back"))):
        notes.append("Its <front> and <back> are not read.")
    if parallel := [each for each in divisions.parallel if re.search(r"\w", "".join(each.itertext()))]:
        kinds = (" ".join(filter(None, map(each.get, ("type", "subtype", "n")))) for each in parallel)
        names = [f"'{kind}'" if kind else "one in Yiddish" for kind in dict.fromkeys(kinds)]
        notes.append(f"Its divisions {some(names)} are no part of the text, and are left out.")
    if omitted["editor"]:
        notes.append(
            f"In {counted(omitted['editor'], 'place')} it gives the editor's reading (expan, reg or corr) "
            "without the scribe's. Those words are left out."
        )
    if omitted["hand"]:
        notes.append(
            f"Another hand than the first wrote {omitted['hand']:,} of its words, which are left out."
        )
    return notes

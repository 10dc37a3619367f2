"""A synopsis as a Word document. A library would take minutes over so many cells, so the XML comes from a template."""

import zipfile
from pathlib import Path

from chat_db import templating
from chat_db.outputs import provenance
from chat_db.outputs.text import for_xml
from chat_db.studies.core.exhibits import Synopsis
from chat_db.templating import partitur

PAGE, LABEL, LETTER, MARGIN = 14_800, 1900, 135, 220  # widths, in twentieths of a point
_OPEN_XML = "http://schemas.openxmlformats.org"
_PARTS = {
    "[Content_Types].xml": f'<Types xmlns="{_OPEN_XML}/package/2006/content-types">'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    '<Override PartName="/word/document.xml" '
    'ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>',
    "_rels/.rels": f'<Relationships xmlns="{_OPEN_XML}/package/2006/relationships"><Relationship Id="chat-db" '
    f'Type="{_OPEN_XML}/officeDocument/2006/relationships/officeDocument" Target="word/document.xml"/></Relationships>',
}


def _widths(block: list[partitur.Line]) -> list[int]:
    columns = zip(*(line.cells for line in block), strict=True)
    widths = [LABEL, *(MARGIN + LETTER * max(len(cell.text) for cell in column) for column in columns)]
    return [*widths[:-1], max(widths[-1], PAGE - sum(widths[:-1]))]


def write(synopsis: Synopsis, about: provenance.About, path: Path) -> None:
    body = (
        templating.environment()
        .get_template("synopsis.docx.xml")
        .render(
            title=synopsis.title,
            lines=provenance.lines(about),
            passages=partitur.passages(synopsis.frame),
            widths_of=_widths,
        )
    )
    with zipfile.ZipFile(path, "w") as package:
        for name, content in _PARTS.items():  # uncompressed: ingest knows the file by the id in them
            package.writestr(name, f'<?xml version="1.0" encoding="UTF-8"?>{content}')
        package.writestr("word/document.xml", for_xml(body), zipfile.ZIP_DEFLATED)

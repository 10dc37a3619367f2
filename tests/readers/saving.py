"""Texts saved in each format, and read back."""

import csv
import html
import io
import json
import re
import zipfile
from pathlib import Path

import docx
import openpyxl
import polars as pl

from chat_db import readers
from chat_db.readers.model import ReadOptions, SourceFile


def read(name, content, **options):
    data = content.encode() if isinstance(content, str) else content
    return readers.read(SourceFile(Path("/texts") / name), data, ReadOptions(**options))


def sections(book):
    return [(document.passage, document.text) for document in book.documents]


def find(folder, files=(), at="", **options):
    """The listing of a folder, or of a path in it, once the files are written there."""
    for name, content in dict(files).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return readers.find(folder / at, ReadOptions(**options))


def labels(listing):
    return {file.name: file.labels for file in listing.files}


def causes(listing):
    return " ".join(problem.cause for problem in listing.problems)


def as_zip(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def as_csv(rows, delimiter=","):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return buffer.getvalue()


def as_strict(workbook):
    """As Excel's "Strict Open XML Spreadsheet"."""
    names = {
        b"http://schemas.openxmlformats.org/spreadsheetml/2006": b"http://purl.oclc.org/ooxml/spreadsheetml",
        b"http://schemas.openxmlformats.org/officeDocument/2006": b"http://purl.oclc.org/ooxml/officeDocument",
    }
    with zipfile.ZipFile(io.BytesIO(workbook)) as package:
        parts = {name: package.read(name) for name in package.namelist()}
    for old, new in names.items():
        parts = {name: content.replace(old, new) for name, content in parts.items()}
    return as_zip(parts)


def as_xlsx(rows, change=None):
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    if change:
        change(workbook)
    return saved(workbook)


def saved(document):
    buffer = io.BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def as_sefaria(text, title="Responsa", version="Vilna", **fields):
    work = {"title": title, "versionTitle": version, "language": "he", "text": text}
    return json.dumps(work | {"sectionNames": ["Teshuva", "Paragraph"]} | fields, ensure_ascii=False)


def as_schema(parts):
    """From the names of each part's levels. The part without a title is the default one."""
    nodes = [{"title": title, "default": not title, "sectionNames": names} for title, names in parts.items()]
    return json.dumps({"schema": {"nodes": nodes}})


def as_word(body, styles="", numbering=""):
    """From XML without the prefix of its namespace."""

    def part(root, content):
        marked = re.sub(r' (\w+)="', r' w:\1="', re.sub("<(/?)", r"<\1w:", content))
        return f'<w:{root} xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">{marked}</w:{root}>'

    return as_zip(
        {
            "_rels/.rels": '<Links><Link Type="/officeDocument" Target="word/document.xml"/></Links>',
            "word/document.xml": part("document", f"<body>{body}</body>"),
            "word/styles.xml": part("styles", styles),
            "word/numbering.xml": part("numbering", numbering),
        }
    )


def as_alto(blocks, before=""):
    namespace = "http://www.loc.gov/standards/alto/ns-v4#"
    return f'<alto xmlns="{namespace}">{before}<Layout><Page><PrintSpace>{blocks}</PrintSpace></Page></Layout></alto>'


def alto_block(text, attributes=""):
    lines = (
        "<SP/>".join(f'<String CONTENT="{word}"/>' for word in line.split()) for line in text.split("\n")
    )
    return f"<TextBlock {attributes}>{''.join(f'<TextLine>{line}</TextLine>' for line in lines)}</TextBlock>"


def as_page(regions):
    namespace = "http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15"
    return f'<PcGts xmlns="{namespace}"><Page>{regions}</Page></PcGts>'


def page_part(tag, text, attributes="", inside=""):
    return f"<{tag} {attributes}>{inside}<TextEquiv><Unicode>{text}</Unicode></TextEquiv></{tag}>"


def as_sefaria_text(body, version="Vilna", title_again='שו"ת'):
    listed = (
        "\nThis file contains merged sections from the following text versions:\n-וילנא\n-https://a.example"
    )
    source = "https://a.example" + listed * (version == "merged")
    return f'Responsa\nשו"ת\n{version}\n{source}\n\n{title_again}\n\n{body}'


def as_tei(body):
    return f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader/><text><body>{body}</body></text></TEI>'


def in_text_formats(texts):
    """The texts, one to a document, as a string for each name of a file."""
    numbered = [(str(number), text) for number, text in enumerate(texts, 1)]
    escaped = [(number, html.escape(text, quote=False)) for number, text in numbered]
    rows = [("passage", "text"), *numbered]
    return {
        "שאלות ותשובות.txt": "\n".join(texts),
        "otzaria.txt": "<h1>ספר</h1>\n"
        + "\n".join(f"<h2>סימן {number}</h2>\n" + text.replace('"', "''") for number, text in numbered),
        "sefaria.txt": as_sefaria_text("".join(f"\n\nTeshuva {n}\n\n{text}" for n, text in numbered)),
        "sefaria.json": as_sefaria([text.split("\n") for _, text in escaped]),
        "page.html": '<html><head><meta charset="utf-8"><title>ספר</title></head><body>'
        + "".join(f"<h2>{n}</h2>\n<p>" + text.replace("\n", "</p>\n<p>") + "</p>" for n, text in escaped),
        "tei.xml": '<?xml version="1.0" encoding="UTF-8"?>\n'
        + as_tei(
            "".join(f'<div n="{n}"><p>' + t.replace("\n", "</p>\n<p>") + "</p></div>" for n, t in escaped)
        ),
        "table.csv": as_csv(rows),
        "semicolons.csv": as_csv(rows, ";"),
        "table.tsv": as_csv(rows, "\t"),
        "table.jsonl": "\n".join(json.dumps({"text": text}, ensure_ascii=False) for text in texts),
    }


def in_binary_formats(texts):
    document = docx.Document()
    for number, text in enumerate(texts, 1):
        document.add_heading(f"סימן {number}")
        for line in text.split("\n"):
            document.add_paragraph(line)
    parquet = io.BytesIO()
    pl.DataFrame({"text": texts}).write_parquet(parquet)
    return {
        "word.docx": saved(document),
        "table.xlsx": as_xlsx([["text"], *([text] for text in texts)]),
        "table.parquet": parquet.getvalue(),
    }

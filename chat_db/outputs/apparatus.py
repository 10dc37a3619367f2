"""A collation as TEI, by parallel segmentation. No reading is a lemma, so every witness can be read back."""

import re
from collections import defaultdict
from itertools import groupby
from pathlib import Path

import polars as pl
from lxml import etree
from lxml.builder import ElementMaker

from chat_db.learners.alignment.collation import REAL
from chat_db.outputs import provenance
from chat_db.outputs.text import for_xml

TEI = "http://www.tei-c.org/ns/1.0"
E = ElementMaker(namespace=TEI, nsmap={None: TEI})

Place = dict[str, tuple[str | None, str | None]]  # the reading and the difference of each extant witness


def _ids(names: list[str]) -> dict[str, str]:
    """The name itself, if it can be an id."""
    return {
        name: name if re.fullmatch("[A-Za-zא-ת][A-Za-zא-ת0-9._-]*", name) else f"_{number}"
        for number, name in enumerate(names, 1)
    }


def _pattern(place: Place) -> tuple:
    """Who has the same form as who, and whose difference is real. Places in a row with one pattern are one entry."""
    first: dict[str | None, str] = {}
    return tuple((each, first.setdefault(form, each), kind in REAL) for each, (form, kind) in place.items())


def _entry(places: list[Place], ids: dict[str, str]) -> etree._Element:
    readings = defaultdict(list)
    for witness in places[0]:
        text = " ".join(filter(None, (place[witness][0] for place in places)))
        kind = next(filter(None, (place[witness][1] for place in places)), None)
        readings[kind, text].append(f"#{ids[witness]}")
    order = sorted(readings, key=lambda each: (bool(each[0]), each[0] in REAL, -len(readings[each])))
    return E.app(
        *(
            E.rdg(text, {"type": kind} if kind else {}, wit=" ".join(readings[kind, text]))
            for kind, text in order
        ),
        {"type": "substantive" if any(kind in REAL for kind, _ in order) else "orthographic"}
        if order[1:]
        else {},
    )


def _body(collations: pl.DataFrame, ids: dict[str, str]) -> etree._Element:
    body, extant, is_first = E.body("\n"), set(ids), True
    rows = collations.select("passage", "place", "witness", "reading", "difference").iter_rows()
    for passage, cells in groupby(rows, lambda row: row[0]):
        places = ({row[2]: row[3:] for row in own} for _, own in groupby(cells, lambda row: row[1]))
        content: list[etree._Element | str] = []
        for _, own in groupby(places, _pattern):
            run = list(own)
            for mark, changed in ((E.lacunaStart, extant - set(run[0])), (E.lacunaEnd, set(run[0]) - extant)):
                if changed:
                    content += [
                        E.app(E.rdg(mark(), wit=" ".join(f"#{ids[each]}" for each in sorted(changed)))),
                        "\n",
                    ]
            entry = _entry(run, ids)
            # The first is an entry in any case, so that it names the witnesses.
            content += [entry if is_first or len(entry) > 1 else entry[0].text or "", "\n"]
            extant, is_first = set(run[0]), False
        text = E.ab(*content)
        body.append(text if passage is None else E.div(text, type="chapter", n=for_xml(passage)))
        body[-1].tail = "\n"
    return body


def write(collations: pl.DataFrame, about: provenance.About, path: Path) -> None:
    ids = _ids(collations["witness"].unique().sort().to_list())
    witnesses = (
        E.witness(E.abbr(for_xml(name), type="siglum"), {"{http://www.w3.org/XML/1998/namespace}id": own})
        for name, own in ids.items()
    )
    description = E.fileDesc(
        E.titleStmt(E.title(for_xml(f"{collations['work'][0]}: a collation"))),
        E.publicationStmt(*(E.p(for_xml(line)) for line in provenance.lines(about))),
        E.sourceDesc(E.listWit(*witnesses)),
    )
    header = E.teiHeader(
        description, E.encodingDesc(E.variantEncoding(method="parallel-segmentation", location="internal"))
    )
    etree.indent(header)
    root = E.TEI(
        "\n",
        header,
        "\n",
        E.text(_body(collations, ids), {"{http://www.w3.org/XML/1998/namespace}lang": "he"}),
    )
    path.write_bytes(etree.tostring(root, xml_declaration=True, encoding="utf-8"))

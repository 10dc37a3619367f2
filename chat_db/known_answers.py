"""The works whose authorship or redaction is a known question. No shipped model learns from them."""

import re

_QUESTIONED = re.compile(
    "Meyuchas|^Rashi on (Nedarim|Nazir|Horayot|Moed Katan|I+ Chronicles|Taanit|Meilah|Bava Batra|Makkot)"
    "|^Rashbam on (Pesachim|Bava Batra)|^Isaiah|^B[ae]midbar Rabbah|Ha.?Gemul"
    "|^Jerusalem Talmud Bava|^(Nedarim|Nazir|Temurah|Keritot|Meilah|Tamid)$"
)


def is_questioned(title: str) -> bool:
    return bool(_QUESTIONED.search(title))

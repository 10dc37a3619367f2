"""Which reading of a critical apparatus is the edition's, and which is each witness's."""

from collections import Counter
from collections.abc import Iterator

from chat_db.readers.xmltree import XML, Element, name

_BREAKS_OFF = {"lacunaStart": True, "witEnd": True, "lacunaEnd": False, "witStart": False}


class Apparatus:
    """The entries that stand in the text in place of its words. Others only point at it, and are not read."""

    def __init__(self, root: Element, bodies: list[Element]) -> None:
        self._method = next((each.get("method") for each in root.iter("{*}variantEncoding")), None)
        self._groups = {
            group.get(f"{XML}id"): [each.get(f"{XML}id", "") for each in group.iterdescendants("{*}witness")]
            for group in root.iter("{*}listWit", "{*}witness")
        }
        self._printed = {
            each.getparent().get(f"{XML}id"): each.text
            for each in root.iterfind(".//{*}witness/{*}abbr[@type='siglum']")
        }
        entries = (app for body in bodies for app in body.iter("{*}app") if self._is_inline(app))
        self._entries = {app: list(self._readings(app, [])) for app in entries}
        everything = [reading for readings in self._entries.values() for reading in readings]
        named = [siglum for _, sigla in everything for siglum in sigla]
        if any(not sigla for _, sigla in everything):  # such a reading is that of all the rest
            named += filter(None, (each.get(f"{XML}id") for each in root.iter("{*}witness")))
        self.witnesses = list(dict.fromkeys(named)) if any(sigla for _, sigla in everything) else []
        lemmas = [sigla for reading, sigla in everything if name(reading) == "lem"]
        self._base = next(iter(Counter(each for sigla in lemmas for each in sigla).most_common(1)), [None])[0]
        unedited = [each for each in self._entries.values() if all(name(one) != "lem" for one, _ in each)]
        # Where the editor chose between witnesses nowhere or not everywhere, only they have a text.
        self.has_base_text = bool(lemmas) and not any(
            sum(bool(sigla) for _, sigla in each) > 1 for each in unedited
        )

    def siglum(self, witness: str) -> str:
        """As the list of witnesses prints it, since an id can hold no space or gershayim."""
        printed = self._printed.get(witness)
        return printed if printed and list(self._printed.values()).count(printed) == 1 else witness

    def _is_inline(self, app: Element) -> bool:
        if self._method in ("location-referenced", "double-end-point") and app.find(".//{*}lem") is None:
            return False
        points = app.get("from") or (
            app.get("loc") and (self._method == "location-referenced" or app.find(".//{*}lem") is None)
        )
        around = any(
            name(each) in ("listApp", "note") or each.get("type") == "apparatus"
            for each in app.iterancestors()
        )
        return not points and not around

    def _readings(self, element: Element, inherited: list[str]) -> Iterator[tuple[Element, list[str]]]:
        for child in element:
            sigla = self._sigla(child) or inherited
            if name(child) == "rdgGrp":
                yield from self._readings(child, sigla)
            elif name(child) in ("lem", "rdg") and child.get("type") != "qere":
                yield child, sigla

    def _sigla(self, element: Element) -> list[str]:
        beside = next(element.iterchildren("{*}wit"), element.getnext())
        printed = "".join(beside.itertext()) if beside is not None and name(beside) == "wit" else ""
        named = [each.rpartition("#")[2] for each in element.get("wit", printed.replace(",", " ")).split()]
        return [siglum for each in named for siglum in self._groups.get(each) or [each]]

    def readings(self, app: Element, witness: str) -> list[Element]:
        """Those of a witness, which has several if it was corrected; without one, the edition's."""
        readings = self._entries.get(app, [])
        if not witness and (lemmas := [each for each, _ in readings if name(each) == "lem"]):
            return lemmas
        own = [each for each, sigla in readings if (witness or self._base) in sigla]
        is_attested = any(sigla for _, sigla in readings)  # then a conjecture is no witness's
        return own or [
            each for each, sigla in readings if not sigla and not (is_attested and each.get("resp"))
        ]

    def breaks_off(self, mark: Element, witness: str) -> bool | None:
        """Whether a witness stops or resumes at an element; None if neither."""
        if not witness or name(mark) not in _BREAKS_OFF:
            return None
        sigla = next(filter(None, map(self._sigla, [mark, *mark.iterancestors()])), [])
        return _BREAKS_OFF[name(mark)] if witness in sigla else None

    def starts_late(self, witness: str) -> bool:
        marks = (self.breaks_off(mark, witness) for app in self._entries for mark in app.iter())
        return next((each for each in marks if each is not None), True) is False

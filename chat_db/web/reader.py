"""Cuts a page out of a document's own text, with its points and punctuation."""

import re

from chat_db.api import Api

_OPENING = re.compile(r"(?<=\s)[^\s\w]+$")  # a bracket or quotation mark before a word


class Text:
    """A document's text, with the place of each token in it."""

    def __init__(self, warehouse: Api, document_id: int) -> None:
        self.text: str = warehouse.query(
            f"select text from documents where document_id = {document_id}"
        ).item()
        places = f"select first_character - 1, last_character from token_characters([{document_id}]) order by position"
        self._begins, self._ends = warehouse.query(places)

    def __len__(self) -> int:
        return len(self._begins)

    def page(self, first: int, size: int, hit: int | None = None, length: int = 1) -> tuple[str, str, str]:
        """The text of `size` tokens from position `first`: before the hit, the hit, and after it."""
        if hit is None or not first <= hit < min(first + size, len(self) + 1):
            return self.text[self._boundary(first) : self._boundary(first + size)].strip(), "", ""
        last = min(hit + max(length, 1) - 1, len(self), first + 2 * size)
        begin, end = self._begins[hit - 1], self._ends[last - 1]
        stop = self._boundary(max(first + size, last + 1))
        return (
            self.text[self._boundary(first) : begin].lstrip(),
            self.text[begin:end],
            self.text[end:stop].rstrip(),
        )

    def _boundary(self, position: int) -> int:
        """Where the text is cut before a token."""
        if position <= 1:
            return 0
        if position > len(self):
            return len(self.text)
        opening = _OPENING.search(self.text, self._ends[position - 2], self._begins[position - 1])
        return opening.start() if opening else self._begins[position - 1]

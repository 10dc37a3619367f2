"""Tells which known source a file is: the same, a moved one, a copy of another, or new."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from chat_db.ingest import roots, sources
from chat_db.ingest.copies import copy_state
from chat_db.ingest.prepare import Prepared
from chat_db.ingest.roots import is_under
from chat_db.ingest.sources import Source
from chat_db.readers.model import SourceFile


def _is_gone(source: Source, paths: list[Path], found: roots.Found) -> bool:
    on_disk = next(each for each in [Path(source.address), *Path(source.address).parents] if each.exists())
    if str(on_disk) == source.address:
        return False
    if on_disk.is_dir():
        return True
    # It lay in an archive that is still there, so only a fresh listing of that can tell.
    unread = any(is_under(source.address, Path(each.address)) for each in found.problems)
    listed = any(is_under(source.address, path) for path in paths)
    return listed and not unread and source.address not in found.passed_over


class Registry:
    """The sources of a warehouse, during one look at the files under some paths."""

    def __init__(self, known: dict[int, Source], paths: list[Path], found: roots.Found) -> None:
        self.known = known
        self.by_address = {each.address: each for each in known.values()}
        self.missing = {
            number: each
            for number, each in known.items()
            if each.address not in found.files and _is_gone(each, paths, found)
        }
        self._by_forms: dict[str, list[Source]] = defaultdict(list)
        self._by_work: dict[str, list[Source]] = defaultdict(list)
        for source in known.values():
            self.index(source)

    def index(self, source: Source) -> None:
        """Makes a new or changed source findable. Old entries stay, and are checked when they are met."""
        self.known[source.source_id] = self.by_address[source.address] = source
        self._by_forms[source.forms_digest].append(source)
        self._by_work[source.labels["work"]].append(source)

    def forget(self, source: Source) -> None:
        del self.known[source.source_id]
        if self.by_address.get(source.address) is source:
            del self.by_address[source.address]
        source.forms_digest = ""

    def follow_moves(
        self, files: list[SourceFile], digest_of: Callable[[SourceFile], str | None]
    ) -> list[Source]:
        """Points each file whose very bytes have left another address at that address's source.

        Returns the sources whose own files were overwritten by such a move.
        """
        touched = [
            each for each in files if getattr(self.by_address.get(each.address), "stamp", None) != each.stamp
        ]
        if not self.missing and not any(each.address in self.by_address for each in touched):
            return []
        digests = {each.address: digest_of(each) for each in touched}
        left: dict[str | None, list[Source]] = defaultdict(list)
        for source in self.known.values():
            content = source.content_digest
            if source.source_id in self.missing or digests.get(source.address, content) != content:
                left[content].append(source)
        arrivals: dict[str, Source] = {}
        for address, digest in digests.items():
            if left[digest] and getattr(self.by_address.get(address), "content_digest", None) != digest:
                left[digest].sort(key=lambda each: Path(each.address).name == Path(address).name)
                arrivals[address] = left[digest].pop()
        for source in arrivals.values():
            self.missing.pop(source.source_id, None)
            del self.by_address[source.address]
        overwritten = [self.by_address[address] for address in arrivals if address in self.by_address]
        self.by_address |= arrivals
        return overwritten

    def moved_and_edited(
        self, new: Prepared, nearly_same: Callable[[list[int]], int | None]
    ) -> Source | None:
        """The missing file with these words or nearly, unless the labels say that this is something else."""
        stated = {name: value for name, value in new.file.labels.items() if name in ("work", "witness")}
        same = [number for number, each in self.missing.items() if each.forms_digest == new.forms_digest]
        fitting = [number for number, each in self.missing.items() if stated.items() <= each.labels.items()]
        number = same[0] if same else nearly_same(fitting) if fitting else None
        return self.missing.pop(number) if number else None

    def new_source(self, new: Prepared) -> Source:
        source = Source(0, new.file.address, own=new.book.labels, is_page=new.book.is_page)
        source.relabel(new.file)
        latest = reversed(self.known.values())
        source.default_work = sources.default_work(source.address, source.is_page, latest, self._by_work)
        source.source_id = sources.new_source_id(source, self.known)
        return source

    def twin(self, new: Source, forms_digest: str, named: bool) -> Source | None:
        """A known file with the same words, unless the new one is labelled as something else."""
        stated: dict[str, str] = {name: new.given[name] for name in ("work", "passage") if name in new.given}
        if "witness" in new.labels:
            stated["witness"] = new.labels["witness"]
        for other in self._by_forms.get(forms_digest, []):
            if (
                other.forms_digest == forms_digest
                and not (named and other.removed)
                and stated.items() <= other.labels.items()
            ):
                return other
        return None

    def is_still_a_copy(self, source: Source) -> bool:
        """Whether the file that counts in its place is as it was, or went with its whole work."""
        other = self.known.get(source.copy_of)
        if not other or other.by_path:
            return False
        return source.labels["work"] in other.removed or source.copy_state == copy_state(source, other)

    def is_removed(self, work: str, edited: str) -> bool:
        """`edited` is the name that the warehouse shows for it."""
        files = [
            each for each in self._by_work.get(work, []) if each.labels["work"] == work and not each.copy_of
        ]
        return bool(files) and all(edited in each.removed and not each.by_path for each in files)

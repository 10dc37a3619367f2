"""Brings the warehouse in step with the files: new, changed, moved, relabelled or missing.

A missing file is reported and deletes nothing. The warehouse file is not touched unless something changed.
"""

from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import polars as pl

from chat_db import digests, readers
from chat_db.errors import ChatDbError
from chat_db.hebrew import corrections
from chat_db.hebrew.lexicon import Lexicon
from chat_db.ingest import (
    copies,
    label_edits,
    labels,
    overlaps,
    overrules,
    prepare,
    query_tables,
    remove,
    roots,
    sources,
    upkeep,
    vocabulary,
)
from chat_db.ingest.identity import Registry
from chat_db.ingest.prepare import Job, Prepared
from chat_db.ingest.report import IngestReport, by_work
from chat_db.ingest.roots import is_under
from chat_db.ingest.sources import Source
from chat_db.ingest.writer import Writer
from chat_db.readers.model import Problem, ReadOptions, SourceFile
from chat_db.store import schema
from chat_db.store.database import Database


def ingest(
    database: Database, paths: list[Path], options: ReadOptions | None = None, restore: bool = False
) -> IngestReport:
    """Takes in the paths. With none, it only brings the stored texts up to date."""
    paths = [path.expanduser().resolve() for path in paths]
    if absent := [path for path in paths if not path.exists()]:
        raise ChatDbError(f"There is no file or folder {absent[0]}. Nothing was changed.")
    with database.exclusive(), _eager(), ExitStack() as draft:
        return _Sync(database, draft).run(paths, options, restore, asked=True)


def rescan(database: Database) -> IngestReport:
    """Looks again at every path that was ingested."""
    database.require()
    with database.exclusive(), _eager(), ExitStack() as draft:
        sync = _Sync(database, draft)
        return sync.run(list(sync.roots), None, restore=False, asked=False)


def restore(database: Database, works: list[str]) -> IngestReport:
    """Reads removed works again, and leaves out whatever else was removed from their files."""
    database.require()
    with database.exclusive(), _eager(), ExitStack() as draft:
        sync = _Sync(database, draft)
        addresses = remove.take_back(sync.known, works)
        paths = [root for root in sync.roots if any(is_under(each, root) for each in addresses)]
        report = sync.run(paths, None, restore=False, asked=False)
        for problem in (
            each for each in report.problems if any(is_under(own, Path(each.address)) for own in addresses)
        ):
            raise ChatDbError(f"{problem.address}: {problem.cause} Nothing was restored.")
        return report


def _eager() -> pl.Config:
    """Ingest has threads of its own, and polars' streaming engine would only add to their work."""
    return pl.Config(engine_affinity="in-memory")


class _Sync:
    def __init__(self, database: Database, draft: ExitStack) -> None:
        self.database, self.draft = database, draft
        self.lexicon = Lexicon.load(database.folder)
        self.edits = label_edits.read(database.folder)
        self.report = IngestReport()
        self.roots: roots.Roots = {}
        self.known: dict[int, Source] = {}
        self.labels = pl.DataFrame()
        self.stored: set[int] = set()  # the sources that have documents
        self.read_otherwise = False  # whether another release read them
        self.saved_state = ""
        self.stray_edits: list[str] = []
        if database.path.exists():
            with database.read() as connection:
                self.roots, self.known = roots.load(connection), sources.load(connection)
                self.labels = connection.sql(
                    "select source_id, work, author, labels.length"
                    " from store.labels join store.sections using (document_id)"
                ).pl()
                self.stored = set(self.labels["source_id"])
                self.saved_state = self._state()
                roots.follow_warehouse(connection, database.folder, self.roots, self.known.values())
                self.report.edits = bool(self.known) and self.edits != label_edits.stored(connection)
                self.stray_edits = labels.stray_edits(connection, self.known, self.edits)
                settings = schema.settings(connection)
                self.read_otherwise = bool(self.known) and upkeep.is_read_otherwise(settings)
                self.report.corrections = bool(self.known) and not vocabulary.is_current(
                    settings, self.lexicon
                )
                if not self.report.corrections:
                    self.report.unmatched = overrules.applied(connection, self.lexicon.corrections).unmatched
        self.named: set[str] = set()  # the paths that the user typed
        self.digests: dict[str, str] = {}
        self.states: dict[int, str] = {}  # of each source that was met: new, changed and so on
        self.written: set[int] = set()
        self.notes: list[tuple[str, str]] = []  # each with its file's address

    @cached_property
    def writer(self) -> Writer:
        """The draft, which is begun only when there is something to write."""
        connection = self.draft.enter_context(self.database.write())
        label_edits.store(connection, self.edits)
        return Writer(connection, self.lexicon)

    def digest_of(self, file: SourceFile) -> str | None:
        if file.address not in self.digests:
            with suppress(ChatDbError):  # reading it will report the cause
                self.digests[file.address] = sources.digest(readers.load(file))
        return self.digests.get(file.address)

    def run(self, paths: list[Path], options: ReadOptions | None, restore: bool, asked: bool) -> IngestReport:
        if not options:
            self._follow_moved_roots(paths)
        found = roots.find(self.roots, paths, options, self.database.folder)
        self.report.notes, self.report.problems = found.notes, found.problems
        self.registry = Registry(self.known, paths, found)
        files = [file for file, _ in found.files.values()]
        for source in self.registry.follow_moves(files, self.digest_of):
            self._drop(source, "another file was moved over it")
        if asked:
            self.named = {str(path) for path in paths}
            self._restore(paths, found, restore)
        for address in sorted(found.passed_over.keys() & self.registry.by_address.keys()):
            if Path(address) not in self.roots:  # it was not asked for by name
                self._drop(self.registry.by_address[address], found.passed_over[address])
        self._read([job for job in found.files.values() if self._needs_reading(*job)])
        self._report_missing(paths)
        if self.read_otherwise:
            self._read_again()
        self._reconsider_copies()
        outdated = self.report.corrections or self.report.edits or self.read_otherwise
        if (self.known and self._state() != self.saved_state) or outdated or self.written:
            self._finish()
        self._report()
        return self.report

    def _report(self) -> None:
        stored = set(self.labels["source_id"]) if len(self.labels) else set()
        self.report.add_notes(self.notes)
        for number, state in self.states.items():
            source = self.known[number]
            if source.copy_of in stored:
                self.report.notes.append(copies.note(source, self.known[source.copy_of]))
            elif number in stored:
                self.report.files[state] += 1
            else:
                self.report.files["unchanged"] += 1
                work = next((each for each in source.removed if each[0] != "@"), source.labels["work"])
                note = f"'{work}' was removed and stays out. `ingest --restore` brings it back."
                self.report.notes += [note] * (note not in self.report.notes)
        self.report.notes += (
            corrections.strays(self.database.folder) + self.report.unmatched + self.stray_edits
        )
        if stored:
            works = self.labels.filter(pl.col("source_id").is_in(list(self.states)))["work"].implode()
            self.report.works = by_work(self.labels.filter(pl.col("work").is_in(works)))

    def _state(self) -> str:
        return repr((self.roots, self.known))

    def _finish(self) -> None:
        found = copies.find(self.writer.connection, self.known)
        left = [pair for pair in found if pair[0].address in self._everything]  # a missing file's text stays
        self.writer.drop_sources({copy.source_id for copy, _ in left})
        for copy, other in left:
            self.states.setdefault(copy.source_id, "unchanged")
            for each in [copy, *(each for each in self.known.values() if each.copy_of == copy.source_id)]:
                each.copy_of = other.source_id
                each.copy_state = copies.copy_state(each, other)
        self.labels = self.writer.finish(self.known)
        self.report.unmatched = self.writer.unmatched
        schema.set_setting(self.writer.connection, "reading", digests.reading())
        query_tables.save(self.writer.connection, self.lexicon)
        roots.save(self.writer.connection, self.roots, self.database.folder)
        corrections.write_templates(self.database.folder)
        self.report.notes += labels.doubts(self.labels)
        self.stray_edits = labels.stray_edits(self.writer.connection, self.known, self.edits)
        self.report.notes += overlaps.describe(
            self.writer.connection, [self.known[each].address for each in self.written]
        )

    def _reconsider_copies(self) -> None:
        """A copy is read again once the file that counts in its place has changed, or the edited labels have."""
        lapsed = [
            each.address
            for each in self.known.values()
            if each.copy_of
            and (
                not self.registry.is_still_a_copy(each) or (self.report.edits and each.copy_of in self.stored)
            )
        ]
        self._read([self._everything[address] for address in lapsed if address in self._everything])

    @cached_property
    def _everything(self) -> dict[str, Job]:
        return roots.find(dict(self.roots), list(self.roots), None, self.database.folder).files

    def _read_again(self) -> None:
        """Reads each stored file anew if it is there unchanged, and otherwise tokenises its stored text.

        Such a source keeps its old `reading`, so that its file is read when it is back.
        """
        waiting = {
            number: source
            for number, source in self.known.items()
            if number not in self.written and not source.copy_of
        }
        jobs = [
            (replace(job[0], labels=source.given), job[1])
            for source in waiting.values()
            if (job := self._everything.get(source.address))
            and self.digest_of(job[0]) == source.content_digest
        ]
        self._read(jobs)
        rest = {number: waiting[number] for number in waiting.keys() - self.written}
        for batch in upkeep.from_stored_text(self.writer, rest):
            taken = {self.registry.by_address[each.file.address].source_id: each for each in batch.files}
            self.writer.put(taken, batch.forms, replacing=set(taken))
            self.report.files["tokenised again"] += len(taken)
            for number, each in taken.items():
                rest[number].forms_digest = each.forms_digest

    def _follow_moved_roots(self, paths: list[Path]) -> None:
        """A folder or file that was moved keeps the options that it was ingested with."""
        for old, options in list(self.roots.items()):
            if options != ReadOptions() and not old.exists():
                held = {each.content_digest for each in self.known.values() if is_under(each.address, old)}
                for path in set(paths) - self.roots.keys():
                    files = readers.find(path, options, self.database.folder).files
                    if 2 * sum(self.digest_of(file) in held for file in files) > len(files):
                        self.roots[path] = options

    def _restore(self, paths: list[Path], found: roots.Found, everything: bool) -> None:
        """A removed work comes back if a path is named that holds nothing else."""
        for path in paths:
            inside = [
                self.registry.by_address.get(address) for address in found.files if is_under(address, path)
            ]
            if (
                everything
                or path.is_file()
                or all(each and each.source_id not in self.stored for each in inside)
            ):
                for source in filter(None, inside):
                    if source.removed:
                        source.restore(source.removed)

    def _drop(self, source: Source, why: str) -> None:
        self.writer.drop_sources({source.source_id})
        self.registry.forget(source)
        self.states.pop(source.source_id, None)
        self.report.notes.append(f"'{source.labels['work']}' ({source.address}) was taken out: {why}.")
        self.report.files["replaced"] += 1

    def _needs_reading(self, file: SourceFile, options: ReadOptions) -> bool:
        """Settles a file from its stamp or its bytes, if that can be done."""
        source = self.registry.by_address.get(file.address)
        if not source:
            return True
        moved, before = source.address != file.address, (source.given, source.labels)
        source.relabel(file)
        relabelled = before != (source.given, source.labels)
        self.registry.index(source)
        same = source.stamp == file.stamp or self.digest_of(file) == source.content_digest
        if source.removed and source.source_id not in self.stored and same:
            source.stamp, self.states[source.source_id] = file.stamp, "unchanged"
            return False
        if not same or source.reading != sources.reading(file, options):
            return True
        source.stamp = file.stamp
        self.states[source.source_id] = "moved" if moved else "relabelled" if relabelled else "unchanged"
        return False

    def _read(self, jobs: list[Job]) -> None:
        if not jobs:
            return
        # Edits come first, since a new file may hold their old text; and of two copies, the one to keep.
        jobs.sort(
            key=lambda job: (
                job[0].address not in self.registry.by_address,
                -len(job[0].labels),
                copies.is_named_so(job[0].address),
            )
        )
        with (
            self.database.progress.task("Reading", sum(file.size for file, _ in jobs)) as advance,
            closing(prepare.batches(jobs)) as batches,
        ):
            for batch in batches:
                self.report.problems += batch.problems
                self.notes += batch.blank
                for address in self.registry.by_address.keys() & dict(batch.blank):
                    self._drop(self.registry.by_address[address], "the page is blank now")
                taken = {source.source_id: file for file in batch.files if (source := self._take(file))}
                if taken:
                    self.writer.put(taken, batch.forms, replacing=self.stored.intersection(taken))
                    self.written.update(taken)
                advance(batch.size)

    def _take(self, prepared: Prepared) -> Source | None:
        """The source that a file is, made anew if need be; none for a copy of another."""
        file, registry = prepared.file, self.registry
        source = registry.by_address.get(file.address) or registry.moved_and_edited(
            prepared,
            lambda among: overlaps.earlier_self(
                self.writer.connection, prepared.sketch, among, overlaps.SAME_FILE
            ),
        )
        if not source:
            source = registry.new_source(prepared)
            if twin := registry.twin(source, prepared.forms_digest, named=file.address in self.named):
                self.report.notes.append(
                    f"{file.address} is the same text as '{twin.labels['work']}' ({twin.address}), "
                    + (
                        _WAS_REMOVED
                        if twin.removed
                        else "and was left out. To keep both, give it its own `work` or `witness`."
                    )
                )
                return None
            work = self.edits.applied(source.labels)["work"]
            if file.address not in self.named and registry.is_removed(source.labels["work"], work):
                source.removed = [work]
        elif source.removed:
            source.relabel(file)
            remove.reconsider(self.writer.connection, source, prepared, source.source_id in self.stored)
        again = self.read_otherwise and source.content_digest == prepared.content_digest
        self.states[source.source_id] = (
            "read again" if again else "changed" if source.source_id in self.stored else "new"
        )
        self.notes += [(file.address, note) for note in prepared.book.notes]
        source.relabel(file)
        source.own, source.stamp, source.copy_of = prepared.book.labels, file.stamp, 0
        source.reading = sources.reading(file, prepared.options)
        source.content_digest, source.forms_digest = prepared.content_digest, prepared.forms_digest
        registry.index(source)
        return source

    def _report_missing(self, paths: list[Path]) -> None:
        """Names each missing file once: by the outermost root that went with it, or else by itself."""
        lost = [each.address for each in self.registry.missing.values() if each.source_id in self.stored]
        absent = sorted(root for root in self.roots if not root.exists())
        self.report.problems = [each for each in self.report.problems if Path(each.address) not in absent]
        for root in absent:
            if not any(is_under(address, root) for address in lost):  # its files have moved, or were removed
                del self.roots[root]
        named = (next((str(root) for root in absent if is_under(address, root)), address) for address in lost)
        self.report.problems += [
            Problem(address, _MISSING)
            for address in dict.fromkeys(named)
            if any(is_under(address, path) for path in paths)
        ]


_WAS_REMOVED = "which was removed, so it was left out. `ingest --restore` brings that back."
_MISSING = (
    "It is missing, and its texts were kept. If it has moved, ingest it where it is now; "
    "to take it out, use `chat-db remove`."
)

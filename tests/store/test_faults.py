"""Whatever goes wrong in a write, the warehouse holds the old state or the new, and the next run succeeds."""

import resource
import shutil
import signal
import subprocess
import sys
import threading

import duckdb
import pytest

from chat_db import ChatDbError, Warehouse
from tests.support import chat_db, command, other_program, prose, works, write

# Runs the command in a forked child for each line of input, and signals the child at the n-th step of
# its work on the warehouse. Steps are the calls and returns in chat-db's own store and ingest code.
KILLER = """
import gc, os, signal, sys
import chat_db.api, chat_db.cli.commands, chat_db.ingest.sync, chat_db.service.publishing, chat_db.studies.unmask.run
import chat_db.outputs.charts, sqlglot
chat_db.outputs.charts.pictures = lambda *_: {}
WATCHED = tuple(os.path.join("chat_db", name) for name in
    ("store/database.py", "store/tables.py", "ingest/writer.py", "ingest/vocabulary.py", "studies/core/runs.py"))
for line in sys.stdin:
    target, number = map(int, line.split())
    if child := os.fork():
        print("status", os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
        continue
    steps = 0
    def watch(frame, event, _):
        global steps
        if event in ("call", "return") and frame.f_code.co_filename.endswith(WATCHED):
            steps += 1
            if steps == target:
                os.kill(os.getpid(), number)
    sys.setprofile(watch)
    try:
        chat_db.cli.main()
    except SystemExit as end:
        print("steps", steps, flush=True)
        os._exit(int(bool(end.code)))
"""


def state(warehouse):
    with duckdb.connect(warehouse.database.path, read_only=True) as connection:
        return connection.execute("""
            select (from mine), (select list(work order by work) from works), (select count(*) from tokens),
                (select sum(length(text)) from documents), (select count(*) from runs),
                (select count(*) from history.unmasking_curves), (select count(*) from store.sources)
        """).fetchall()


def leftovers(warehouse):
    return [path.name for path in warehouse.folder.rglob("*") if "draft" in path.name or ".wal" in path.name]


@pytest.fixture
def ready(warehouse, texts):
    """A warehouse with a study and a scholar's table, and a folder that has changed since."""
    write(texts, {"first.txt": prose(1, 1000), "second.txt": prose(2, 1000)})
    warehouse.ingest(texts)
    warehouse.unmask("first", sample_size=50, repeats=1)
    warehouse.sql("create table mine as select 7")
    write(texts, {"second.txt": prose(3, 1200), "third.txt": prose(4, 1000)})
    return warehouse


@pytest.mark.parametrize("action", ["ingest", "study", "refresh"])
def test_a_kill_or_ctrl_c_at_any_point(ready, texts, tmp_path, action):
    arguments = {
        "ingest": ["ingest", texts],
        "study": ["unmask", "second", "--sample-size", "50", "--repeats", "1"],
        "refresh": ["refresh"],
    }[action]
    original = shutil.copytree(ready.folder, tmp_path / "original")
    old = state(ready)
    launch = [sys.executable, "-c", KILLER, *command(ready, *arguments)[3:]]
    with subprocess.Popen(launch, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as killer:

        def run(step=0, number=0):
            print(step, int(number), file=killer.stdin, flush=True)
            said = {}
            while "status" not in said:
                word, _, rest = next(killer.stdout).partition(" ")
                said[word] = rest
            return int(said["status"]), int(said.get("steps", 0))

        status, steps = run()
        new = state(ready)
        assert status == 0
        assert new != old
        # A refresh publishes the corpus first and its studies after, so there is a third whole state.
        whole = [old, new, [(*new[0][:4], *old[0][4:6], new[0][6])]] if action == "refresh" else [old, new]
        points = [(steps * part // 8, signal.SIGKILL) for part in range(2, 8)]
        points += [(steps - back, signal.SIGKILL) for back in (0, 6, 12)] + [(steps * 2 // 3, signal.SIGINT)]
        seen = []
        for step, number in points:
            shutil.copy(original / "chat.duckdb", ready.database.path)
            assert run(step, number)[0] != 0
            seen.append(state(ready))
            assert seen[-1] in whole
        assert old in seen
        assert new in seen
        shutil.copy(original / "chat.duckdb", ready.database.path)
        run(steps * 7 // 8 - 5, signal.SIGKILL)
        shutil.copy(original / "chat.duckdb", ready.database.path)
        assert run()[0] == 0
    assert state(ready) == new
    assert leftovers(ready) == []


@pytest.mark.parametrize("room", [0.5, 1.0])
def test_a_full_disk(ready, texts, room):
    """A limit on file size stands in for the disk: the copy does not fit, or the copy cannot grow."""
    write(texts, {"long.txt": prose(5, 2_000_000)})
    limit, old = int(ready.database.path.stat().st_size * room), state(ready)
    done = chat_db(
        ready, "ingest", texts, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
    )
    assert done.returncode == 1
    assert "Nothing was changed" in done.stderr
    assert "Traceback" not in done.stderr
    assert (state(ready), leftovers(ready)) == (old, [])
    assert not ready.ingest(texts).problems
    assert "long" in works(ready)


def test_the_next_run_after_a_kill_between_the_two_renames_restores_the_log(small):
    with other_program(small, read_only=False, statement="create table mine as select 7"):
        pass
    script = (
        "import os, sys, chat_db; replace = os.replace\n"
        "os.replace = lambda a, b: os._exit(9) if str(b).endswith('chat.duckdb') else replace(a, b)\n"
        "chat_db.Warehouse(sys.argv[1]).remove('first')"
    )
    assert subprocess.run([sys.executable, "-c", script, small.folder]).returncode == 9
    assert small.sql("from mine").rows() == [(7,)]
    assert works(small) == ["first", "second"]


def test_writers_at_once_all_land_while_a_reader_sees_only_whole_states(small, tmp_path):
    counts, errors, stop = set(), [], threading.Event()

    def read():
        while not stop.is_set():
            try:
                counts.add(
                    Warehouse(small.folder)
                    .sql("select count(*) / 300, (select count(*) from works) from tokens")
                    .row(0)
                )
            except ChatDbError as error:
                errors.append(error)

    write(tmp_path, {f"more/{seed}.txt": prose(seed) for seed in (7, 8, 9)})
    reader = threading.Thread(target=read)
    reader.start()
    writers = [
        subprocess.Popen(command(small, "ingest", path), stdout=subprocess.DEVNULL)
        for path in (tmp_path / "more").iterdir()
    ]
    statuses = [writer.wait() for writer in writers]
    stop.set()
    reader.join()
    assert (statuses, errors) == ([0, 0, 0], [])
    assert works(small) == ["7", "8", "9", "first", "second"]
    assert len(counts) > 1
    assert all(tokens == count for tokens, count in counts)


def test_the_file_keeps_its_permissions(small):
    small.database.path.chmod(0o600)
    small.remove("first")
    assert small.database.path.stat().st_mode & 0o777 == 0o600

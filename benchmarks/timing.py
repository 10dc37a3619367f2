"""What the benchmarks of speed share: their options, the library, and ways to time."""

import argparse
import os
import platform
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import duckdb


@dataclass
class Process:
    seconds: float
    gigabytes: float
    output: str


def process(*arguments: object) -> Process:
    """Runs Python as a whole process, and measures its time and its peak memory."""
    start = time.perf_counter()
    command = [sys.executable, *map(str, arguments)]
    child = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8")
    output = child.stdout.read()
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{command} failed:\n{output[-2000:]}")
    unit = 1 if sys.platform == "darwin" else 1024
    return Process(time.perf_counter() - start, usage.ru_maxrss * unit / 1e9, output)


def chat_db(warehouse: Path, *arguments: object) -> Process:
    return process("-m", "chat_db", "-w", warehouse, *arguments)


def middle(attempts: list[Process]) -> Process:
    return sorted(attempts, key=lambda each: each.seconds)[len(attempts) // 2]


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def in_turns(*actions: Callable[[], object], times: int) -> list[float]:
    """The median time of each action in this process, after one run to warm up. Any other load hits them alike."""
    rounds = [[seconds(each) for each in actions] for _ in range(times + 1)]
    return [statistics.median(each) for each in zip(*rounds[1:], strict=True)]


def parser(description: str | None) -> argparse.ArgumentParser:
    options = argparse.ArgumentParser(description=description)
    options.add_argument("--shared", type=Path, default=Path(__file__).resolve().parents[2] / "shared")
    options.add_argument("--scratch", type=Path, help="where to make the temporary folder")
    return options


@contextmanager
def with_library(options: argparse.Namespace) -> Iterator[Path]:
    """A temporary folder, with the library unpacked in `library`."""
    versions = f"Python {platform.python_version()}, DuckDB {duckdb.__version__}"
    print(f"{platform.machine()}, {os.cpu_count()} cores, {versions}\n")
    with tempfile.TemporaryDirectory(dir=options.scratch) as folder:
        with tarfile.open(options.shared / "corpora/library.tar.xz") as archive:
            archive.extractall(folder, filter="data")
        yield Path(folder)

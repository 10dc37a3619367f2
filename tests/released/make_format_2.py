"""Wrote format-2.duckdb.xz, under the code of commit 4262379."""

import lzma
import shutil
from pathlib import Path

from tests.verification.writers import book, stock

books = {f"his {n}": (book(1, n, 3000), "writer") for n in range(4)}
books |= {"finished": (book(1, 9, 3000) + book(2, 9, 3000), None)}
folder = Path("/format-2")
folder.mkdir()
warehouse = stock(folder, books)
warehouse.verify(author="writer", name="author")
warehouse.verify("finished", name="work")
warehouse.seams("finished", name="seams")
packed = lzma.compress(warehouse.database.path.read_bytes(), preset=9)
Path(__file__).with_name("format-2.duckdb.xz").write_bytes(packed)
shutil.rmtree(folder)

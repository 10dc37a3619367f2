"""Wrote format-1.duckdb.xz, under the code of commit fc093af. It runs under no later one.

The texts are the demo's random words, under the names that the docs of that commit use.
"""

import lzma
import shutil
from pathlib import Path

import polars as pl

from chat_db import Warehouse
from chat_db.demo import generate

NAMES = {
    "Pseudonymous Responsa": "Meyuchasot",
    "Responsa A": "Rashba IV",
    "Novellae A": "Rashba V",
    "Author A": "Rashba",
    "Responsa B": "Ran on Shabbat",
    "Novellae B": 'חידושי הר"ן',
    "Author B": "Ran",
    "Hebrew Stratum": "midrash-haneelam",
    "Mixed Stratum": "raya-mehemna",
    "Aramaic Stratum": "idra",
}
BOOKS = "collection = 'books'"

texts = Path("/texts")
generate.SECTIONS = 12
generate.write_corpus(texts)
labels = pl.read_csv(texts / "metadata.csv")
labels.with_columns(
    pl.col("work", "author").replace(NAMES),
    genre=pl.col("work").str.extract("(Responsa|Novellae)"),
    died=1300 + 20 * pl.col("author").rank("dense"),
).write_csv(texts / "metadata.csv")
(texts / "pointed.txt").write_text('אָמַר רַב־הוּנָא (דף ב) אע"פ שֶׁאָמַר אפוטרופוס', encoding="utf-8")

warehouse = Warehouse(texts / "warehouse")
warehouse.ingest(texts)
warehouse.unmask("Meyuchasot", seed=1)
warehouse.unmask("Meyuchasot")
warehouse.verify("Meyuchasot", where=BOOKS)
warehouse.classify("author", where=BOOKS, sample_size=500)
warehouse.triangulate("idra", "midrash-haneelam", "raya-mehemna")
warehouse.scribes(where="collection = 'manuscripts'")
warehouse.compare()
warehouse.sql("""
    create table notes as select 'Meyuchasot' as work, 'ask about 283' as note;
    create view likely as select candidate, probability from verdicts where probability > 0.5;
    create view noted as select * from documents join notes using (work);
    create macro percent(x) as round(100 * x);
""")
Path(__file__).with_name("format-1.duckdb.xz").write_bytes(
    lzma.compress(warehouse.database.path.read_bytes())
)
shutil.rmtree(texts)

"""Which works of Sefaria's library the model may learn from. Each pattern is searched for in a work's title."""

import re

from chat_db.known_answers import is_questioned

# They score the model. An author is held out with all his works.
_TEST = (
    "^Chidushei (Agadot|Halachot)|Ramban|^Magen Avraham|^Rif |^Kli Yakar|^Ben Ish Hai|^Ben Yehoyada"
    "|^Penei Yehoshua|^Rabbeinu Chananel|^Ran on|^Ritva on|^(Vayikra|Shemot) Rabbah|^(Ketubot|Zevachim|Eruvin)$"
)
# The two works that the benchmark has in two editions
_EDITIONS = "^Rashi on Genesis|^Mishneh Torah, Sabbath"
# The method and the threshold are chosen on them.
_DEVELOPMENT = (
    "Rashba\\b|HaBayit|^Avodat HaKodesh|^Korban Netanel|^Or HaChaim|^Nefesh HaChaim|^Beit Shmuel"
    "|^Bereishit Rabbah|^(Gittin|Menachot)$"
)
_USES = {"test": _TEST, "editions": _EDITIONS, "development": _DEVELOPMENT}


def use_of(title: str) -> str:
    """questioned, test, editions, development or training."""
    if is_questioned(title):
        return "questioned"
    return next((use for use, pattern in _USES.items() if re.search(pattern, title)), "training")

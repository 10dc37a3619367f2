"""The command that repeats a study. Whatever a name holds, a shell takes it as text."""

import re
import shlex
from pathlib import Path

from chat_db.studies.core.study import Study

EVERYWHERE, WINDOWS, POSIX = "In a terminal", "In Windows' Command Prompt", "On Linux or macOS"


def arguments(study: Study, name: str, folder: Path | None = None) -> list[str]:
    """With the options that are not as by default."""
    placed, named = [], []
    for option, value in (study.model_dump(exclude_defaults=True) | {"name": name}).items():
        flag = "--" + option.replace("_", "-")
        for each in value if isinstance(value, list) else [value]:
            text = "YOUR-FILE" if isinstance(each, dict) else str(each)
            if option == study.argument and not study.flags_its_argument:
                placed.append(text)
            else:
                named += (
                    [flag] if each is True else [f"{flag}={text}"] if text.startswith("-") else [flag, text]
                )
    words = [*named, "--", *placed] if any(each.startswith("-") for each in placed) else placed + named
    return ["chat-db", *(["-w", str(folder)] if folder else []), study.kind, *words]


def by_shell(words: list[str]) -> dict[str, list[str]]:
    """The quoted words, once if all shells agree."""
    windows, posix = list(map(_for_windows, words)), list(map(_for_posix, words))
    return {EVERYWHERE: posix} if windows == posix else {WINDOWS: windows, POSIX: posix}


def _is_bare(word: str) -> bool:
    return bool(re.fullmatch(r"[A-Za-z0-9_./:-]+", word))


def _for_posix(word: str) -> str:
    """In double quotes, as on Windows, unless a shell would expand something even there."""
    if _is_bare(word) or re.search("[!$`]", word):
        return shlex.quote(word)
    return '"' + re.sub(r'["\\]', r"\\\g<0>", word) + '"'


def _for_windows(word: str) -> str:
    """What a shell expands even within quotation marks stands outside them, after a caret."""

    def quoted(piece: str) -> str:
        return '"' + re.sub(r'(\\+)(?="|$)', r"\1\1", piece).replace('"', '""') + '"'

    pieces = re.split("([%!$`])", word.replace("\n", " "))
    written = (f"^{each}" if at % 2 else quoted(each) for at, each in enumerate(pieces) if each)
    return word if _is_bare(word) else "".join(written) or '""'

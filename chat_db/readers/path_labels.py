"""Labels from the names of files and folders."""

from collections import defaultdict
from pathlib import Path

from chat_db.errors import ChatDbError
from chat_db.readers.model import ReadOptions, SourceFile
from chat_db.readers.names import tidy

_SKIP = "_"  # in place of a label, for a level of folders that gives none


def tidied(labels: dict[str, str]) -> dict[str, str]:
    return {tidy(name).lower(): tidy(value) for name, value in labels.items() if tidy(name) and tidy(value)}


def labels_from_names(
    file: SourceFile, root: Path, options: ReadOptions, stated: dict[str, str]
) -> dict[str, str]:
    """The labels in the names of a file and of the folders between it and the path that was given."""
    labels: dict[str, str] = {}
    if options.stylo_names:
        author, _, title = Path(file.name).stem.partition("_")
        if author.strip() and title.strip():
            labels = {"author": author, "work": title}
        elif "author" not in stated and "work" not in stated:
            raise ChatDbError("Its name is not Author_Title. Rename it, or give it a row in metadata.csv.")
    if options.folder_labels:
        names = [tidy(name).lower() for name in options.folder_labels]
        above = folders(file, root)
        if missing := [name for name in names[len(above) :] if name not in {"work", _SKIP, *stated, *labels}]:
            raise ChatDbError(
                f"No folder between it and {root} gives its {' or '.join(missing)}. "
                "Move it into one, or ingest the folder above."
            )
        labels |= {name: folder for name, folder in zip(names, above, strict=False) if name != _SKIP}
    return tidied(labels)


def folders(file: SourceFile, root: Path) -> list[str]:
    """An archive counts as a folder, and as one with the folder of its own name that it was made from."""
    found: list[str] = []
    outer = root.name
    for name in Path(file.address).relative_to(root).parts[:-1]:
        if outer.lower() != f"{name.lower()}.zip":
            found.append(name[:-4] if name.lower().endswith(".zip") else name)
        outer = name
    return found


def keep_namesakes_apart(files: list[SourceFile]) -> list[str]:
    """Where the names give two authors a work of one title, add the author to it, and say so."""
    authors = defaultdict(set)
    for file in files:
        authors[file.labels["work"]].add(file.labels.get("author"))
    shared = [work for work, names in authors.items() if len(names) > 1]
    for file in files:
        if file.labels["work"] in shared and "author" in file.labels:
            file.labels["work"] += f" ({file.labels['author']})"
    return [
        f"Several authors have a work called '{work}', so each has its author's name added."
        for work in shared
    ]

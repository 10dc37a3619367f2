"""What moved between two runs of a study: verdicts and attributions that flipped, figures that shifted."""

from dataclasses import dataclass

import polars as pl

from chat_db.store.sqltext import Connection

SHIFT = 0.01  # less is not worth a line
SHOWN = 6  # lines of one sort, before the rest are only counted


@dataclass(frozen=True)
class Outcome:
    """What one run concluded. The keys say, for people, what each value is about."""

    answers: dict[str, str]
    figures: dict[str, float]
    neighbours: dict[str, str]  # of each work, the nearest


def outcome(connection: Connection, run_id: int) -> Outcome:
    def rows(table: str) -> pl.DataFrame:
        return connection.sql(f"from history.{table} where run_id = {run_id} order by rowid").pl()

    answers, figures = {}, {}
    for row in rows("verdicts").iter_rows(named=True):
        pair = f"{row['questioned']} and {row['candidate']}"
        answers[f"Verdict on {pair}"] = row["verdict"]
        figures[f"probability for {pair}"] = row["probability"]
    attributions = rows("attributions")
    several = attributions["model"].n_unique() > 1
    for model, questioned, answer in attributions.select("model", "questioned", "answer").iter_rows():
        answers[f"Attribution of {questioned}" + (f" by {model}" if several else "")] = answer
    for work, names in rows("stretches").group_by("work", maintain_order=True).agg("stretch").iter_rows():
        answers[f"Division of {work}"] = "; ".join(names)
    value = pl.col("value")
    is_count = ((value == value.round()).all() & (value > 1).any()).over("metric")
    measured = (
        rows("metrics").filter(value.is_finite()).filter(~is_count, pl.col("metric") != "variance_share")
    )
    for metric, subject, figure in measured.select("metric", "subject", "value").iter_rows():
        figures[metric.replace("_", " ") + (f" for {subject}" if subject else "")] = figure
    nearest = f"""
        select work, arg_min(other_work, (distance, other_work)) from history.distances where run_id = {run_id}
        group by work order by work
    """
    known = {name: figure for name, figure in figures.items() if figure is not None}
    return Outcome(answers, known, dict(connection.execute(nearest).fetchall()))


def between(old: Outcome, new: Outcome) -> list[str]:
    """The differences as sentences, the weightiest first."""
    flipped = [
        f"{name} flipped from '{old.answers[name]}' to '{answer}'."
        for name, answer in new.answers.items()
        if old.answers.get(name, answer) != answer
    ]
    flipped += [
        f"{work} is now nearest to {other}, and no longer to {old.neighbours[work]}."
        for work, other in new.neighbours.items()
        if old.neighbours.get(work, other) != other
    ]
    shifts = {name: abs(figure - old.figures.get(name, figure)) for name, figure in new.figures.items()}
    shifted = [
        f"The {name} {'rose' if new.figures[name] > old.figures[name] else 'fell'} "
        f"from {old.figures[name]:.3f} to {new.figures[name]:.3f}."
        for name in sorted(shifts, key=lambda name: ("accuracy" not in name, -shifts[name]))
        if shifts[name] >= SHIFT
    ]
    added = [f"{name} is new: '{answer}'." for name, answer in new.answers.items() if name not in old.answers]
    added += [f"The {name} is new: {x:.3f}." for name, x in new.figures.items() if name not in old.figures]
    added += [
        f"{work} is new, and nearest to {other}."
        for work, other in new.neighbours.items()
        if work not in old.neighbours
    ]
    gone = [f"{name} is no longer given." for name in old.answers if name not in new.answers]
    gone += [f"The {name} is no longer measured." for name in old.figures if name not in new.figures]
    gone += [f"{work} is no longer compared." for work in old.neighbours if work not in new.neighbours]
    lines = [
        *_few(flipped, "flipped", 5 * SHOWN),
        *_few(shifted, "shifted", SHOWN),
        *_few(added, "are new", SHOWN // 2),
        *_few(gone, "are gone", SHOWN // 2),
    ]
    if new.neighbours and not lines:
        return ["Every work has the same nearest neighbour as before."]
    return lines or [f"No verdict or attribution flipped, and no figure shifted by {SHIFT} or more."]


def _few(lines: list[str], what: str, limit: int) -> list[str]:
    if len(lines) <= limit + 1:
        return lines
    return [*lines[:limit], f"{len(lines) - limit:,} more {what}."]

"""Reads the curves: which candidates stand apart, in figures and in words."""

import numpy as np

from chat_db.studies.core.findings import Tables, metric
from chat_db.wording import listing

CLEAR_GAP = 0.05
MOST_APART = 6


def _comparable(tables: Tables) -> dict[str, float]:
    """The mean accuracies of the curves that have the full number of samples, the lowest first."""
    samples = metric(tables, "samples")
    means = sorted(metric(tables, "mean_accuracy").items(), key=lambda each: each[1])
    return {name: mean for name, mean in means if samples[name] == max(samples.values())}


def standing_apart(tables: Tables) -> tuple[list[str], float]:
    """The lowest candidates, if a clear gap parts them from at least as many others, and the next one's accuracy."""
    means = _comparable(tables)
    gaps = np.diff(list(means.values()))[: min(len(means) // 2, MOST_APART)]
    if len(means) < 3 or gaps.max() < CLEAR_GAP:
        return [], 0.0
    return list(means)[: gaps.argmax() + 1], list(means.values())[gaps.argmax() + 1]


def finding(work: str, tables: Tables) -> str:
    means, every = _comparable(tables), metric(tables, "mean_accuracy")
    apart, rest = standing_apart(tables)
    lowest = apart or list(means)[:1]
    figures = listing([f"{means[name]:.0%}" for name in lowest])
    pair = f"{listing(lowest)}, with a mean accuracy of {figures} over the rounds of unmasking"
    kind = "candidate" + " of full length" * (len(every) > len(means))
    if apart:
        said = f"{work} is hardest to tell from {pair}, against {rest:.0%} or more for every other {kind}."
    elif len(means) == 1:
        said = f"Unmasking tells {work} from {lowest[0]} with a mean accuracy of {figures}, where chance gives 50%."
    else:
        rest_is = (
            "but it takes more candidates to judge that" if len(means) < 3 else f"but no {kind} stands apart"
        )
        said = f"{work} is hardest to tell from {pair}, {rest_is}."
    if lower := [name for name, mean in every.items() if mean < min(means.values())]:
        said += f" Lower still, but too short to compare with these: {listing(lower)}."
    return said

"""Works under one name that are more like each other than like the rest."""

from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import ClusterNode, linkage, to_tree

from chat_db.studies.authorship.style.calibration import SAME
from chat_db.studies.authorship.style.counts import Usage
from chat_db.studies.authorship.style.reference import Style
from chat_db.studies.authorship.style.verifier import Verifier


@dataclass(frozen=True)
class Group:
    members: list[int]  # their places among the works
    probability: float  # that they, as one text, are by the author of the rest


def groups(verifier: Verifier, works: list[Style]) -> list[Group]:
    """The largest clusters, of up to half the works, that pass for one author's, who is not likely that of the rest."""
    if len(works) < 4:
        return []
    reference = verifier.reference
    suspects = frozenset().union(*(each.suspects for each in works))
    tree = to_tree(linkage(reference.without(suspects, works)[1], "average", "cosine"))

    def probability(some: list[int], others: list[int]) -> float:
        together = reference.style(Usage.pooled([works[at].usage for at in some]))
        return verifier.weigh(together, [works[at] for at in others], len(some)).probability

    def against_rest(members: list[int], set_apart: list[int]) -> Group:
        return Group(
            members, probability(members, np.setdiff1d(range(len(works)), members + set_apart).tolist())
        )

    proposed: list[Group] = []
    clusters: list[ClusterNode] = [tree]
    while clusters:
        cluster = clusters.pop()
        if cluster.is_leaf():
            continue
        if 2 * cluster.count <= len(works):
            group = against_rest(sorted(cluster.pre_order()), [])
            if (
                group.probability <= 0.5
                and probability(cluster.left.pre_order(), cluster.right.pre_order()) >= SAME
            ):
                proposed.append(group)
                continue
        clusters += [cluster.left, cluster.right]
    # His own works can seem to stand apart from a rest that a stranger group is still among.
    found: list[Group] = []
    for group in sorted(proposed, key=lambda each: each.probability):
        set_apart = [at for each in found for at in each.members]
        if set_apart and len(set_apart + group.members) < len(works):
            group = against_rest(group.members, set_apart)
        if group.probability <= 0.5:
            found.append(group)
    return sorted(found, key=lambda group: group.members)

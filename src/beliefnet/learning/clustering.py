"""A first guess at hidden factors: what all columns share, and the groups that share something more."""

from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from beliefnet.learning.cases import Cases
from beliefnet.model.arrays import Floats, Ints

_SECOND_COMPONENT = 1.0  # groups merge while what tells them apart varies less than one column does


class Group(NamedTuple):
    """`level` scores each row on what the members share, and `excess` on that less what all columns share."""

    members: Ints
    level: Floats
    excess: Floats


def find_groups(cases: Cases, rng: np.random.Generator) -> tuple[Floats, list[Group]]:
    """Each row's first principal component, and Ward's clusters of what the columns have left."""
    share = cases.weights / cases.total
    scores = _column_scores(cases, share, rng)
    overall = _first_component(scores, share)
    left = _standardised(scores - np.outer(scores @ (overall * share), overall), share)
    # Columns that run opposite ways, such as a reversed question, belong together.
    likeness = ((left * share) @ left.T) * np.sign((scores * share) @ scores.T)
    distances = np.sqrt(np.maximum(2 - 2 * squareform(likeness, checks=False), 0))
    labels = fcluster(linkage(distances, "ward"), np.sqrt(2 * _SECOND_COMPONENT), "distance")
    groups = []
    for label in np.unique(labels):
        members = np.flatnonzero(labels == label)
        pairs = squareform(likeness[np.ix_(members, members)], checks=False)
        # The best of so many pairs of unrelated columns would look this alike.
        if len(pairs) and pairs.mean() > np.sqrt(2 * np.log(cases.nodes) / cases.total):
            level = _first_component(scores[members], share)
            groups.append(Group(members, level, _first_component(left[members], share)))
    return overall, groups


def _column_scores(cases: Cases, share: Floats, rng: np.random.Generator) -> Floats:
    """A number for each cell. Unordered states take the numbers that agree best with the other columns."""
    seen = cases.codes >= 0
    scores = _standardised(cases.codes.astype(np.float64), share, seen)
    unordered = np.flatnonzero(~cases.ordered & (cases.cards > 2))
    for _ in range(8):
        for batch in np.array_split(rng.permutation(unordered), 4):
            targets = ((scores[batch] * share) @ scores.T) @ scores - scores[batch]
            for node, target in zip(batch, targets, strict=True):
                states = cases.codes[node] + 1
                means = np.bincount(states, share * target) / (np.bincount(states, share) + 5 / cases.total)
                scores[node] = _standardised(means[None, states], share, seen[node])[0]
    return scores


def _standardised(lines: Floats, share: Floats, seen: np.ndarray | bool = True) -> Floats:
    """Lines of mean 0 and variance 1, with gaps at the mean. A constant line is all zeros."""
    weights = share * seen
    means = (lines * weights).sum(axis=1, keepdims=True) / np.maximum(weights.sum(-1, keepdims=True), 1e-300)
    centred = (lines - means) * seen
    spreads = np.sqrt(centred**2 @ share)[:, None]
    return np.asarray(centred / np.where(spreads > 1e-9, spreads, np.inf))


def _first_component(lines: Floats, share: Floats) -> Floats:
    """By power iteration, and turned so that it rises with most of the lines."""
    component = lines[np.argmax(np.abs(lines @ (lines.sum(axis=0) * share)))]
    for _ in range(30):
        loadings = lines @ (component * share)
        component = loadings @ lines / (np.linalg.norm(loadings) ** 2 or 1)
    return np.asarray(_standardised(component[None], share)[0] * (-1 if loadings.sum() < 0 else 1))

"""How well two covers agree."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, hstack
from scipy.special import entr

from cliquekit.core.containers import is_several
from cliquekit.core.groups import Groups, as_groups, membership_matrix
from cliquekit.overlap.cover import Cover

CELLS_PER_BATCH = 1_000_000


def cover_scores(found: Any, truth: Any, *, threshold: float = 0) -> pd.Series:
    """Four measures of agreement between two covers. Each is symmetric, and 1 if they are the same.

    - `nmi`: overlapping normalised mutual information (McDaid, Greene and Hurley 2011), over the larger
      entropy.
    - `nmi_lfk`: the earlier form of Lancichinetti, Fortunato and Kertész (2009).
    - `omega`: how many pairs of vertices share the same number of communities in both, corrected for chance
      (Collins and Dent 1988). For two partitions it is the adjusted Rand index.
    - `f1`: each community's F1 with its best match, averaged within each cover and then over the two.

    The vertices are all those that either cover names, and a `Cover` names its whole graph. Time grows as the
    product of the numbers of communities, and for omega as the pairs of distinct memberships that share one.

    Parameters
    ----------
    found, truth : Cover, list of sets, membership table, dict or Series
        A dict or Series gives the one community of each vertex.
    threshold : float, default 0
        The least share that counts as membership.

    Returns
    -------
    Series

    Examples
    --------
    >>> cover_scores([{1, 2}, {3, 5}, {4}, {6}], [{1, 3}, {4, 5}, {2}, {6}]).round(4).to_dict()
    {'nmi': 0.4232, 'nmi_lfk': 0.47, 'omega': -0.1538, 'f1': 0.7083}
    """
    (in_found, found), (in_truth, truth) = _read("found", found, threshold), _read("truth", truth, threshold)
    if in_found and in_truth and in_found.isdisjoint(in_truth):
        one, other = next(iter(in_found)), next(iter(in_truth))
        raise ValueError(f"found and truth have no vertex in common: one has {one!r}, the other {other!r}.")
    vertices = list(in_found | in_truth)
    for name, named, sets in (("found", in_found, found), ("truth", in_truth, truth)):
        if 0 < 2 * len(named) <= min(len(sets), len(vertices)):
            raise ValueError(
                f"{name} has {len(sets):,} communities of only {len(named):,} vertices, so it may give the "
                "communities of each vertex. Pass a set of vertices for each community."
            )
    x, y = membership_matrix(found, vertices), membership_matrix(truth, vertices)
    if x.shape[1] and y.shape[1]:
        nmi, nmi_lfk, f1 = _matches(x, y)
    else:
        nmi = nmi_lfk = f1 = float(x.shape == y.shape)
    return pd.Series({"nmi": nmi, "nmi_lfk": nmi_lfk, "omega": _omega(x, y), "f1": f1})


def _read(name: str, cover: Any, threshold: float) -> Groups:
    if isinstance(cover, Cover):
        return set(cover.graph.labels.tolist()), [members for members in cover.sets(threshold) if members]
    if isinstance(cover, Mapping | pd.Series) and any(is_several(value) for _, value in cover.items()):
        raise ValueError(
            f"{name} could give the members of each community or the communities of each vertex. "
            f"For the first, pass a list of sets; for the second, pandas.Series({name}).explode()."
        )
    return as_groups(cover, name, threshold)


def _batches(rows: int, width: int) -> Iterator[slice]:
    step = max(CELLS_PER_BATCH // max(width, 1), 1)
    return (slice(first, first + step) for first in range(0, rows, step))


def _matches(x: csr_array, y: csr_array) -> tuple[float, float, float]:
    """Both NMIs and F1, which all match each community with its best counterpart."""
    n = x.shape[0]
    h = entr(np.arange(n + 1) / n)
    entropies, unexplained, f1 = [], [], []
    for one, other in ((x, y), (y, x)):
        sizes, other_sizes, common = one.sum(axis=0), other.sum(axis=0), (one.T @ other).tocsr()
        entropy = h[sizes] + h[n - sizes]
        given, best = np.empty(len(sizes)), np.empty(len(sizes))
        for batch in _batches(*common.shape):
            both, size = common[batch].toarray(), sizes[batch, None]
            agree, differ = h[both] + h[n - size - other_sizes + both], h[size - both] + h[other_sizes - both]
            conditional = agree + differ - h[other_sizes] - h[n - other_sizes]
            # A community's complement predicts it perfectly too, but is no match.
            given[batch] = np.where(agree >= differ, conditional, np.inf).min(axis=1)
            best[batch] = (2 * both / (size + other_sizes)).max(axis=1)
        given = np.clip(given, 0, entropy)
        entropies.append(entropy)
        # A community of all the vertices has no entropy. It is explained only by another such.
        unexplained.append(np.divide(given, entropy, out=(best < 1).astype(float), where=entropy > 0))
        f1.append(best.mean())
    nmi_lfk = 1 - (unexplained[0].mean() + unexplained[1].mean()) / 2
    mutual = np.concatenate(entropies) @ (1 - np.concatenate(unexplained)) / 2
    larger = max(entropy.sum() for entropy in entropies)
    return mutual / larger if larger else 1.0, nmi_lfk, (f1[0] + f1[1]) / 2


def _omega(x: csr_array, y: csr_array) -> float:
    n = x.shape[0]
    both = hstack([x, y], format="csr").sorted_indices()
    kinds: dict[bytes, int] = {}  # Vertices with the same memberships are counted together.
    rows = np.split(both.indices, both.indptr[1:-1])
    alike = [kinds.setdefault(row.tobytes(), v) for v, row in enumerate(rows)]
    if n < 2:
        return 1.0
    first, copies = np.unique(alike, return_counts=True)
    base = int(np.diff(y.indptr).max()) + 1
    # An entry of coded @ plain is (communities shared in x) * base + (communities shared in y).
    coded, plain = hstack([x.astype(np.int64) * base, y], format="csr")[first], both[first].T.tocsr()
    # The shares of all pairs by how many communities they share: in x, in y, and in both alike.
    pairs = np.zeros((3, np.diff(both.indptr).max() + 1))
    for batch in _batches(len(first), len(first) // 4):
        shared = (coded[batch] @ plain).tocoo()
        u, v, (in_x, in_y) = shared.row + batch.start, shared.col, np.divmod(shared.data, base)
        weights = copies[u] * (copies[v] - (u == v)) / (n * (n - 1))
        pairs[0] += np.bincount(in_x, weights, pairs.shape[1])
        pairs[1] += np.bincount(in_y, weights, pairs.shape[1])
        pairs[2] += np.bincount(in_x, weights * (in_x == in_y), pairs.shape[1])
    pairs[:, 0] += 1 - pairs[0].sum()  # the pairs that share none in either
    expected = pairs[0] @ pairs[1]
    return float((pairs[2].sum() - expected) / (1 - expected)) if expected < 1 - 1e-12 else 1.0

from collections import Counter
from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

import cliquekit as ck
from cliquekit.overlap import scores


def test_published_values():
    found = ck.cover_scores([{1, 2}, {3, 5}, {4}, {6}], [{1, 3}, {4, 5}, {2}, {6}])
    assert found[["nmi", "nmi_lfk"]].tolist() == pytest.approx([0.423228, 0.470025], abs=1e-6)


@pytest.mark.parametrize(
    "cover",
    [
        [{1, 2, 3, 4, 5}, {1, 6, 7, 8, 9}],
        [{1, 2, 3}],
        [{1}],
        [{1}, {2}],
        [],
        [{1, 2, 3}, {1}],
        [{1, 2}, {1, 2}],
    ],
)
def test_a_cover_agrees_with_itself(cover):
    assert ck.cover_scores(cover, cover).tolist() == pytest.approx([1] * 4)


def test_nothing_and_everything_tell_nothing():
    truth = [{1, 2}, {3, 4}]
    assert ck.cover_scores([], truth).tolist() == [0] * 4
    assert ck.cover_scores([{1, 2, 3, 4}], truth).tolist() == pytest.approx([0, 0, 0, 2 / 3])


def test_omega_and_f1_equal_their_definitions(monkeypatch):
    monkeypatch.setattr(scores, "CELLS_PER_BATCH", 7)
    random = np.random.default_rng(0)
    for _ in range(20):
        x, y = ([set(random.choice(25, random.integers(1, 14)).tolist()) for _ in range(n)] for n in (4, 6))
        pairs = list(combinations(set().union(*x, *y), 2))
        in_x, in_y = ([sum(set(pair) <= members for members in cover) for pair in pairs] for cover in (x, y))
        chance = sum(count * in_y.count(times) for times, count in Counter(in_x).items()) / len(pairs) ** 2
        f1 = np.array([[2 * len(a & b) / (len(a) + len(b)) for a in x] for b in y])
        found = ck.cover_scores(x, y)
        assert found["omega"] == pytest.approx((np.mean(np.equal(in_x, in_y)) - chance) / (1 - chance))
        assert found["f1"] == pytest.approx((f1.max(axis=0).mean() + f1.max(axis=1).mean()) / 2)
        assert found.tolist() == pytest.approx(ck.cover_scores(y, x).tolist())


def test_omega_of_partitions_is_the_adjusted_rand_index():
    x, y = np.random.default_rng(1).integers(4, size=(2, 200))
    y[:120] = x[:120]
    assert ck.cover_scores(pd.Series(x), dict(enumerate(y)))["omega"] == pytest.approx(
        adjusted_rand_score(x, y)
    )


def test_each_form_of_a_cover_is_read_or_refused():
    club = nx.karate_club_graph()
    cover, clubs = ck.communities(club, resolution=0.5), dict(club.nodes(data="club"))
    by_vertex = {v: tuple(c for c, members in enumerate(cover.sets()) if v in members) for v in club}
    tables = cover.membership, cover.membership.sparse.to_dense() > 0, cover.to_frame()
    for same in (*tables, cover.to_frame().reset_index(), pd.Series(by_vertex).explode()):
        assert ck.cover_scores(cover, same)["nmi"] == pytest.approx(1)
    for same in (cover.membership, cover.to_frame()):
        assert ck.cover_scores(cover.sets(0.5), same, threshold=0.5)["f1"] == pytest.approx(1)
    table = pd.DataFrame(clubs.items(), columns=["member", "club"])
    assert ck.cover_scores(cover, table).equals(ck.cover_scores(cover, clubs))
    matrix = cover.membership_matrix
    ticks = (matrix > 0).toarray().astype(int).tolist()
    for unclear in (matrix, matrix.toarray(), ticks, by_vertex, club.nodes(data="club"), [*clubs.values()]):
        with pytest.raises(ValueError, match=r"truth.*[Pp]ass"):
            ck.cover_scores(cover, unclear)


def test_a_threshold_ignores_slight_shares():
    cover = ck.communities(nx.karate_club_graph(), resolution=0.5)
    assert ck.cover_scores(cover, cover.sets(0.5), threshold=0.5)["nmi"] == pytest.approx(1)
    assert ck.cover_scores(cover, cover.sets(0.5))["nmi"] < 0.95


def test_a_cover_brings_its_uncovered_vertices():
    cover = ck.percolation(nx.lollipop_graph(3, 5))
    assert ck.cover_scores(cover, [{0, 1, 2, 3}])["omega"] == pytest.approx(
        adjusted_rand_score([0, 0, 0, 1, 2, 3, 4, 5], [0, 0, 0, 0, 2, 3, 4, 5])
    )


@pytest.mark.parametrize(
    ("truth", "message"),
    [([{"1", "2"}], "no vertex in common"), ([0, 0, 1], "sets of vertices"), ({"a": {1, 2}}, "list of sets")],
)
def test_a_misshapen_truth_is_refused(truth, message):
    with pytest.raises(ValueError, match=message):
        ck.cover_scores([{1, 2}], truth)


def test_a_vertex_in_twenty_thousand_communities_needs_no_square_table():
    star = [{0, i} for i in range(1, 20001)]
    assert ck.cover_scores(star, [set(range(100))])["omega"] == pytest.approx(0.0079, abs=1e-4)

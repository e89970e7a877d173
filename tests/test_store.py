import shutil

import numpy as np
import pandas as pd
import pytest

from cliquekit.compendium import store
from cliquekit.compendium.store import Store, computed_or_stored
from cliquekit.datasets import Unavailable
from cliquekit.runtime import files


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Make an empty project. The result moves a run's files into it, and leaves it as a fresh clone."""
    monkeypatch.setattr(store, "ROOT", tmp_path)
    monkeypatch.setenv("CLIQUEKIT_OUTPUT", str(tmp_path / "build" / "out"))
    monkeypatch.delenv("CLIQUEKIT_REPRODUCE", raising=False)

    def move():
        shutil.copytree(tmp_path / "build" / "out", tmp_path, dirs_exist_ok=True)
        shutil.rmtree(tmp_path / "build")

    return move


@pytest.fixture
def notices(monkeypatch):
    said = []
    monkeypatch.setattr(store, "say", lambda text, notice: said.append(text))
    return said


def computed(*arrays, protocol=1):
    cells = Store("sums", protocol)
    assert cells.map(np.cumsum, [(each,) for each in arrays], n_jobs=1) == [
        np.cumsum(each).tolist() for each in arrays
    ]
    assert cells.reused + cells.computed == len(arrays)
    return cells.computed


def test_only_a_changed_input_or_protocol_is_computed_again(publish):
    first, second = np.linspace(0, 1, 2000), np.arange(6)
    assert computed(first, second) == 2
    publish()
    assert computed(second, first) == 0
    assert computed(second, protocol=2) == 1
    first[1000] += 0.001
    assert computed(first, second, second.reshape(2, 3)) == 2


def test_reproducing_ignores_the_store_but_resumes(publish, monkeypatch):
    computed([1])
    publish()
    computed([2])
    monkeypatch.setenv("CLIQUEKIT_OUTPUT", str(store.ROOT / "build" / "next"))
    monkeypatch.setenv("CLIQUEKIT_REPRODUCE", "1")
    assert computed([1], [2]) == 2
    assert computed([1], [2]) == 0


def counts():
    return pd.DataFrame({"name": ["NA", "b"], "count": [1, 10**70], "mu": [1 / 3, np.nan]})


def no_data():
    raise Unavailable("Put COLLAB.zip into a folder.")


def test_a_stored_table_stands_in_exactly_and_says_so(publish, notices):
    fresh = computed_or_stored("counts", counts, k=3)
    pd.testing.assert_frame_equal(fresh, counts(), check_exact=True)
    assert not notices
    publish()
    pd.testing.assert_frame_equal(computed_or_stored("counts", no_data, k=3), fresh, check_exact=True)
    assert "stored" in notices.pop()


def test_nothing_stands_in_for_other_settings_or_while_reproducing(publish, notices, monkeypatch):
    computed_or_stored("counts", counts, k=3)
    publish()
    assert computed_or_stored("counts", no_data, k=4) is None
    assert "Put COLLAB.zip" in notices.pop()
    monkeypatch.setenv("CLIQUEKIT_REPRODUCE", "1")
    assert computed_or_stored("counts", no_data, k=3) is None


def test_a_cell_does_not_outlive_its_code(publish):
    def halved(n):
        return n / 2

    first = halved

    def halved(n):
        return n // 2

    assert Store("halves").map(first, [(3,)], n_jobs=1) == [1.5]
    publish()
    assert Store("halves").map(halved, [(3,)], n_jobs=1) == [1]


def test_a_change_deep_in_the_library_changes_the_key_and_a_remark_does_not(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "LIBRARY", tmp_path)
    (tmp_path / "cliquekit").mkdir()
    (top := tmp_path / "cliquekit" / "top.py").write_text("from cliquekit.deep import x\n")
    keys = []
    for text in ("x = 1\n", '"""About."""\n# Why.\nx = 1  # one\n', "x = 2\n"):
        top.with_name("deep.py").write_text(text)
        keys.append(files.fingerprint.__wrapped__(top))
    assert keys[0] == keys[1] != keys[2]


def test_cells_of_version_1_still_open(publish):
    """Version 1 wrote this for `Store("sums", 1).map(np.cumsum, [([1, 2],)])`, with a marked value."""
    (store.ROOT / "data" / "derived").mkdir(parents=True)
    (store.ROOT / "data" / "derived" / "sums.json").write_text(
        '{\n"14139c2b58a2853be398070a": [1,3,"kept"]\n}\n'
    )
    for _ in range(2):
        assert Store("sums", 1).map(np.cumsum, [([1, 2],)], n_jobs=1) == [[1, 3, "kept"]]
        publish()

import json
import os
from pathlib import Path

import platformdirs
import pytest

os.environ["CLIQUEKIT_OFFLINE"] = "1"
DATA = Path(os.environ.get("CLIQUEKIT_DATA") or Path(platformdirs.user_cache_dir("cliquekit"), "data"))


@pytest.fixture(scope="session")
def real():
    """Finds a dataset's file by name, in CLIQUEKIT_DATA or among the downloads, or skips the test."""
    files = {
        name: Path(folder, name) for folder, _, names in os.walk(DATA, followlinks=True) for name in names
    }
    return lambda name: files.get(name) or pytest.skip(f"{name} is not in CLIQUEKIT_DATA")


@pytest.fixture(scope="session")
def reference():
    """Reads values that other programs computed: see reference/README.md."""
    return lambda name: json.loads((Path(__file__).parent / "reference" / f"{name}.json").read_text())

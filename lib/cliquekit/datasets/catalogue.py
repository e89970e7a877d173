"""The table of datasets in catalogue.toml: where each comes from, whom to cite, and what it must hold."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Dataset:
    """A row of the table. catalogue.toml explains the fields."""

    name: str
    kind: str
    files: list[str]
    sizes: dict[str, Any]
    citation: str
    url: str | None = None
    sha256: str | None = None
    parser: str | None = None
    options: dict[str, Any] | None = None


_ROWS = tomllib.loads(Path(__file__).with_name("catalogue.toml").read_text("utf-8"))
DATASETS = {name: Dataset(name, **row) for name, row in _ROWS.items()}

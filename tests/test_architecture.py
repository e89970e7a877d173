import ast
import re
from pathlib import Path

import cliquekit as ck

ROOT = Path(__file__).parents[1]
LAYERS = re.findall(
    r"^\| `(\w+)/` \|", (ROOT / "docs/architecture.md").read_text(encoding="utf-8"), re.MULTILINE
)


def imported_layers(file):
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from (
                name.split(".")[1]
                for alias in node.names
                if (name := prefix + alias.name).startswith("cliquekit.")
            )


def test_no_import_runs_against_the_flow_of_data():
    for folder in (ROOT / "lib/cliquekit").glob("[a-z]*/"):
        allowed = LAYERS[: LAYERS.index(folder.name) + 1]
        for file in folder.rglob("*.py"):
            assert set(imported_layers(file)) <= set(allowed), file


def test_the_reference_lists_every_public_name():
    listed = set(re.findall(r"`(\w+)", (ROOT / "docs/reference.md").read_text(encoding="utf-8")))
    assert {name for name in (*ck.__all__, *ck.plot.__all__) if not name.isupper()} <= listed

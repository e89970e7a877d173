import random
import shlex

import pytest

from cliquekit.compendium.parameters import ParameterError, changed_settings, split_settings, with_settings
from cliquekit.compendium.runner import find_notebook, load

CELL = """
title = "été"; k = 3  # order
resolution: float = 1.0
limit: int | None = None
path = "graph.csv"
draw = True
names = [
    "COLLAB",  # the largest
]
orders = (3, 4)
"""


def values(text):
    namespace = {}
    exec(with_settings(CELL, split_settings(text)), namespace)
    return namespace


@pytest.mark.parametrize(
    ("text", "name", "expected"),
    [
        ("k=4", "k", 4),
        ("title=x k=40", "k", 40),
        ("resolution=1e-3", "resolution", 0.001),
        ("resolution=-2", "resolution", -2),
        ("limit=7", "limit", 7),
        ("limit=tcp://127.0.0.1:8786", "limit", "tcp://127.0.0.1:8786"),
        ("k=None", "k", None),
        ("draw=false", "draw", False),
        ("path=007", "path", "007"),
        ("path=false", "path", "false"),
        ("path=", "path", ""),
        ("path=year=2020/a.csv", "path", "year=2020/a.csv"),
        (r"path=C:\new\table.csv", "path", r"C:\new\table.csv"),
        ("path=Ana's and Bo's.csv k=4", "path", "Ana's and Bo's.csv"),
        ('path="a k=5.csv" k=4', "path", "a k=5.csv"),
        ("names=MUTAG", "names", ["MUTAG"]),
        ("names=MUTAG,007 orders=5", "names", ["MUTAG", "007"]),
        ("names=['A', 'B']", "names", ["A", "B"]),
        ("names=[A,B]", "names", ["A", "B"]),
        ("names=A orders=5,6", "orders", [5, 6]),
        ("orders=5", "orders", [5]),
    ],
)
def test_a_value_is_read_as_the_kind_that_its_default_is(text, name, expected):
    value = values(text)[name]
    assert (value, type(value)) == (expected, type(expected))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("graph.csv", "Expected name=value"),
        ("gamma=2", "There are: title, k, resolution, limit, path, draw, names, orders."),
    ],
)
def test_a_bad_setting_names_itself(text, message):
    with pytest.raises(ParameterError, match=message):
        values(text)


def test_any_quoted_text_arrives_unchanged():
    generator = random.Random(0)
    for _ in range(1000):
        path = "".join(generator.choices("ak= '\"\\$`#;\n(é", k=generator.randrange(9)))
        found = values(f"path={shlex.quote(path)} k=4")
        assert (found["path"], found["k"]) == (path, 4)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("06", "k=four", "k must be a whole number"),
        ("06", "k=4 resolution 2", "k must be a whole number"),
        ("14", "group_copies=maybe", "group_copies must be True or False"),
        ("02", "orders=3,x", "orders must be a list of which each is a whole number"),
    ],
)
def test_a_value_of_the_wrong_kind_names_its_parameter(name, text, message):
    path = find_notebook(name)
    with pytest.raises(ParameterError, match=message):
        changed_settings(path.stem, load(path, split_settings(text))[1])

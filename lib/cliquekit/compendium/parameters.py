"""A notebook's parameters: from the text `k=4 path=my graph.csv` into its cell, and checked there.

papermill's own way only warns of a misspelt name, reads `false` and `1e-3` as text, and adds a cell that
overrides the reader's later edits. Here the values are written into the parameters cell itself.
"""

import ast
import hashlib
import re
import shlex
import tomllib
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[3]
_QUOTED = r"""(?:'[^']*'|"(?:\\.|[^"\\])*")+"""
_SETTING = re.compile(rf"\s*([\w-]+)\s*=(?:({_QUOTED})|(.*?))(?=\s+[\w-]+=|\s*\Z)", re.DOTALL)
_WORDS = {"true": True, "false": False, "none": None}
_KINDS: Any = {"a whole number": [int], "a number": [int, float], "text": [str], "True or False": [bool]}


class ParameterError(ValueError):
    """A notebook or a parameter that was named or given wrongly."""

    def _render_traceback_(self) -> list[str]:
        """Jupyter shows this in place of a traceback."""
        return [str(self)]


def changed_settings(notebook: str, values: dict[str, Any]) -> str:
    """Check parameters by their rules in notebooks/parameters.toml, and name those not as published."""
    file = ROOT / "notebooks" / "parameters.toml"
    rules = tomllib.loads(file.read_text("utf-8")).get(notebook, {}) if file.exists() else {}
    for name, rule in rules.items():
        value = values[name]
        if rule.get("list"):
            fits = isinstance(value, list | tuple) and value and all(_fits(item, rule) for item in value)
        else:
            fits = _fits(value, rule)
        if not fits:
            raise ParameterError(f"{name} must be {_in_words(rule)}, not {value!r}.")
    fixed = {name: rule.get("published") for name, rule in rules.items() if "free" not in rule}
    return ", ".join(f"{name} = {values[name]!r}" for name in fixed if values[name] != fixed[name])


def _in_words(rule: dict[str, Any]) -> str:
    limits = [f"{word} {rule[word]}" for word in ("at least", "above", "at most", "among") if word in rule]
    words = ", ".join([rule["is"], *limits]) + (", or None" if rule.get("optional") else "")
    return f"a list of which each is {words}" if rule.get("list") else words


def _fits(value: Any, rule: dict[str, Any]) -> bool:
    if type(value) not in _KINDS[rule["is"]]:
        return value is None and "optional" in rule
    in_range = rule.get("at least", value) <= value <= rule.get("at most", value)
    return in_range and value in rule.get("among", [value]) and ("above" not in rule or value > rule["above"])


def located(path: str) -> Path:
    """A reader's file. A relative path may start at the project or at notebooks/, wherever this runs."""
    places = {(folder / Path(path).expanduser()).resolve() for folder in (ROOT, ROOT / "notebooks")}
    # A path may lead into a zip archive.
    found = [each for each in sorted(places) if each.exists() or any(map(Path.is_file, each.parents))]
    if len(found) != 1:
        fault = "is in both places, so give it in full" if found else "is not found"
        raise ParameterError(f"path {path!r} {fault}: {' and '.join(map(str, sorted(places)))}.")
    return found[0]


def folder_for(notebook: str, path: str) -> Path:
    """Each input keeps a folder of its own, named after it, and apart from any other of that name."""
    if not path:
        return Path(notebook, "example")
    name = re.sub(r"[^\w.-]+", "_", located(path).name)[:80]
    return Path(notebook, f"{name}-{hashlib.sha256(bytes(located(path))).hexdigest()[:6]}")


def split_settings(text: str) -> dict[str, str]:
    """A value runs up to the next `name=`, and is taken as typed unless all of it is in quotes.

    >>> split_settings("path=Ana's $5 graph.csv k=4 title='a b=c'")
    {'path': "Ana's $5 graph.csv", 'k': '4', 'title': 'a b=c'}
    """
    settings = {}
    while text.strip():
        if not (match := _SETTING.match(text)):
            raise ParameterError(f'Expected name=value, as in PARAMS="k=4 seed=1", but found {text!r}.')
        name, quoted, bare = match.groups()
        settings[name] = shlex.split(quoted)[0] if quoted else bare.strip()
        text = text[match.end() :]
    return settings


def assignments(source: str) -> dict[str, ast.expr]:
    """The expression that a parameters cell gives to each name."""
    found = {}
    for statement in ast.parse(source).body:
        match statement:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                found[name] = value
    return found


def with_settings(source: str, settings: dict[str, str]) -> str:
    """The source of a parameters cell, with the given values in place of the defaults.

    >>> with_settings("k = 3  # order", {"k": "4"})
    'k = 4  # order'
    """
    defaults = assignments(source)
    for name in sorted(settings.keys() - defaults):
        raise ParameterError(f"No parameter is called {name!r}. There are: {', '.join(defaults) or 'none'}.")
    lines = source.encode().splitlines(keepends=True)  # ast counts columns in bytes.
    for name, node in reversed(defaults.items()):
        if name in settings:
            text = repr(_like(node, name, settings[name])).encode()
            first, last = node.lineno - 1, node.end_lineno or node.lineno
            before, after = lines[first][: node.col_offset], lines[last - 1][node.end_col_offset :]
            lines[first:last] = [before + text + after]
    return b"".join(lines).decode()


def _like(default: ast.expr, name: str, text: str) -> Any:
    """Read `text` as the kind of value that the default is, so that a file called 007 stays a name."""
    match default:
        case ast.Constant(str()):
            return text
        case ast.List(items) | ast.Tuple(items):
            if isinstance(whole := _literal(text), list | tuple):
                return list(whole)
            words = [word.strip() for word in text.strip("[]()").split(",") if word.strip()]
            return [_like(items[0], name, word) if items else _literal(word) for word in words]
    return _literal(text)


def _literal(text: str) -> Any:
    try:
        return _WORDS[text.lower()] if text.lower() in _WORDS else ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError):
        return text

"""A table of counts in which some columns are int64 and others hold Python ints."""

from typing import Any

import pandas as pd


class ExactFrame(pd.DataFrame):
    """A DataFrame whose rows, and whose totals by order, hold Python ints alone.

    pandas would mix numpy's ints into them, and a sum of the two kinds wraps or fails.
    """

    @property
    def _constructor(self) -> type["ExactFrame"]:
        return ExactFrame

    @property
    def _constructor_sliced(self) -> Any:
        return _exact_series


def _exact_series(*arguments: Any, **options: Any) -> pd.Series:
    series = pd.Series(*arguments, **options)
    if series.dtype != object or series.index.name != "k":
        return series
    values = [value.item() if hasattr(value, "item") else value for value in series]
    return pd.Series(values, series.index, object, series.name)

"""Parquet tables, of which only the columns needed are read."""

from typing import TYPE_CHECKING, Any

from cliquekit.core.columns import find_columns, named_ends, time_columns
from cliquekit.reading.fields import BYTES_PER_LINE
from cliquekit.reading.files import File, by_library
from cliquekit.runtime.checks import require_memory

if TYPE_CHECKING:
    import pandas as pd

PARQUET = (".parquet", ".pq")


def read_parquet(file: File, columns: Any, roles: tuple[str, ...]) -> "pd.DataFrame":
    """The table, cut down to the columns of these roles where they are given or named."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    with file.open("rb") as stream:
        with by_library("Parquet"):
            table = pq.ParquetFile(stream)
            names, rows = table.schema_arrow.names, table.metadata.num_rows
        chosen = None
        if columns is not None:
            chosen = [names[at] for at in find_columns(columns, names, roles)]
        elif (ends := named_ends(names)) and (
            times := time_columns(names, ends) if "time" in roles else [None]
        ):
            chosen = [names[at] for at in (*ends, *times) if at is not None]
        require_memory(
            rows * len(chosen or names) * BYTES_PER_LINE // 2,
            f"Reading {rows:,} rows",
            "Raise it or cut the file.",
        )
        with by_library("Parquet"):
            batches = list(table.iter_batches(columns=chosen))  # An interrupt gets through between them.
            whole = pa.Table.from_batches(batches) if batches else table.read(chosen)
            frame = whole.to_pandas(ignore_metadata=chosen is not None)
    return frame if columns is None else frame[chosen].set_axis(roles, axis=1)

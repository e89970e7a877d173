"""Opening files, packed or not, and naming them in errors."""

import bz2
import codecs
import gzip
import io
import lzma
import os
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from cliquekit.runtime.checks import TooLargeError

PathLike = str | os.PathLike[str]
File = Path | zipfile.Path  # on disk, or inside a zip archive


class Piece(NamedTuple):
    text: bytes
    share: float  # of the file, read so far


PIECE = 2**18  # characters; a piece and its fields stay in the processor's cache
LITTER = re.compile(r"(^|/)(\.|~\$|__MACOSX|(thumbs\.db|desktop\.ini|(read_?me|licen[cs]e)(\.\w+)?)$)", re.I)
PACKERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


def existing(path: PathLike | File) -> File:
    """The file or folder at `path`, which may lead into a zip archive."""
    if isinstance(path, zipfile.Path):
        return path
    if not isinstance(path, str | os.PathLike):
        raise TypeError(
            f"path must name a file, not be a {type(path).__name__}. For a graph in memory, use as_graph."
        )
    found = Path(path).expanduser()
    if found.exists():
        return found
    for archive in found.parents:
        if archive.is_file() and zipfile.is_zipfile(archive):
            with blamed_on(archive.name):
                if member := files_within(archive).get(PurePosixPath(found.relative_to(archive).as_posix())):
                    return member
    raise FileNotFoundError(f"There is no file {str(path)!r} (the working folder is {Path.cwd()}).")


def single_file(file: File) -> File:
    """`file`, or the one file of data in it if it is a zip archive."""
    if file.is_dir():
        raise ValueError("this is a folder. Name a file in it, or use read_collection for many graphs.")
    if not file.name.lower().endswith(".zip"):
        return file
    members = files_within(file)
    if len(members) != 1:
        raise ValueError(
            f"it holds {len(members)} files ({', '.join(map(str, members)):.600}). Name one after the "
            f'archive, as in "{file.name}/{next(iter(members), "edges.csv")}", '
            "or use read_collection for many graphs."
        )
    return next(iter(members.values()))


def suffix(file: File) -> str:
    """The ending that tells a file's format, beneath that of its packing."""
    name = PurePosixPath(file.name.lower())
    return (name.with_suffix("") if name.suffix in PACKERS else name).suffix


def files_within(folder: File) -> dict[PurePosixPath, File]:
    """The files of a folder or zip archive by relative path, without read-me files and system litter."""
    files: dict[PurePosixPath, File]
    if isinstance(folder, Path) and folder.is_dir():
        walk = (Path(root, name) for root, _, names in os.walk(folder, followlinks=True) for name in names)
        files = {PurePosixPath(file.relative_to(folder).as_posix()): file for file in walk}
    else:
        # The members share one index of the archive, which closes with the last of them.
        archive = zipfile.Path(folder if isinstance(folder, Path) else io.BytesIO(folder.read_bytes())).root
        if any(member.flag_bits & 1 for member in archive.infolist()):
            raise ValueError("the archive is locked by a password. Unpack it first.")
        names = [name for name in archive.namelist() if not name.endswith("/")]
        files = {PurePosixPath(name.replace("\\", "/")): zipfile.Path(archive, name) for name in names}
    return {name: files[name] for name in sorted(files) if not LITTER.search(str(name))}


def size(file: File) -> int:
    return file.stat().st_size if isinstance(file, Path) else file.root.getinfo(file.at).file_size


def read_text(file: File, encoding: str) -> Iterator[Piece]:
    """The text of a file in pieces, unpacked and turned into UTF-8."""
    try:
        encoding = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
    except (LookupError, TypeError):
        raise ValueError(f'encoding must name one, such as "cp1252", not be {encoding!r}.') from None
    unpack = PACKERS.get(PurePosixPath(file.name.lower()).suffix)
    total = size(file)
    with (
        file.open("rb") as raw,
        io.TextIOWrapper(unpack(raw) if unpack else raw, encoding, newline="\n") as text,
    ):
        while piece := text.read(PIECE):
            yield Piece(piece.encode(), raw.tell() / total if total else 1.0)


@contextmanager
def blamed_on(name: str) -> Iterator[None]:
    """Begin the message of any error in reading with the file's name."""
    try:
        yield
    except UnicodeError as error:
        raise ValueError(
            f"{name}: this is not text in the encoding {getattr(error, 'encoding', 'given')}. Name its own, "
            "such as "
            'encoding="cp1252" for a CSV from Excel on Windows or encoding="utf-16" for "Unicode text".'
        ) from None
    except (EOFError, gzip.BadGzipFile, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        raise ValueError(f"{name}: it is damaged, or not packed as its name says ({error}).") from None
    except (OSError, NotImplementedError) as error:  # bz2's word for damage, and zipfile's for a rare packing
        if getattr(error, "errno", None):
            raise
        raise ValueError(f"{name}: it cannot be unpacked ({error}).") from None
    except ValueError as error:
        kind = TooLargeError if isinstance(error, TooLargeError) else ValueError
        raise kind(f"{name}{',' if str(error).startswith('line ') else ':'} {error}") from None


@contextmanager
def by_library(what: str) -> Iterator[None]:
    """Other libraries' parsers fail on a damaged file in any number of ways. Make those one ValueError."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and attributes, which are not read
            yield
    except (MemoryError, TooLargeError):
        raise
    except Exception as error:
        raise ValueError(f"cannot read this as {what} ({type(error).__name__}: {error!s:.300}).") from None

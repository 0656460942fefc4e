"""Take a table out of a gzip or zip file, without being swamped by what it unpacks to."""

import gzip
import io
import zipfile
import zlib
from pathlib import PurePosixPath
from typing import IO

from engine.errors import TertileError
from engine.progress import Progress
from engine.table import limits
from engine.table.formats.catalogue import SUFFIXES
from engine.table.source import Source, pick_sheet

_GZIP, _ZIP = b"\x1f\x8b", b"PK\x03\x04"
_STEP = 2**23
_WORKBOOK_PARTS = {"[Content_Types].xml", "content.xml"}


def is_packed(source: Source) -> bool:
    """Tell a gzip or zip file by its first bytes."""
    with source.open() as stream:
        return bool(stream.read(4).startswith((_GZIP, _ZIP)))


def unpacked(
    source: Source, wanted: str | None, progress: Progress
) -> tuple[Source, str | None, tuple[str, ...]]:
    """Return what is inside, or else the source; for a zip also the member, and all members."""
    try:
        with source.open() as stream:
            start = stream.read(4)
            stream.seek(0)
            if start.startswith(_GZIP):
                name = source.name[:-3] if source.name.lower().endswith(".gz") else source.name
                return (
                    Source(
                        name, _drained(gzip.GzipFile(fileobj=stream), stream, source.size, progress)
                    ),
                    None,
                    (),
                )
            if start == _ZIP:
                return _from_zip(source, zipfile.ZipFile(stream), wanted, progress)
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        cause = (
            "it is protected by a password"
            if "password" in str(error)
            else f"it is damaged ({error})"
        )
        raise TertileError(
            f"It cannot be unpacked: {cause}. Get an intact, unprotected copy."
        ) from None
    return source, None, ()


def _from_zip(
    source: Source, archive: zipfile.ZipFile, wanted: str | None, progress: Progress
) -> tuple[Source, str | None, tuple[str, ...]]:
    if _WORKBOOK_PARTS.intersection(archive.namelist()):
        limits.check_unpacked(sum(entry.file_size for entry in archive.infolist()))
        return source, None, ()
    paths = {e.filename: PurePosixPath(e.filename) for e in archive.infolist() if not e.is_dir()}
    files = [name for name, path in paths.items() if not path.name.startswith(".")]
    tables = tuple([name for name in files if paths[name].suffix.lower() in SUFFIXES] or files)
    if not tables:
        raise TertileError("The zip file is empty. Choose a file with a table in it.")
    largest = max(
        tables,
        key=lambda name: (paths[name].suffix.lower() != ".txt", archive.getinfo(name).file_size),
    )
    member = largest if wanted is None or len(tables) == 1 else pick_sheet(wanted, tables)
    size = archive.getinfo(member).file_size
    limits.check_unpacked(size)
    with archive.open(member) as stream:
        return Source(paths[member].name, _drained(stream, stream, size, progress)), member, tables


def _drained(
    stream: IO[bytes] | gzip.GzipFile, counted: IO[bytes], total: int, progress: Progress
) -> bytes:
    """Read to the end. How far `counted` has come of its `total` foretells the final size."""
    out = io.BytesIO()
    while out.write(stream.read(_STEP)):
        share = min(1, max(counted.tell(), 1) / total)
        if out.tell() in (_STEP, 4 * _STEP) or out.tell() % (16 * _STEP) == 0:
            limits.check_unpacked(int(out.tell() / share), held=out.tell())
        progress(share)
    return out.getvalue()

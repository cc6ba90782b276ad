"""Unpacking. Members get numbered scratch files, so no name in an archive is ever a path."""

import bz2
import gzip
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path
from typing import IO, Any

from asm_desktop.common.progress import Report, Step
from asm_desktop.formats import limits
from asm_desktop.formats.problems import Unreadable

COMPRESSED_SUFFIXES = (".gz", ".bz2", ".xz", ".tgz")

_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    **{b"BZh%d1AY" % level: bz2.open for level in range(1, 10)},
    b"\xfd7zXZ": lzma.open,
}
_DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError),
    *(EOFError, OSError, ValueError, NotImplementedError),
)


def packing(path: Path) -> str:
    """`zip`, `tar`, `compressed` (one file), or nothing."""
    with path.open("rb") as stream:
        head = stream.read(265)
    if head.startswith((b"PK\3\4", b"PK\5\6")):
        return "zip"
    if head[257:265] in (b"ustar\x0000", b"ustar  \0"):
        return "tar"
    return "compressed" if head.startswith(tuple(_DECOMPRESSORS)) else ""


class Unpacker:
    """Unpacks one archive and those inside it, under one budget."""

    def __init__(self, scratch: Path, archive_bytes: int, report: Report) -> None:
        self._scratch = scratch
        self._report = report
        self._bytes_left = _budget(archive_bytes)
        self._numbers = count(1)

    def decompressed(self, path: Path) -> Path:
        try:
            with path.open("rb") as raw:
                head = raw.read(8)
                raw.seek(0)
                opener = next(f for magic, f in _DECOMPRESSORS.items() if head.startswith(magic))
                with opener(raw) as stream:
                    return self._copy(stream, raw.tell)
        except _DAMAGE as error:
            raise Unreadable(f"can't be unpacked: {error}") from error

    def members(self, path: Path) -> Iterator[tuple[str, Path]]:
        """The regular files in it; links and devices are passed over."""
        try:
            yield from self._zipped(path) if packing(path) == "zip" else self._tarred(path)
        except _DAMAGE as error:
            raise Unreadable(f"can't be unpacked: {error}") from error

    def _zipped(self, path: Path) -> Iterator[tuple[str, Path]]:
        with zipfile.ZipFile(path) as archive:
            members = [each for each in archive.infolist() if not each.filename.endswith("/")]
            if sum(member.file_size for member in members) > self._bytes_left:
                raise _too_large()
            if any(member.flag_bits & 1 for member in members):
                raise Unreadable("has a password; unpack it first")
            for member in members:
                with archive.open(member) as stream:
                    yield member.filename, self._copy(stream, lambda: path.stat().st_size)

    def _tarred(self, path: Path) -> Iterator[tuple[str, Path]]:
        with tarfile.open(path, "r:") as archive:
            for member in archive:
                if member.isfile() and (stream := archive.extractfile(member)):
                    yield member.name, self._copy(stream, lambda: path.stat().st_size)

    def _copy(self, stream: IO[bytes], packed_bytes: Callable[[], int]) -> Path:
        number = next(self._numbers)
        if number > limits.ARCHIVE_MEMBERS:
            raise Unreadable(f"holds more than {limits.ARCHIVE_MEMBERS:,} files, the limit")
        target = self._scratch / str(number)
        with target.open("xb") as out:
            while chunk := stream.read(1 << 20):
                self._report(Step("Unpacking"))
                self._bytes_left -= out.write(chunk)
                if self._bytes_left < 0 or out.tell() > _budget(packed_bytes()):
                    raise _too_large()
        return target


def _budget(packed_bytes: int) -> int:
    return limits.ARCHIVE_ALLOWANCE + limits.ARCHIVE_RATIO * packed_bytes


def _too_large() -> Unreadable:
    return Unreadable(
        f"unpacks to more than {limits.ARCHIVE_RATIO} times its size, which is the limit;"
        " unpack it yourself if you trust it"
    )

"""Values as compressed JSON, with a bound on how far a stranger's may swell."""

import zlib
from typing import TypeVar

import msgspec

from asm_desktop.common.errors import UserError
from asm_desktop.common.right_of_way import give_way

T = TypeVar("T")
RATIO = 50  # of unpacked to packed size; real content stays under 20


class Unpackable(UserError):
    pass


def packed(value: object) -> bytes:
    give_way()
    return deflated(msgspec.json.encode(value))


def unpacked(content: bytes, kind: type[T]) -> T:
    give_way()
    try:
        return msgspec.json.decode(inflated(content), type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise Unpackable(f"a part of the project can't be read: {error}") from error


def deflated(raw: bytes) -> bytes:
    """What would pass for a bomb is stored as it is, so that all that we write can be read."""
    content = zlib.compress(raw, 1)
    return content if len(raw) <= RATIO * len(content) else zlib.compress(raw, 0)


def inflated(content: bytes) -> bytes:
    stream, limit = zlib.decompressobj(), RATIO * len(content)
    try:
        raw = stream.decompress(content, limit + 1)
    except (zlib.error, TypeError) as error:
        raise Unpackable(f"a part of the project can't be unpacked: {error}") from error
    if len(raw) > limit:
        raise Unpackable(f"a part of the project unpacks to more than {RATIO} times its size")
    if not stream.eof:
        raise Unpackable("a part of the project is cut short")
    return raw

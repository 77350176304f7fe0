"""Unpacking gzip, bzip2, xz and zstd, known by their first bytes, so that damage always raises."""

import bz2
import gzip
import lzma
import re
import sys
from typing import IO, Any

COMPRESSED_ENDING = re.compile(r"\.(gz|gzip|bz2|xz|zst|zstd)$", re.IGNORECASE)


def decompress(raw: IO[bytes], magic: bytes) -> Any:
    if magic.startswith(b"\x1f\x8b"):
        return gzip.GzipFile(fileobj=raw, mode="rb")
    if re.match(rb"BZh[1-9](1AY&SY|\x17rE8P)", magic):
        return _strict(bz2.BZ2File(raw))
    if magic.startswith(b"\xfd7zXZ\0"):
        return _with_padding(_strict(lzma.LZMAFile(raw)))
    if re.match(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18", magic):  # a frame, or pzstd's skippable frame
        if sys.version_info >= (3, 14):
            from compression import zstd
        else:
            from backports import zstd
        # Large dumps are commonly packed with --long=31.
        return zstd.ZstdFile(raw, options={zstd.DecompressionParameter.window_log_max: 31})
    return raw


def _strict(file: Any) -> Any:
    """Python takes a damaged stream after the first for trailing junk, and ends the file there without a word."""
    file._buffer.raw._trailing_error = ()
    return file


def _with_padding(file: Any) -> Any:
    file._buffer.raw._decomp_factory = _PaddedXzStream
    return file


class _PaddedXzStream:
    """A later stream of an xz file, or the zero bytes that may follow a stream, which Python takes for damage."""

    def __init__(self, **options: Any) -> None:
        self._stream, self._started = lzma.LZMADecompressor(**options), False

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def decompress(self, data: bytes, size: int) -> bytes:
        if not self._started and data.startswith(b"\0"):
            self.eof, self.unused_data = True, data.lstrip(b"\0")
            return b""
        self._started = True
        return self._stream.decompress(data, size)

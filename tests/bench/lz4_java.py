#!/usr/bin/env python3
"""Convert standard input to or from Spark's lz4: the LZ4Block stream of lz4-java."""

import argparse
import ctypes
import struct
import sys
from typing import BinaryIO

SIGNATURE = b"LZ4Block"
HEADER = struct.Struct("<8sBIII")  # signature, token, stored size, decoded size, checksum
BLOCK_BYTES = 32 << 10
STORED, COMPRESSED = 0x10, 0x20  # the token's high half
SIZE_CODE = 5  # its low half: blocks have at most 1024 << 5 bytes
CHECKSUM_SEED, CHECKSUM_MASK = 0x9747B28C, 0x0FFFFFFF


def compress(source: BinaryIO, out: BinaryIO) -> None:
    lz4, xxhash = ctypes.CDLL("liblz4.so.1"), ctypes.CDLL("libxxhash.so.0")
    xxhash.XXH32.argtypes = [ctypes.c_char_p, ctypes.c_size_t, ctypes.c_uint32]
    buffer = ctypes.create_string_buffer(lz4.LZ4_compressBound(BLOCK_BYTES))
    while block := source.read(BLOCK_BYTES):
        size = lz4.LZ4_compress_default(block, buffer, len(block), len(buffer))
        method, payload = (COMPRESSED, buffer.raw[:size]) if size < len(block) else (STORED, block)
        checksum = xxhash.XXH32(block, len(block), CHECKSUM_SEED) & CHECKSUM_MASK
        out.write(HEADER.pack(SIGNATURE, method | SIZE_CODE, len(payload), len(block), checksum))
        out.write(payload)
    out.write(HEADER.pack(SIGNATURE, STORED | SIZE_CODE, 0, 0, 0))


def decompress(source: BinaryIO, out: BinaryIO) -> None:
    lz4 = ctypes.CDLL("liblz4.so.1")
    while header := source.read(HEADER.size):
        if len(header) < HEADER.size or not header.startswith(SIGNATURE):
            sys.exit("lz4_java: a block's header is damaged")
        _, token, stored_bytes, decoded_bytes, _ = HEADER.unpack(header)
        block = source.read(stored_bytes)
        if token & COMPRESSED:
            buffer = ctypes.create_string_buffer(decoded_bytes)
            size = lz4.LZ4_decompress_safe(block, buffer, len(block), decoded_bytes)
            block = buffer.raw[: max(size, 0)]
        if len(block) != decoded_bytes:
            sys.exit("lz4_java: a block is damaged")
        out.write(block)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-d", "--decompress", action="store_true")
    convert = decompress if parser.parse_args().decompress else compress
    convert(sys.stdin.buffer, sys.stdout.buffer)


if __name__ == "__main__":
    main()

"""Reads Blindsum cells by docs/format.md, with none of Blindsum's code.

Usage: read_cells.py KEYRING PASSPHRASE_FILE < lines of "context,type,cell file"
For a cell of format 2, the line goes on with a tab before each column of its row's key, as in
"clustering decimal 000000020064". Types have no spaces, and a user type is given as a tuple.
Prints, for each cell, its value's bytes in hex and its summand's plaintext, if it has one.
"""

import hashlib
import hmac
import io
import math
import re
import struct
import sys
import zlib
from functools import cache
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.ciphers.aead import AESGCM, AESGCMSIV
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.argon2 import Argon2id
from cryptography.hazmat.primitives.kdf.hkdf import HKDF, HKDFExpand
from phe import paillier, util  # type: ignore[import-untyped]

EQUALITY, SYMMETRIA = 2, 3
SUMMAND_LENGTHS = {1: 0, 3: 32, 4: 768, 5: 512}
P = 2**127 - 1
PACKED_LENGTHS = {"boolean": 1, "int": 4, "float": 4, "bigint": 8, "double": 8, "timestamp": 8}
PACKED_LENGTHS |= {"uuid": 16, "timeuuid": 16}


def require(condition: bool, fault: str) -> None:
    if not condition:
        raise ValueError(fault)


def number(data: bytes) -> int:
    return int.from_bytes(data, "big")


def signed(residue: int, modulus: int) -> int:
    return residue - modulus if residue > modulus // 2 else residue


def derive(key: bytes, purpose: str, info: bytes, length: int = 32) -> bytes:
    return HKDF(SHA256(), length, None, f"blindsum/{purpose}\0".encode() + info).derive(key)


def read_keyring(file: bytes, passphrase: bytes) -> dict[bytes, dict[bytes, bytes]]:
    """Maps a header's key version and keyring id to that version's entries."""
    require(file[:9] in (b"BLINDSUM\1", b"BLINDSUM\2"), "no keyring")
    require(zlib.crc32(file[:-4]) == number(file[-4:]), "damaged keyring")
    start = 11 + number(file[9:11]) + 12
    wrapped, nonce = file[11 : start - 12], file[start - 12 : start]
    argon2 = Argon2id(
        salt=wrapped[6:22], length=32, iterations=wrapped[5], lanes=1, memory_cost=number(wrapped[1:5])
    )
    file_key = AESGCM(argon2.derive(passphrase)).decrypt(bytes(12), wrapped[22:], wrapped[:22])
    read = io.BytesIO(AESGCM(file_key).decrypt(nonce, file[start:-4], file[:start])).read
    keyring_id = read(4 + 32 + 4)[:4]
    versions = {}
    for _ in range(number(read(2))):
        version = read(4 + 8)[:4]
        entries = {read(number(read(2))): read(number(read(4))) for _ in range(number(read(2)))}
        versions[version + keyring_id] = entries
    return versions


def parse_type(cql: str) -> tuple[str, list[str]]:
    """A type's name and its arguments."""
    name, _, rest = cql.partition("<")
    arguments, depth = [""], 0
    for token in re.findall(r"\w+|.", rest[:-1]):
        depth += (token == "<") - (token == ">")
        if token == "," and depth == 0:
            arguments.append("")
        else:
            arguments[-1] += token
    return parse_type(arguments[0]) if name == "frozen" else (name, arguments)


def packed_length(cql: str) -> int:
    """The length at which a vector holds elements of a type, or 0 if each has its own."""
    name, arguments = parse_type(cql)
    if name == "vector":
        return packed_length(arguments[0]) * int(arguments[1])
    return PACKED_LENGTHS.get(name, 0)


def varint(value: int) -> bytes:
    return value.to_bytes((value + (value < 0)).bit_length() // 8 + 1, "big", signed=True)


def counted(value: bytes | None) -> bytes:
    return b"\xff" * 4 if value is None else len(value).to_bytes(4, "big") + value


def normal_vector(element: str, stream: io.BytesIO, count: int) -> bytes:
    if length := packed_length(element):
        return b"".join(normal_form(element, stream.read(length)) for _ in range(count))
    packed = b""
    for _ in range(count):
        first = stream.read(1)[0]
        extra = 8 - (first ^ 0xFF).bit_length()
        value = normal_form(element, stream.read(number(bytes([first & 0xFF >> extra]) + stream.read(extra))))
        extra = max(len(value).bit_length() - 1, 0) // 7
        packed += (len(value) | (0xFF00 >> extra & 0xFF) << 8 * extra).to_bytes(extra + 1, "big") + value
    return packed


def normal_form(cql: str, value: bytes) -> bytes:
    name, arguments = parse_type(cql)
    if not value:
        return value
    if name == "boolean":
        return bytes([value != b"\0"])
    if name == "varint":
        return varint(int.from_bytes(value, "big", signed=True))
    if name == "decimal":
        scale, digits = (int.from_bytes(part, "big", signed=True) for part in (value[:4], value[4:]))
        while digits and digits % 10 == 0:
            scale, digits = scale - 1, digits // 10
        return struct.pack(">i", scale if digits else 0) + varint(digits)
    if name in ("float", "double") and math.isnan(struct.unpack(">" + name[0], value)[0]):
        return bytes.fromhex("7fc00000" if name == "float" else "7ff8000000000000")
    stream = io.BytesIO(value)
    if name == "vector":
        return normal_vector(arguments[0], stream, int(arguments[1]))
    if name not in ("list", "set", "map", "tuple"):
        return value
    head = b"" if name == "tuple" else stream.read(4)
    parts: list[bytes | None] = []
    while length := stream.read(4):
        part_type = arguments[len(parts) % len(arguments)]
        parts.append(None if length[0] > 127 else normal_form(part_type, stream.read(number(length))))
    while len(parts) > 1 and parts[-1] is None:
        parts.pop()
    return head + b"".join(map(counted, parts))


def row_key(columns: list[str]) -> bytes:
    key = b""
    for role, cql, digits in (column.split(" ") for column in columns):
        value = bytes.fromhex(digits)
        key += counted(normal_form(cql, value) if role == "clustering" else value)
    return key


def hpke_export(private: bytes, encapsulated: bytes, exporter_context: bytes) -> bytes:
    """RFC 9180, base mode, as the recipient."""
    kem, suite = b"HPKE-v1KEM\0\x20", b"HPKE-v1HPKE\0\x20\0\1\0\2"

    def extract(salt: bytes, labelled: bytes) -> bytes:
        return hmac.digest(salt, labelled, hashlib.sha256)

    def expand(key: bytes, labelled: bytes) -> bytes:
        return HKDFExpand(SHA256(), 32, b"\0\x20" + labelled).derive(key)

    key = X25519PrivateKey.from_private_bytes(private)
    agreed = key.exchange(X25519PublicKey.from_public_bytes(encapsulated))
    both_keys = encapsulated + key.public_key().public_bytes_raw()
    shared = expand(extract(b"", kem + b"eae_prk" + agreed), kem + b"shared_secret" + both_keys)
    schedule = b"\0" + extract(b"", suite + b"psk_id_hash")
    schedule += extract(b"", suite + b"info_hash" + b"blindsum/writer")
    exporter = expand(extract(shared, suite + b"secret"), suite + b"exp" + schedule)
    return expand(exporter, suite + b"sec" + exporter_context)


def open_randomised(cell: bytes, secret: bytes, context: bytes, binding: bytes) -> bytes:
    end = len(cell) - SUMMAND_LENGTHS[cell[9]]
    stream, suffix = cell[12:24], cell[end:] + binding
    if cell[28] == 0:
        start, key = 29, derive(derive(secret, "seal", context), "stream", stream)
    else:
        start, end = 29 + 32, end - 16
        covered = end.to_bytes(4, "big") + cell[:end] + suffix
        mac = hmac.digest(derive(secret, "mac", context), covered, hashlib.sha256)
        require(hmac.compare_digest(mac[:16], cell[end : end + 16]), "bad MAC")
        key = hpke_export(derive(secret, "hpke", context), cell[29:start], stream)
    return AESGCM(key).decrypt(bytes(8) + cell[24:28], cell[start:end], cell[:start] + suffix)


def open_cell(cell: bytes, secret: bytes, context: bytes, cql_type: bytes, row: bytes) -> bytes:
    binding = cql_type + b"\0" + context
    if cell[9] == EQUALITY:
        siv = AESGCMSIV(derive(secret, "equality", context))
        padded = siv.decrypt(bytes(12), cell[12:], cell[:12] + binding)
    else:
        padded = open_randomised(cell, secret, context, binding + (row if cell[0] == 2 else b""))
    return padded.rstrip(b"\0")[:-1]


def decrypt_symmetria(cell: bytes, seed: bytes, context: bytes) -> int:
    info, cell_id = cell[:12] + context, cell[12:28]

    def pad(purpose: str) -> int:
        aes = Cipher(algorithms.AES(derive(seed, purpose, info)), modes.ECB()).encryptor()
        blocks = aes.update(cell_id + (number(cell_id) + 1).to_bytes(16, "big"))
        return number(blocks[:16]) - number(blocks[16:])

    alpha = 1 + number(derive(seed, "symmetria-alpha", info)) % (P - 1)
    value = (number(cell[-32:-16]) - pad("symmetria-f")) % P
    require((number(cell[-16:]) - pad("symmetria-g") - alpha * value) % P == 0, "bad tag")
    return signed(value, P)


@cache
def paillier_primes(seed: bytes, bits: int) -> tuple[int, int]:
    def first_prime(purpose: str, other: int) -> int:
        candidate = number(derive(seed, purpose, b"", bits // 16)) | 3 << (bits // 2 - 2) | 3
        while math.gcd(candidate - 1, other - 1) != 2 or not util.is_prime(candidate):
            candidate += 4
        return candidate

    p = first_prime("paillier-p", other=3)
    return p, first_prime("paillier-q", other=p)


def decrypt_summand(cell: bytes, secret: bytes, context: bytes) -> int | None:
    seed, length = derive(secret, "scheme", cell[9:10]), SUMMAND_LENGTHS.get(cell[9])
    if not length:
        return None
    if cell[9] == SYMMETRIA:
        return decrypt_symmetria(cell, seed, context)
    p, q = paillier_primes(seed, bits=4 * length)
    key = paillier.PaillierPrivateKey(paillier.PaillierPublicKey(p * q), p, q)
    return signed(key.raw_decrypt(number(cell[-length:])), p * q)


def main(keyring: str, passphrase: str) -> None:
    versions = read_keyring(Path(keyring).read_bytes(), Path(passphrase).read_bytes().rstrip(b"\n"))
    for line in sys.stdin:
        column, *key = line.rstrip("\n").split("\t")
        context, cql_type, path = column.split(",", 2)
        cell = Path(path).read_bytes()
        entries = versions[cell[1:9]]
        if cell[9] != EQUALITY:
            require(cell[:1] == entries.get(b"format", b"\1"), "not the key version's format")
            require(b"equality-only" not in entries, "retired key version")
        secret = entries[b"secret"]
        value = open_cell(cell, secret, context.encode(), cql_type.encode(), row_key(key))
        summand = decrypt_summand(cell, secret, context.encode())
        print(f"{value.hex()},{'' if summand is None else summand}")


if __name__ == "__main__":
    main(*sys.argv[1:])

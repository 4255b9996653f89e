"""Reads Blindsum cells by docs/format.md, with none of Blindsum's code.

Usage: read_cells.py KEYRING PASSPHRASE_FILE < lines of "context,type,cell file"
Prints, for each cell, its value's bytes in hex and its summand's plaintext, if it has one.
"""

import hashlib
import hmac
import io
import math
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


def require(condition: bool, fault: str) -> None:
    if not condition:
        raise ValueError(fault)


def number(data: bytes) -> int:
    return int.from_bytes(data, "big")


def signed(residue: int, modulus: int) -> int:
    return residue - modulus if residue > modulus // 2 else residue


def derive(key: bytes, purpose: str, info: bytes, length: int = 32) -> bytes:
    return HKDF(SHA256(), length, None, f"blindsum/{purpose}\0".encode() + info).derive(key)


def read_keyring(file: bytes, passphrase: bytes) -> dict[bytes, bytes]:
    """Maps a header's key version and keyring id to that version's secret."""
    require(file[:9] == b"BLINDSUM\1" and zlib.crc32(file[:-4]) == number(file[-4:]), "bad keyring")
    start = 11 + number(file[9:11]) + 12
    wrapped, nonce = file[11 : start - 12], file[start - 12 : start]
    argon2 = Argon2id(
        salt=wrapped[6:22], length=32, iterations=wrapped[5], lanes=1, memory_cost=number(wrapped[1:5])
    )
    file_key = AESGCM(argon2.derive(passphrase)).decrypt(bytes(12), wrapped[22:], wrapped[:22])
    read = io.BytesIO(AESGCM(file_key).decrypt(nonce, file[start:-4], file[:start])).read
    keyring_id = read(4 + 32 + 4)[:4]
    secrets = {}
    for _ in range(number(read(2))):
        version = read(4 + 8)[:4]
        entries = {read(number(read(2))): read(number(read(4))) for _ in range(number(read(2)))}
        secrets[version + keyring_id] = entries[b"secret"]
    return secrets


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


def open_cell(cell: bytes, secret: bytes, context: bytes, cql_type: bytes) -> bytes:
    binding = cql_type + b"\0" + context
    if cell[9] == EQUALITY:
        siv = AESGCMSIV(derive(secret, "equality", context))
        padded = siv.decrypt(bytes(12), cell[12:], cell[:12] + binding)
    else:
        padded = open_randomised(cell, secret, context, binding)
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
    secrets = read_keyring(Path(keyring).read_bytes(), Path(passphrase).read_bytes().rstrip(b"\n"))
    for line in sys.stdin:
        context, cql_type, path = line.rstrip("\n").split(",", 2)
        cell = Path(path).read_bytes()
        secret = secrets[cell[1:9]]
        value = open_cell(cell, secret, context.encode(), cql_type.encode())
        summand = decrypt_summand(cell, secret, context.encode())
        print(f"{value.hex()},{'' if summand is None else summand}")


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Times a Python library's Paillier encryption for `blindsum bench`.

The argument names the library. Each line of input is a batch of integers. The answer is a line with
the seconds that encrypting them took, and the decrypted sum of their ciphertexts.

A library is imported by name, since each environment holds only one of them.
"""

import sys
import time
from collections.abc import Callable
from functools import reduce
from importlib import import_module
from operator import add
from typing import Any, NamedTuple

MODULUS_BITS = 3072


class Library(NamedTuple):
    encrypt: Callable[[int], Any]
    add: Callable[[Any, Any], Any]
    decrypt: Callable[[Any], int]


def python_paillier() -> Library:
    if not import_module("phe.util").HAVE_GMP:
        sys.exit("phe did not find gmpy2, so a comparison would be unfair.")
    public, private = import_module("phe").generate_paillier_keypair(n_length=MODULUS_BITS)
    return Library(public.encrypt, add, private.decrypt)


def secretflow_heu() -> Library:
    heu = import_module("heu").phe
    kit = heu.setup(heu.SchemaType.ZPaillier, MODULUS_BITS)
    return Library(kit.encryptor().encrypt_raw, kit.evaluator().add, kit.decryptor().decrypt_raw)


def serve(library: Library) -> None:
    for line in sys.stdin:
        values = [int(word) for word in line.split()]
        start = time.perf_counter()
        ciphertexts = [library.encrypt(value) for value in values]
        seconds = time.perf_counter() - start
        print(seconds, library.decrypt(reduce(library.add, ciphertexts)), flush=True)


if __name__ == "__main__":
    serve({"phe": python_paillier, "heu": secretflow_heu}[sys.argv[1]]())

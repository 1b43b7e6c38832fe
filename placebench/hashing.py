"""Content hashes that stay the same across machines and library versions."""

import hashlib
import json

canonical_json = json.JSONEncoder(sort_keys=True, separators=(",", ":")).encode
"""Journal keys rest on this exact encoding: never change it."""


def digest(value: object) -> str:
    """SHA-256 of a JSON value."""
    return hashlib.sha256(canonical_json(value).encode()).hexdigest()


def draw(name: str, seed: object = 0) -> int:
    """A seeded lottery number. Taking the lowest N gives samples that nest and ignore row order."""
    return int.from_bytes(hashlib.blake2b(f"{seed}:{name}".encode(), digest_size=8).digest()) >> 1

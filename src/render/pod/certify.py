"""Gives a Ray node a certificate for its own addresses. Usage: certify.py HOST_NAME...

Ray nodes call each other by IP, which is known only once the Pod runs. An image may have neither openssl nor
a Python package for certificates, so this writes the DER itself. The keys come from the operator.
"""

from __future__ import annotations

import _socket
import binascii
import hashlib
import os
import sys

SEQUENCE, OCTETS, OID = 0x30, 0x04, 0x06


def der(tag: int, *parts: bytes) -> bytes:
    body = b"".join(parts)
    size = len(body).to_bytes(4, "big").lstrip(b"\0")
    return bytes([tag]) + (bytes([len(body)]) if len(body) < 128 else bytes([128 + len(size)]) + size) + body


def items(data: bytes) -> list[bytes]:
    """The contents of each value in `data`."""
    found = []
    while data:
        start = 2 + max(0, data[1] - 128)
        end = start + (int.from_bytes(data[2:start], "big") or data[1])
        found.append(data[start:end])
        data = data[end:]
    return found


def read(name: str) -> bytes:
    with open(os.path.join(os.environ["HELIO_TLS_SOURCES"], name), "rb") as file:
        return file.read()


def fields(name: str) -> list[bytes]:
    return items(items(binascii.a2b_base64(read(name).split(b"-----")[2]))[0])


def sign(message: bytes) -> bytes:
    """RSASSA-PKCS1-v1_5 with SHA-256."""
    key = fields("ca.key")
    if len(key) < 9:  # PKCS #8 wraps PKCS #1.
        key = items(items(key[2])[0])
    n, e, _, p, q, dp, dq, inverse = (int.from_bytes(part, "big") for part in key[1:9])
    size = (n.bit_length() + 7) // 8
    digest = bytes.fromhex("003031300d060960864801650304020105000420") + hashlib.sha256(message).digest()
    padded = int.from_bytes(b"\1" + digest.rjust(size - 2, b"\xff"), "big")
    low = pow(padded, dq, q)
    signature = low + q * (inverse * (pow(padded, dp, p) - low) % p)
    if pow(signature, e, n) != padded:
        sys.exit("The key of the cluster's certificate authority is damaged")
    return signature.to_bytes(size, "big")


def extension(oid: str, *values: bytes) -> bytes:
    return der(SEQUENCE, der(OID, bytes.fromhex(oid)), der(OCTETS, der(SEQUENCE, *values)))


def certificate() -> bytes:
    addresses = ["127.0.0.1", "::1", *os.environ["HELIO_POD_IPS"].split(",")]
    names = [der(0x82, name.encode()) for name in sys.argv[1:]] + [
        der(0x87, _socket.inet_pton(_socket.AF_INET6 if ":" in ip else _socket.AF_INET, ip))
        for ip in addresses
    ]
    server_and_client = (der(OID, bytes.fromhex("2b060105050703" + use)) for use in ("01", "02"))
    sha256_with_rsa = bytes.fromhex("300d06092a864886f70d01010b0500")
    body = der(
        SEQUENCE,
        der(0xA0, der(2, b"\2")),
        der(2, b"\1" + os.urandom(15)),
        sha256_with_rsa,
        der(SEQUENCE, items(fields("ca.crt")[0])[5]),
        # Ray reads its certificate once, so it must last as long as the Pod.
        der(SEQUENCE, der(0x17, b"000101000000Z"), der(0x18, b"99991231235959Z")),
        der(SEQUENCE, der(0x31, der(SEQUENCE, der(OID, b"\x55\4\3"), der(0x0C, b"ray-node")))),
        der(SEQUENCE, items(fields("tls.crt")[0])[6]),
        der(0xA3, der(SEQUENCE, extension("551d11", *names), extension("551d25", *server_and_client))),
    )
    signed = der(SEQUENCE, body, sha256_with_rsa, der(3, b"\0", sign(body)))
    lines = b"".join(binascii.b2a_base64(signed[at : at + 48]) for at in range(0, len(signed), 48))
    return b"-----BEGIN CERTIFICATE-----\n" + lines + b"-----END CERTIFICATE-----\n"


for name, content in ("ca.crt", read("ca.crt")), ("tls.key", read("tls.key")), ("tls.crt", certificate()):
    with open(os.path.join(os.environ["HELIO_TLS_FOLDER"], name), "wb") as out:
        out.write(content)

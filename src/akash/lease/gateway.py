"""The only public port of a lease. It takes TLS from the one client that has this deployment's certificate.

The name that the client asks for says where the connection goes: 10-0-0-7-8265.lease.invalid is port 8265 of
10.0.0.7. This text is passed in an environment variable, where Kubernetes would expand a dollar sign, so it
has none.
"""

import asyncio
import contextlib
import os
import ssl
import tempfile
from typing import Any

PREFIX = "HELIO_GATEWAY_"
SECONDS_FOR_HANDSHAKE = 10


def note_name(connection: Any, name: "str | None", _context: object) -> None:
    connection.label = (name or "").split(".")[0]


def tls_context() -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    context.verify_mode = ssl.CERT_REQUIRED
    context.load_verify_locations(cadata=os.environ[PREFIX + "CLIENT"])
    context.sni_callback = note_name
    with tempfile.NamedTemporaryFile("w") as file:
        file.write(os.environ[PREFIX + "CERTIFICATE"] + os.environ[PREFIX + "KEY"])
        file.flush()
        context.load_cert_chain(file.name)
    return context


async def copy(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with contextlib.closing(writer), contextlib.suppress(OSError):
        while data := await reader.read(1 << 16):
            writer.write(data)
            await writer.drain()


async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    label = writer.get_extra_info("ssl_object").label
    with contextlib.closing(writer), contextlib.suppress(OSError, ValueError, asyncio.IncompleteReadError):
        if label == "secrets":
            # A command that attaches later needs these, to keep them out of the run's history.
            await reader.readuntil(b"\r\n\r\n")
            body = os.environ[PREFIX + "SECRETS"].encode()
            writer.write(b"HTTP/1.0 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body))
            return
        host, _, port = label.rpartition("-")
        far_reader, far_writer = await asyncio.open_connection(host.replace("-", "."), int(port))
        await asyncio.gather(copy(reader, far_writer), copy(far_reader, writer))


async def main() -> None:
    port = int(os.environ[PREFIX + "PORT"])
    server = await asyncio.start_server(
        serve, "0.0.0.0", port, ssl=tls_context(), ssl_handshake_timeout=SECONDS_FOR_HANDSHAKE
    )
    await server.serve_forever()


asyncio.run(main())

"""relay.py PORT HOST PORT [CERTIFICATE KEY]

Passes TCP connections on, so that a test can cut them all by ending it, or put TLS in front of a server.
"""

import asyncio
import ssl
import sys


async def copy(reader, writer):
    try:
        while data := await reader.read(65536):
            writer.write(data)
            await writer.drain()
    finally:
        writer.close()


async def join(reader, writer):
    far_reader, far_writer = await asyncio.open_connection(sys.argv[2], int(sys.argv[3]))
    await asyncio.gather(copy(reader, far_writer), copy(far_reader, writer), return_exceptions=True)


async def main():
    tls = None
    if sys.argv[4:]:
        tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        tls.load_cert_chain(*sys.argv[4:])
    server = await asyncio.start_server(join, "127.0.0.1", int(sys.argv[1]), ssl=tls)
    print("listening", flush=True)
    await server.serve_forever()


asyncio.run(main())

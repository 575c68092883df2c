"""relay.py PORT HOST PORT [CERTIFICATE KEY]

Passes TCP connections on, so that a test can cut them all by ending it, or put TLS in front of a server.
SIGUSR1 freezes those that are open: they stay so, and nothing more passes.
"""

import asyncio
import signal
import ssl
import sys

# For each, the connections that are held open for ever.
freezes = []


async def copy(reader, writer):
    began = len(freezes)
    try:
        while data := await reader.read(65536):
            if len(freezes) == began:
                writer.write(data)
                await writer.drain()
    finally:
        if len(freezes) == began:
            writer.close()
        else:
            freezes[-1].append(writer)


def freeze():
    freezes.append([])
    print("frozen", len(freezes), flush=True)


async def join(reader, writer):
    try:
        far_reader, far_writer = await asyncio.open_connection(sys.argv[2], int(sys.argv[3]))
    except OSError:
        writer.close()
        return
    await asyncio.gather(copy(reader, far_writer), copy(far_reader, writer), return_exceptions=True)


async def main():
    tls = None
    if sys.argv[4:]:
        tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        tls.load_cert_chain(*sys.argv[4:])
    server = await asyncio.start_server(join, "127.0.0.1", int(sys.argv[1]), ssl=tls)
    asyncio.get_running_loop().add_signal_handler(signal.SIGUSR1, freeze)
    print("listening", flush=True)
    await server.serve_forever()


asyncio.run(main())

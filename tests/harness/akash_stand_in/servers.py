"""Console, each provider's WebSocket for logs, and Console's proxy, over TLS on loopback."""

import asyncio
import ctypes
import json
import os
import ssl
import threading
from contextlib import contextmanager
from functools import cache

import aiohttp
from aiohttp import web

from harness.akash_stand_in.console import KEY, Console
from harness.certificates import make_certificate

CLONE_NEWNET = 0x40000000
HOSTS = [f"127.0.0.{number}" for number in range(1, 10)]


@cache
def certificates_in(folder):
    """One that the user trusts, and one that only the chain knows."""
    names = ",".join(f"IP:{host}" for host in HOSTS)
    return make_certificate(folder, "signed", host=names), make_certificate(folder, "self-signed", host=names)


def provider_application(console, provider):
    async def stream(request):
        if KEY in str(request.raw_headers) + request.raw_path:
            console.violations.append("a provider got the API key")
        console.calls.append(f"logs of {provider.letter}")
        scope = "logs" if request.match_info["kind"] == "logs" else "events"
        if not console.allows(
            request.headers.get("Authorization", "").removeprefix("Bearer "), provider, scope
        ):
            raise web.HTTPUnauthorized
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        deployment = console.find(request.match_info["dseq"])
        if not deployment.is_leased or deployment.provider is not provider or not deployment.workload:
            await socket.close(code=4001)
            return socket
        frames = await asyncio.to_thread(getattr(deployment.workload, scope), request.query)
        for frame in frames:
            await socket.send_json(frame)
        if scope == "logs" and not frames:
            await socket.close(code=4000)
        elif request.query.get("follow") == "true":
            await socket.receive()
        elif scope == "logs":
            # As a real provider, without a closing frame.
            request.transport.close()
        return socket

    application = web.Application()
    application.router.add_get("/lease/{dseq}/1/1/{kind:logs|kubeevents}", stream)
    return application


def proxy_application(console, on_chain):
    async def relay(request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        text = await socket.receive_str()
        if KEY in text + str(request.raw_headers):
            console.violations.append("the proxy got the API key")
        console.calls.append("proxy")
        order = json.loads(text)
        assert (order["type"], order["auth"]["type"]) == ("websocket", "jwt")
        assert order["url"].startswith(f"https://{console.provider_at(order['providerAddress']).host}:")
        headers = {"Authorization": "Bearer " + order["auth"]["token"]}
        trust = ssl.create_default_context(cafile=on_chain)
        async with (
            aiohttp.ClientSession() as session,
            session.ws_connect(order["url"], headers=headers, ssl=trust) as far,
        ):
            async for frame in far:
                await socket.send_json({"type": "websocket", "message": frame.data})
        await socket.send_json({"type": "websocket", "message": "", "closed": True, "code": far.close_code})
        await socket.receive()
        return socket

    application = web.Application()
    application.router.add_get("/", relay)
    return application


class Servers:
    def __init__(self, console, folder):
        self.console, self.runners = console, []
        self.signed, self.self_signed = certificates_in(folder)

    async def listen(self, application, host, files):
        def choose(connection, *_):
            connection.context = context_of(files())

        def context_of(pair):
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.minimum_version = ssl.TLSVersion.TLSv1_3
            context.load_cert_chain(*pair)
            return context

        context = context_of(files())
        context.sni_callback = choose
        self.runners.append(web.AppRunner(application, shutdown_timeout=0.1))
        await self.runners[-1].setup()
        await web.TCPSite(self.runners[-1], host, 0, ssl_context=context).start()
        return self.runners[-1].addresses[0][1]

    async def start(self):
        """Returns the variables that lead `helio` here."""
        console = self.console
        for provider, host in zip(console.providers, HOSTS[1:]):

            def files(one=provider):
                return self.signed if one.has_authority else self.self_signed

            provider.host, provider.port = (
                host,
                await self.listen(provider_application(console, provider), host, files),
            )
        api = await self.listen(console.application(), HOSTS[0], lambda: self.signed)
        proxy = await self.listen(
            proxy_application(console, self.self_signed[0]), HOSTS[0], lambda: self.signed
        )
        return {
            "AKASH_API_KEY": KEY,
            "AKASH_API_URL": f"https://127.0.0.1:{api}",
            "AKASH_PROVIDER_PROXY_URL": f"https://127.0.0.1:{proxy}",
            "SSL_CERT_FILE": str(self.signed[0]),
        }

    async def stop(self):
        for runner in self.runners:
            await runner.cleanup()


def run_loop(loop, network):
    if network:
        with open(network) as namespace:
            if ctypes.CDLL(None, use_errno=True).setns(namespace.fileno(), CLONE_NEWNET) != 0:
                raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    loop.run_forever()


@contextmanager
def standing_in(folder, start_workload, network=None):
    """Yields a Console that has `variables`. It listens in the network namespace whose file is `network`."""
    console, loop = Console(start_workload), asyncio.new_event_loop()
    servers = Servers(console, folder)
    threading.Thread(target=run_loop, args=(loop, network), daemon=True).start()
    try:
        console.variables = asyncio.run_coroutine_threadsafe(servers.start(), loop).result(300)
        yield console
    finally:
        asyncio.run_coroutine_threadsafe(servers.stop(), loop).result(300)
        loop.call_soon_threadsafe(loop.stop)
    assert console.violations == []

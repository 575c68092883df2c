"""Stands in for the dashboards of any number of heads. A job runs until its status is changed here."""

import asyncio
import json
import re
import resource
import threading
from contextlib import suppress

from harness.control_plane import free_ports


class Dashboard:
    def __init__(self) -> None:
        # Each job keeps a connection.
        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
        (self.port,) = free_ports(1)
        self.statuses: dict[str, str] = {}
        threading.Thread(target=asyncio.run, args=[self.serve()], daemon=True).start()

    async def serve(self) -> None:
        server = await asyncio.start_server(self.converse, "127.0.0.1", self.port, backlog=4096)
        await server.serve_forever()

    def answer(self, path: str, body: bytes) -> dict[str, str]:
        if path == "/api/version":
            return {"session_name": "simulated"}
        name = json.loads(body)["submission_id"] if body else path.rsplit("/", 1)[1]
        if body:
            self.statuses[name] = "RUNNING"
        return {"submission_id": name, "status": self.statuses[name]} if name in self.statuses else {}

    async def converse(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(asyncio.IncompleteReadError, OSError):
            while True:
                head = (await reader.readuntil(b"\r\n\r\n")).decode()
                body = await reader.readexactly(sum(map(int, re.findall(r"(?i)content-length: (\d+)", head))))
                answer = self.answer(head.split()[1], body)
                text = json.dumps(answer) if answer else "Job does not exist"
                status = f"HTTP/1.1 {200 if answer else 404} -"
                writer.write(f"{status}\r\nContent-Length: {len(text)}\r\n\r\n{text}".encode())
        writer.close()

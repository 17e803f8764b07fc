"""The lines protocol of docs/command-clients.md, for either line of the Python SDK."""

import asyncio
import json
import logging
import sys
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from typing import Any

type Json = dict[str, Any]
type Emit = Callable[[str], None]
# Given the connect request and a way to report events, it yields the SDK's client and the result of connecting.
type Open = Callable[[Json, Emit], AbstractAsyncContextManager[tuple[Any, Json]]]
type Watch = Callable[[Any], Awaitable[object]]


def write(**message: object) -> None:
    print(json.dumps(message), flush=True)


def describe(error: BaseException) -> str:
    causes = getattr(error, "exceptions", None)
    return describe(causes[0]) if causes else f"{type(error).__name__}: {error}"


def declared(capabilities: Any) -> list[str]:
    return list(capabilities.model_dump(exclude_none=True))


class Connection:
    """The SDK's context managers must be entered and left by one task, so `life` holds them open."""

    def __init__(self, request: Json, open_client: Open, watch: Watch | None) -> None:
        self.number = request["connection"]
        self.watch = watch
        self.connected: asyncio.Future[Json] = asyncio.Future()
        self.closing = asyncio.Event()
        self.life = asyncio.create_task(self.live(request, open_client))

    def emit(self, event: str) -> None:
        write(connection=self.number, event=event)

    async def live(self, request: Json, open_client: Open) -> None:
        async with open_client(request, self.emit) as (self.client, result):
            self.connected.set_result(result)
            await self.closing.wait()

    async def run(self, request: Json) -> object:
        if request["op"] == "close":
            self.closing.set()
            if not self.connected.done():
                self.life.cancel()
            return await self.life
        work = asyncio.create_task(self.perform(request))
        await asyncio.wait([work, self.life], return_when=asyncio.FIRST_COMPLETED)
        # A transport error ends the whole client, and leaves the call that met it waiting.
        if self.life.done():
            work.cancel()
            self.life.result()
        return await work

    async def on_progress(self, *_: object) -> None:
        self.emit("progress")

    async def perform(self, request: Json) -> object:
        match request["op"]:
            case "connect":
                return await asyncio.shield(self.connected)
            case "list":
                listed = await getattr(self.client, f"list_{request['kind']}")()
                return {"names": [item.name for item in getattr(listed, request["kind"])]}
            case "call":
                callback = self.on_progress if request["progress"] else None
                result = await self.client.call_tool(request["tool"], request["arguments"], progress_callback=callback)
                wire = result.model_dump(by_alias=True)
                return {"text": "".join(block.get("text", "") for block in wire["content"]), "isError": wire["isError"]}
            case "prompt":
                await self.client.get_prompt(request["name"])
            case "read":
                await self.client.read_resource(request["uri"])
            case "watch" if self.watch:
                await self.watch(self.client)
        return None


async def drive(open_client: Open, watch: Watch | None = None) -> None:
    logging.disable()
    connections: dict[int, Connection] = {}
    running: set[asyncio.Task[None]] = set()

    async def reply(connection: Connection, request: Json) -> None:
        try:
            write(id=request["id"], result=await connection.run(request))
        except BaseException as error:
            write(id=request["id"], error=describe(error))

    write(ready=True)
    while line := await asyncio.to_thread(sys.stdin.readline):
        request = json.loads(line)
        if request["op"] == "connect":
            connections[request["connection"]] = Connection(request, open_client, watch)
        take = connections.pop if request["op"] == "close" else connections.get
        if connection := take(request["connection"], None):
            task = asyncio.create_task(reply(connection, request))
            running.add(task)
            task.add_done_callback(running.discard)

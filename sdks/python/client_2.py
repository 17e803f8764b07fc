"""The 2.x Python client. Its argument is the SDK's mode: auto, legacy, or the version to pin."""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from driver import Emit, Json, declared, drive
from mcp import Client, types

mode = sys.argv[1]
listening: set[asyncio.Task[None]] = set()


async def accept(*_: object) -> types.ElicitResult:
    return types.ElicitResult(action="accept", content={"confirmed": True})


@asynccontextmanager
async def open_client(request: Json, emit: Emit) -> AsyncIterator[tuple[Client, Json]]:
    async def on_message(message: object) -> None:
        if isinstance(message, types.ToolListChangedNotification):
            emit("tools-changed")

    on_question = accept if request["elicitation"] else None
    async with Client(request["url"], mode=mode, elicitation_callback=on_question, message_handler=on_message) as client:
        # A pinned client skips discovery, so it has seen no capabilities.
        capabilities = declared(client.server_capabilities) if mode in ("auto", "legacy") else None
        yield client, {"version": client.protocol_version, "capabilities": capabilities}


async def watch(client: Client) -> None:
    if client.protocol_version < "2026-07-28":
        return
    acknowledged: asyncio.Future[None] = asyncio.Future()

    async def listen() -> None:
        async with client.listen(tools_list_changed=True) as subscription:
            acknowledged.set_result(None)
            async for _ in subscription:
                pass

    task = asyncio.create_task(listen())
    listening.add(task)
    task.add_done_callback(listening.discard)
    done, _ = await asyncio.wait([task, acknowledged], return_when=asyncio.FIRST_COMPLETED)
    done.pop().result()


asyncio.run(drive(open_client, watch))

"""The 1.x Python client. Its argument is the transport: streamable-http or http-sse."""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from driver import Emit, Json, declared, drive
from mcp import ClientSession, types
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client

transport = {"streamable-http": streamable_http_client, "http-sse": sse_client}[sys.argv[1]]


async def accept(*_: object) -> types.ElicitResult:
    return types.ElicitResult(action="accept", content={"confirmed": True})


@asynccontextmanager
async def open_client(request: Json, emit: Emit) -> AsyncIterator[tuple[ClientSession, Json]]:
    async def on_message(message: object) -> None:
        if isinstance(getattr(message, "root", None), types.ToolListChangedNotification):
            emit("tools-changed")

    on_question = accept if request["elicitation"] else None
    async with (
        transport(request["url"]) as (read, write, *_),
        ClientSession(read, write, elicitation_callback=on_question, message_handler=on_message) as session,
    ):
        result = await session.initialize()
        yield session, {"version": result.protocolVersion, "capabilities": declared(result.capabilities)}


asyncio.run(drive(open_client))

"""The lab's catalogue and HTTP wiring, as far as both lines of the Python SDK share them."""

import asyncio
import json
import os
import sys
import threading
from collections import Counter
from typing import Annotated, Any
from urllib.parse import quote

import uvicorn
from pydantic import BaseModel, Field
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

INSTANCE = os.environ.get("INSTANCE", f"python-{os.getpid()}")
QUESTION = "Go ahead?"

executions: Counter[str] = Counter()


class Confirmation(BaseModel):
    confirmed: bool


def mcp_headers(scope: Scope) -> list[list[str]]:
    lines = scope["headers"]
    return [[name.decode(), value.decode("latin-1")] for name, value in lines if name.startswith(b"mcp-")]


def answer(ctx: Any, **fields: object) -> str:
    request = ctx.request_context.request
    return json.dumps({**fields, "instance": INSTANCE, "arrived": mcp_headers(request.scope) if request else []})


def register(server: Any, context_type: type) -> None:
    """Adds everything but `confirm` and `announce_change`, which each line writes in its own way."""

    @server.tool(structured_output=False)
    async def echo(
        ctx: context_type,
        text: str = "",
        token: str = "",
        region: Annotated[str, Field(json_schema_extra={"x-mcp-header": "Region"})] = "",
    ) -> str:
        """Returns its arguments."""
        executions[token] += 1
        return answer(ctx, text=text, region=region)

    @server.tool(structured_output=False)
    async def count(ctx: context_type, steps: int = 2, delayMs: int = 0) -> str:
        """Reports progress at each step."""
        for step in range(steps):
            await ctx.report_progress(step + 1, steps)
            await asyncio.sleep(delayMs / 1000)
        return answer(ctx, steps=steps)

    @server.tool(name="executions", structured_output=False)
    async def executions_tool(ctx: context_type, token: str = "") -> str:
        """Counts the runs of echo on this instance: all, or those with a token."""
        return answer(ctx, count=executions[token] if token else executions.total())

    @server.prompt()
    async def greeting() -> str:
        """A fixed greeting."""
        return "Hello from the lab."

    @server.resource("lab://about", mime_type="text/plain")
    async def about() -> str:
        return "A subject of mcp-lab."

    @server.custom_route("/executions", methods=["GET"])
    async def count_executions(request: Request) -> JSONResponse:
        prefix = request.query_params.get("prefix", "")
        return JSONResponse({token: runs for token, runs in executions.items() if token.startswith(prefix)})


def exit_with_stdin() -> None:
    while os.read(0, 1024):
        pass
    os._exit(0)


def serve(app: ASGIApp) -> None:
    if os.environ.get("EXIT_WITH_STDIN") == "1":
        threading.Thread(target=exit_with_stdin, daemon=True).start()

    async def say_what_arrived(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                arrived = quote(json.dumps(mcp_headers(scope)))
                added = [(b"x-lab-instance", INSTANCE.encode()), (b"x-lab-arrived", arrived.encode())]
                message["headers"] = [*message.get("headers", []), *added]
            await send(message)

        await app(scope, receive, send_with_headers)

    uvicorn.run(
        say_what_arrived,
        port=int(os.environ["PORT"]),
        log_level="critical",
        # Closing an idle connection races with a balancer that reuses it.
        timeout_keep_alive=3600,
        timeout_graceful_shutdown=0,
    )


def chosen_mode(*modes: str) -> str:
    if len(sys.argv) != 2 or sys.argv[1] not in modes:
        sys.exit(f"Usage: {sys.argv[0]} {' | '.join(modes)}")
    return sys.argv[1]

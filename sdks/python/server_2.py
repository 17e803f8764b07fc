"""The catalogue on the 2.x Python SDK, which always serves both eras."""

from typing import Annotated

from catalogue import QUESTION, Confirmation, answer, chosen_mode, register, serve
from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.resolve import Elicit, Resolve

mode = chosen_mode("sessions", "stateless", "stdio")
server = MCPServer("mcp-lab", version="1.0.0", log_level="CRITICAL")
register(server, Context)


async def ask() -> Elicit[Confirmation]:
    return Elicit(QUESTION, Confirmation)


@server.tool(structured_output=False)
async def confirm(ctx: Context, confirmation: Annotated[Confirmation, Resolve(ask)]) -> str:
    """Asks the user a question, and returns the answer."""
    return answer(ctx, answer={"action": "accept", "content": confirmation.model_dump()})


@server.tool(structured_output=False)
async def announce_change(ctx: Context) -> str:
    """Sends notifications/tools/list_changed."""
    if ctx.protocol_version < "2026-07-28":
        raise ValueError("MCPServer does not declare listChanged on its legacy lane.")
    await ctx.notify_tools_changed()
    return answer(ctx, announced=True)


if mode == "stdio":
    server.run()
else:
    serve(server.streamable_http_app(stateless_http=mode == "stateless"))

"""The catalogue on the 1.x Python SDK."""

from catalogue import QUESTION, Confirmation, answer, chosen_mode, register, serve
from mcp.server.fastmcp import Context, FastMCP

mode = chosen_mode("sessions", "stateless", "http-sse", "stdio")
server = FastMCP("mcp-lab", stateless_http=mode == "stateless", sse_path="/mcp", log_level="CRITICAL")
register(server, Context)


@server.tool(structured_output=False)
async def confirm(ctx: Context) -> str:
    """Asks the user a question, and returns the answer."""
    if mode == "stateless":
        raise ValueError("This lane is stateless, so an answer could not find its way back.")
    return answer(ctx, answer={"action": (await ctx.elicit(QUESTION, Confirmation)).action})


@server.tool(structured_output=False)
async def announce_change(ctx: Context) -> str:
    """FastMCP declares that its list of tools never changes, so it may not announce that it did."""
    raise ValueError("FastMCP does not declare listChanged.")


if mode == "stdio":
    server.run()
else:
    serve(server.sse_app() if mode == "http-sse" else server.streamable_http_app())

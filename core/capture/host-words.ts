// What hosts, bridges and SDKs write in a log besides the messages.

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join('|'), 'i');

/** A request, the negotiation or the connection failed. A server may refuse the GET for its stream. */
export const FAILURE = anyOf(
  /POSTing to endpoint|status sending message|(?<!GET stream error.{0,40})[45]\d\d .{0,40} for url .{0,200}\/(?:mcp|sse)\b/,
  /protocol version is not supported|unsupported (?:mcp.)?protocol.?version|McpError: Session terminated/,
  /Connection state: Error|Server exited before responding|handshaking with MCP server failed/,
);
/** A server's note that it offers another version, which has the words of a failure. */
export const COUNTER_OFFER = /suggest|instead|falling back to \d/i;

/** Claude Desktop also says this after it has hung up itself, so what counts is who closed first. */
export const CLOSED_UNEXPECTEDLY = /Server transport closed unexpectedly/;
export const CLOSED_BY_CLIENT =
  /Client transport closed|intentional shutdown|Shutting down server|Stopping server|Connection state: Stopped/;
export const CLOSED_BY_SERVER = /Server transport closed|Connection state: Error/;

/** The start of a line that was not JSON, as Claude Desktop and VS Code quote it. */
export const UNPARSED =
  /\[error\] (?:\[[^\]]*\] )?Unexpected token '.{1,2}', (?:\.\.\.)?"(.{1,40}?)"(?:\.\.\.)? is not valid JSON|\[warning\] Failed to parse message: "(?:\\[rnt]|\s)*([^\s"\\].*)"/;
/** VS Code has the same words for an HTTP server's events, and names a command only for a stdio server. */
export const SHOWS_STDIO = /Server command line:|Message from client:/;

export const ANY_HOST_WORDS = anyOf(FAILURE, CLOSED_BY_CLIENT, CLOSED_BY_SERVER, UNPARSED);

/** Bracketed words that say how or when a line was logged, as opposed to which server it is about. */
const NOT_A_NAME = anyOf(
  /^[\d\s:.,/TZ+-]*$|\d:\d\d|[<>←→]/,
  /^(?:trace|debug|info|warn(?:ing)?|error|log|(?:std)?(?:in|out|err))$/,
  /^(?:client|server|editor|sen[dt]|sending|recv|received?|req|request|resp?|response)(?: |$)/,
);

export function serverNameIn(prefix: string): string {
  const names = Array.from(prefix.matchAll(/\[([^[\]]*)\]/g), ([, name = '']) => name.trim());
  return names.find((name) => !NOT_A_NAME.test(name)) ?? '';
}

const LONGEST_LINE = 2000;

export const linesOf = (prose: string): string[] => prose.split('\n').map((line) => line.slice(0, LONGEST_LINE).trim());

/** The logger's time, name and level. */
export const leadOf = (line: string): string => /^(?:[\d\s:.,/TZ+-]{8,40}|\[[^\]]*\] *)*/.exec(line)?.[0] ?? '';

export const wordsOf = (line: string): string => line.slice(leadOf(line).length).replace(/ \{ metadata: .*/, '');

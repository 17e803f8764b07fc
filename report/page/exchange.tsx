import type { JSX } from 'preact';
import type { HeaderLine } from '../../core/exchange.ts';
import { headerValue } from '../../core/headers.ts';
import { parseJson } from '../../core/jsonrpc.ts';
import type { Evidence } from '../../core/results/finding.ts';

const isMcp = (name: string): boolean => /^mcp-/i.test(name);

/** Each name once, whatever its case. */
const namesIn = (lines: readonly HeaderLine[]): string[] => [
  ...new Map(lines.map(([name]) => [name.toLowerCase(), name])).values(),
];

function alteration(sent: string | undefined, arrived: string | undefined): string | undefined {
  if (sent === arrived) return undefined;
  if (arrived === undefined) return 'dropped';
  return sent === undefined ? 'added' : 'changed';
}

/** Instances report only MCP's own headers, so only those are set side by side. */
function McpHeaders({ request, arrived, field }: Evidence): JSX.Element {
  const absent: HeaderLine[] = field === undefined || field.includes('*') ? [] : [[field, '']];
  const names = namesIn([...(arrived ?? []), ...request.headers, ...absent]).filter(isMcp);
  if (names.length === 0) return <p class="no-headers">No MCP header was sent.</p>;
  return (
    <table class="headers">
      <thead>
        <tr>
          <th>MCP header</th>
          <th>Sent</th>
          <th>Arrived</th>
        </tr>
      </thead>
      <tbody>
        {names.map((name) => {
          const [sent, got] = [headerValue(request.headers, name), headerValue(arrived, name)];
          const isReported = arrived !== undefined;
          const isField = name.toLowerCase() === field?.toLowerCase();
          const problem = (isReported ? alteration(sent, got) : undefined) ?? (isField ? 'at issue' : undefined);
          return (
            <tr class={problem && 'offending'}>
              <th scope="row">
                {name} {problem && <mark>{problem}</mark>}
              </th>
              <td>{sent ?? <i>not sent</i>}</td>
              <td>{isReported ? (got ?? <i>absent</i>) : <i>not reported</i>}</td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}

/** The text, with each mention of the offending field marked. */
function Marked({ text, field }: { text: string; field: string | undefined }): JSX.Element {
  const name = field?.includes('/') ? field : field?.split('.').at(-1);
  if (!name) return <pre>{text}</pre>;
  const pattern = new RegExp(`(?<![\\w-])(${name.replace(/\W/g, '\\$&')})(?![\\w-])`, 'i');
  return <pre>{text.split(pattern).map((part, at) => (at % 2 === 1 ? <mark>{part}</mark> : part))}</pre>;
}

/** Indents JSON only where that alters nothing else in it, such as a repeated key or a long number. */
function laidOut(body: string): string {
  const json = parseJson(body);
  return JSON.stringify(json) === body.trim() ? JSON.stringify(json, null, 2) : body.trimEnd();
}

function messageText(headers: readonly HeaderLine[], body: string): string {
  const head = headers.filter(([name]) => !/^x-lab-/i.test(name)).map((line) => line.join(': '));
  return [head.join('\n'), laidOut(body)].filter(Boolean).join('\n\n');
}

export function ExchangeView({ evidence }: { evidence: Evidence }): JSX.Element {
  const { transport, request, reply, failure, asked, answered, instance, field } = evidence;
  const isHttp = transport === 'http';
  const requestText = messageText(
    request.headers.filter(([name]) => !isMcp(name)),
    request.body,
  );
  const replyText = [reply && messageText(reply.headers, reply.body), failure].filter(Boolean).join('\n\n');
  return (
    <div class="exchange">
      {isHttp && <McpHeaders {...evidence} />}
      <div class="bodies">
        <div>
          <p>
            <strong>Request</strong>{' '}
            {[isHttp && `${request.method} ${request.url}`, asked && `asks for the ${asked} lane`]
              .filter(Boolean)
              .join(' · ')}
          </p>
          <Marked text={requestText || '(empty)'} field={field} />
        </div>
        <div>
          <p>
            <strong>Reply</strong>{' '}
            {[reply?.status, instance && `from ${instance}`, answered && `the ${answered} lane answered`]
              .filter(Boolean)
              .join(' · ')}
          </p>
          <Marked text={replyText || (reply ? '(empty)' : '(none)')} field={field} />
        </div>
      </div>
    </div>
  );
}

import type { Decoded } from '../../decoder.ts';
import { clip } from '../../evidence.ts';
import { messagesIn } from '../../jsonrpc.ts';
import { FIRST_MODERN, REVISIONS, specLink } from '../../protocol.ts';
import { fail, pass, type Rule, untested } from '../../rule.ts';

function noiseIn({ exchange }: Decoded): string | undefined {
  const lines = (exchange.reply?.body ?? '').split('\n');
  return lines.find((line) => line.trim() !== '' && !messagesIn(line).some((one) => 'jsonrpc' in one || 'id' in one));
}

export const stdoutNoise: Rule = {
  id: 'stdio/stdout-noise',
  level: 'violation',
  blame: 'server',
  revisions: REVISIONS,
  spec: specLink(FIRST_MODERN, 'basic/transports/stdio'),
  summary: 'The server writes something other than MCP messages to standard output.',
  expected: 'Each line of standard output is one JSON-RPC message.',
  fix: 'Log to standard error. If a launcher prints the line, silence it (npm run --silent) or start the server directly.',
  judge(trace) {
    const written = trace.filter(({ exchange }) => exchange.transport === 'stdio' && exchange.reply?.body);
    if (!written.some(({ exchange, received }) => received.length > 0 || exchange.reply?.body.includes('"jsonrpc"'))) {
      return untested('No stdio server wrote a message.');
    }
    const exchanges = written.filter((decoded) => noiseIn(decoded) !== undefined);
    if (exchanges[0] === undefined) {
      const isLog = written.every(({ exchange }) => exchange.unseen !== undefined);
      return isLog ? untested('A log does not show all of standard output.') : pass;
    }
    return fail({
      actual: `It wrote: ${clip(noiseIn(exchanges[0])?.trim() ?? '', 200)}`,
      exchanges,
      // Noise without a line break swallows the response that follows it.
      explains: exchanges.filter(({ exchange, response }) => !response && exchange.reply?.body.includes('"jsonrpc"')),
    });
  },
};

import { type Exchange, type HeaderLine, LAB_HEADER } from './exchange.ts';
import { headerValues } from './headers.ts';
import { parseJson, stringsIn } from './jsonrpc.ts';

function arrivedIn(value: string): HeaderLine[] | undefined {
  try {
    const lines = parseJson(decodeURIComponent(value));
    return Array.isArray(lines)
      ? lines.map(stringsIn).filter((line): line is HeaderLine => line.length === 2)
      : undefined;
  } catch {
    return undefined;
  }
}

/** What the lab's servers and balancers said in a reply's headers. */
export function labReport(headers: readonly HeaderLine[]): Pick<Exchange, 'instance' | 'arrived'> {
  const instance = headerValues(headers, LAB_HEADER.instance).at(-1);
  const said = headerValues(headers, LAB_HEADER.arrived)[0];
  const arrived = said === undefined ? undefined : arrivedIn(said);
  return { ...(instance !== undefined && { instance }), ...(arrived && { arrived }) };
}

import type { HeaderLine } from '../core/exchange.ts';
import type { Fault, HeaderFault } from './routing.ts';

/** `replace-errors` swaps the replies that have these statuses for a page, and keeps the status. */
export const REPLACED_STATUSES = [400, 404, 405, 406, 500];
export const ERROR_PAGE = '<html><body><h1>Something went wrong</h1></body></html>';

export function headerFaults(faults: readonly Fault[], direction: HeaderFault['in']): HeaderFault[] {
  return faults.filter((fault): fault is HeaderFault => 'header' in fault && fault.in === direction);
}

export function faultNamed<K extends Fault['fault']>(
  faults: readonly Fault[],
  kind: K,
): Extract<Fault, { fault: K }> | undefined {
  return faults.find((fault): fault is Extract<Fault, { fault: K }> => fault.fault === kind);
}

export function isWildcard({ header }: { header: string }): boolean {
  return header.endsWith('*');
}

export function affects(fault: { header: string }, name: string): boolean {
  const [wanted, given] = [fault.header.toLowerCase(), name.toLowerCase()];
  return isWildcard(fault) ? given.startsWith(wanted.slice(0, -1)) : given === wanted;
}

/** A header that is absent stays absent, whatever the fault. */
export function withFaults(headers: HeaderLine[], faults: readonly HeaderFault[]): HeaderLine[] {
  if (faults.length === 0) return headers;
  return headers.flatMap((line): HeaderLine[] => {
    const fault = faults.find((one) => affects(one, line[0]));
    if (fault === undefined) return [line];
    if (fault.fault === 'rewrite') return [[line[0], fault.to]];
    return fault.fault === 'double' ? [line, line] : [];
  });
}

export function describeFault(fault: Fault): string {
  if (fault.fault === 'buffer-streams') return 'buffer streams';
  if (fault.fault === 'replace-errors') return 'replace error bodies';
  if (fault.fault === 'cut-idle-streams') return `cut streams that are idle for ${fault.seconds} s`;
  return `${fault.fault} ${fault.header} in each ${fault.in}`;
}

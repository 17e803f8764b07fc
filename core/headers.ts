import type { HeaderLine } from './exchange.ts';

export function headerValues(lines: readonly HeaderLine[] | undefined, name: string): string[] {
  const wanted = name.toLowerCase();
  const values: string[] = [];
  for (const line of lines ?? []) {
    if (line[0].length === wanted.length && line[0].toLowerCase() === wanted) values.push(line[1].trim());
  }
  return values;
}

/** The value as a recipient reads it: repeated lines joined with commas. */
export function headerValue(lines: readonly HeaderLine[] | undefined, name: string): string | undefined {
  const values = headerValues(lines, name);
  return values.length === 0 ? undefined : values.join(', ');
}

/** A copy with every line of that name replaced by one, or removed when there is no value. */
export function withHeader(lines: readonly HeaderLine[], name: string, value: string | undefined): HeaderLine[] {
  const others = lines.filter((line) => line[0].toLowerCase() !== name.toLowerCase());
  return value === undefined ? others : [...others, [name, value]];
}

export function mediaType(lines: readonly HeaderLine[] | undefined): string | undefined {
  return headerValues(lines, 'Content-Type')[0]?.split(';')[0]?.trim().toLowerCase();
}

/** Pairs up Node's flat `rawHeaders`. */
export function headerLines(raw: readonly string[]): HeaderLine[] {
  const lines: HeaderLine[] = [];
  for (let at = 0; at + 1 < raw.length; at += 2) lines.push([raw[at] as string, raw[at + 1] as string]);
  return lines;
}

import type { Finding } from '../core/results/finding.ts';
import {
  type Block,
  code,
  gridAsTable,
  isRight,
  type Span,
  safeLink,
  spansOf,
  strong,
  type Text,
  titleOf,
  type View,
} from './blocks.ts';
import { findingCommand } from './curl.ts';
import { TONE_SYMBOL } from './outcomes.ts';
import { printable } from './printable.ts';
import { escapeXml } from './xml.ts';

const oneLine = (text: string): string => printable(text).replace(/[^\S\u00a0]+/g, ' ');

/** Besides markup, GitHub acts on addresses, @mentions, #references and $maths$ in plain text. */
function escaped(text: string): string {
  return text
    .replace(/[\\`*[\]<>|~&$#]|(?<![a-z\d])_|_(?![a-z\d])|:(?=\/\/)|(?<=www)\./gi, '\\$&')
    .replaceAll('@', '@<!---->');
}

function fenceFor(text: string, least: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}

function spanText({ text, style, href }: Span, inTable: boolean): string {
  const line = oneLine(text);
  const words = line.trim();
  if (words === '') return line;
  let marked = style === 'strong' ? `**${escaped(words)}**` : escaped(words);
  // In a table a backslash before a pipe has no spelling inside a code span, so such text stays plain.
  if (style === 'code' && !(inTable && words.includes('\\|'))) {
    const fence = fenceFor(words, 1);
    const space = fence.length > 1 ? ' ' : '';
    marked = `${fence}${space}${inTable ? words.replaceAll('|', '\\|') : words}${space}${fence}`;
  }
  const link = safeLink(href)?.replace(/[()|\\]/g, (character) => `%${character.charCodeAt(0).toString(16)}`);
  return `${line.startsWith(' ') ? ' ' : ''}${link ? `[${marked}](${link})` : marked}${line.endsWith(' ') ? ' ' : ''}`;
}

function inline(text: Text, inTable = false): string {
  const line = spansOf(text)
    .map((span) => spanText(span, inTable))
    .join('')
    .replace(/!(?=\[)/g, '\\!')
    .trim();
  // At the start of a line these would open a list or a rule.
  return inTable ? line : line.replace(/^[-+=]/, '\\$&').replace(/^(\d+)([.)])(?= |$)/, '$1\\$2');
}

function fenced(text: string, language = ''): string {
  const fence = fenceFor(text, 3);
  return `${fence}${language}\n${printable(text).trimEnd()}\n${fence}`;
}

function findingText(finding: Finding, marks: string): string {
  const { rule, where, level, blame, summary, expected, actual, fix, spec, evidence } = finding;
  const command = findingCommand(evidence, 110);
  const fields = Object.entries({ Expected: expected, Actual: actual, Fix: fix });
  return [
    `${marks}# ${inline(summary)}`,
    inline([
      strong(level),
      ` · blame: ${blame} · `,
      code(rule),
      where ? ` on ${where} · ` : ' · ',
      { text: 'spec', href: spec },
    ]),
    fields.map(([name, text]) => `- **${name}:** ${inline(text)}`).join('\n'),
    ...(command ? [fenced(command, 'sh')] : []),
  ].join('\n\n');
}

const row = (cells: readonly string[]): string => `| ${cells.join(' | ')} |`;

/** `marks` open a heading, and grow inside a fold so that GitHub's outline nests it under its section. */
function blockText(block: Block, marks: string): string {
  switch (block.type) {
    case 'verdict':
      return `> ${TONE_SYMBOL[block.tone]} ${inline(strong(block.text))}`;
    case 'heading':
      return `${marks} ${inline(block.text)}`;
    case 'paragraph':
      return inline(block.text);
    case 'list':
      return block.items.map((item) => `- ${inline(item)}`).join('\n');
    case 'facts':
      return block.facts
        .map(([label, value]) => `- ${inline([strong(`${label}:`), ' ', ...spansOf(value)])}`)
        .join('\n');
    case 'table':
      if (block.rows.length === 0) return '';
      return [
        row(block.columns.map((column) => inline(titleOf(column), true))),
        row(block.columns.map((column) => (isRight(column) ? '--:' : '---'))),
        ...block.rows.map((cells) => row(cells.map((cell) => inline(cell, true)))),
      ].join('\n');
    case 'code':
      return fenced(block.text);
    case 'findings':
      return block.findings.map((finding) => findingText(finding, marks)).join('\n\n');
    case 'grid':
      return blockText(gridAsTable(block), marks);
    case 'charts':
    case 'timeline':
    case 'exchanges':
      return '';
    case 'details':
      return `<details><summary>${escapeXml(oneLine(block.summary))}</summary>\n\n${blocksText(block.blocks, `${marks}#`)}\n\n</details>`;
  }
}

function blocksText(blocks: readonly Block[], marks: string): string {
  return blocks
    .map((block) => blockText(block, marks))
    .filter(Boolean)
    .join('\n\n');
}

export function toMarkdown({ title, blocks }: View): string {
  return `# ${inline(title)}\n\n${blocksText(blocks, '##')}\n`;
}

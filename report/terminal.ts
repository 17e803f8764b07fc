import type { Finding } from '../core/results/finding.ts';
import { type Block, gridAsTable, LEVEL_TONE, paragraph, strong, type Tone, toned, type View } from './blocks.ts';
import { findingCommand } from './curl.ts';
import { paint, type Terminal, tableLines, wrap } from './layout.ts';
import { TONE_SYMBOL } from './outcomes.ts';
import { printable } from './printable.ts';

const indented = (lines: readonly string[]): string[] => lines.map((line) => line && `  ${line}`);
const narrower = (terminal: Terminal): Terminal => ({ ...terminal, width: terminal.width - 2 });

function symbolLabel(tone: Tone): { text: string; tone: Tone } {
  return { text: `${TONE_SYMBOL[tone]} `, tone };
}

function findingLines(finding: Finding, terminal: Terminal): string[] {
  const { rule, where, level, blame, summary, expected, actual, fix, spec, evidence } = finding;
  const tone = LEVEL_TONE[level];
  const fields = Object.entries({ expected, actual, fix, spec }).filter(([, text]) => text !== '');
  const command = findingCommand(evidence, terminal.width - 4);
  return [
    ...wrap(strong(summary), terminal, symbolLabel(tone)),
    ...indented([
      ...wrap([toned(tone, level), ` · blame: ${blame} · ${rule}${where ? ` · on ${where}` : ''}`], narrower(terminal)),
      ...fields.flatMap(([name, text]) => wrap(text, narrower(terminal), toned('muted', name.padEnd(10)))),
      ...indented(
        printable(command ?? '')
          .split('\n')
          .filter(Boolean),
      ).map((line) => paint(toned('muted', line), terminal)),
    ]),
  ];
}

function blockLines(block: Block, terminal: Terminal): string[] {
  switch (block.type) {
    case 'verdict':
      return wrap({ text: block.text, tone: block.tone, style: 'strong' }, terminal, symbolLabel(block.tone));
    case 'heading':
      return wrap(strong(block.text), terminal);
    case 'paragraph':
      return wrap(block.text, terminal);
    case 'list':
      return block.items.flatMap((item) => wrap(item, terminal, { text: '- ' }));
    case 'facts': {
      const rows = block.facts.map(([label, value]) => [toned('muted', label), value]);
      return tableLines(['', ''], rows, terminal);
    }
    case 'table':
      return block.rows.length === 0 ? [] : indented(tableLines(block.columns, block.rows, narrower(terminal)));
    case 'code':
      return indented(printable(block.text).trimEnd().split('\n'));
    case 'findings':
      return block.findings.flatMap((finding, at) => [...(at > 0 ? [''] : []), ...findingLines(finding, terminal)]);
    case 'grid':
      return blockLines(gridAsTable(block), terminal);
    case 'charts':
    case 'timeline':
    case 'exchanges':
      return [];
    case 'details':
      return terminal.verbose ? linesOf([{ type: 'heading', text: block.summary }, ...block.blocks], terminal) : [];
  }
}

function linesOf(blocks: readonly Block[], terminal: Terminal): string[] {
  const shown = blocks
    .map((block) => ({ type: block.type, lines: blockLines(block, terminal) }))
    .filter(({ lines }) => lines.length > 0);
  return shown.flatMap(({ lines }, at) => (at === 0 || shown[at - 1]?.type === 'heading' ? lines : ['', ...lines]));
}

export function blocksToTerminal(blocks: readonly Block[], terminal: Terminal): string {
  return `${linesOf(blocks, terminal).join('\n')}\n`;
}

export function toTerminal({ title, blocks }: View, terminal: Terminal): string {
  const hidden = new Set(
    blocks.flatMap((block) => (block.type === 'details' && !terminal.verbose ? [block.summary] : [])),
  );
  const hint =
    hidden.size > 0 ? [paragraph(toned('muted', `With --verbose: ${[...hidden].slice(0, 3).join('. ')}.`))] : [];
  return blocksToTerminal([paragraph(strong(title)), ...blocks, ...hint], terminal);
}

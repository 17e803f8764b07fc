import type { JSX } from 'preact';
import { type Block, type Grid, isRight, spansOf, type Text, titleOf } from '../blocks.ts';
import { TONE_SYMBOL } from '../outcomes.ts';
import { Chart, Timeline } from './charts.tsx';
import { FindingCard } from './finding.tsx';
import { Code, Drawer, Facts, Folded, Heading, Inline, Scroller, WholeDates } from './parts.tsx';
import { go, linkProps, usePlace } from './place.ts';
import { Conversation } from './sequence.tsx';
import { TileTable } from './tiles.tsx';

const LONGEST_UNBROKEN = 28;
const isLong = (text: Text): boolean =>
  spansOf(text).reduce((sum, span) => sum + span.text.length, 0) > LONGEST_UNBROKEN;

function Table({ columns, rows }: Extract<Block, { type: 'table' }>): JSX.Element {
  const align = (at: number): string | undefined => (isRight(columns[at]) ? 'number' : undefined);
  return (
    <Scroller>
      <table class={rows.some((cells) => cells.some(isLong)) ? 'plain wordy' : 'plain'}>
        <thead>
          <tr>
            {columns.map((column, at) => (titleOf(column) ? <th class={align(at)}>{titleOf(column)}</th> : <td />))}
          </tr>
        </thead>
        <tbody>
          {rows.map((cells) => (
            <tr>
              {cells.map((text, at) => (
                <td class={align(at) ?? (isLong(text) ? 'long' : undefined)} data-title={titleOf(columns[at] ?? '')}>
                  <Inline text={text} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}

function OpenItem({ id, columns, rows }: Grid): JSX.Element | null {
  const { item } = usePlace();
  for (const { title, cells } of item?.startsWith(`${id}/`) ? rows : []) {
    const at = columns.findIndex((column) => item === `${id}/${title}/${column}`);
    const cell = cells[at];
    if (!cell) continue;
    return (
      <Drawer key={item} title={`${title} · ${columns[at]}`} onClose={() => go({ item: undefined })}>
        <Blocks blocks={cell.blocks} level={3} />
      </Drawer>
    );
  }
  return null;
}

function GridTable(grid: Grid): JSX.Element {
  const { id, corner, columns, rows } = grid;
  return (
    <div>
      <TileTable label={corner} columns={columns.length}>
        <thead>
          <tr>
            {[corner, ...columns].map((column) => (
              <th scope="col">
                <WholeDates text={column} />
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ title, about, cells }) => (
            <tr>
              <th scope="row" title={about}>
                <WholeDates text={title} />
                {about && <small>{about}</small>}
              </th>
              {cells.map((cell, at) => (
                <td>
                  {cell && (
                    <a
                      class={`tile slim ${cell.label.tone}${cell.label.style ? ' fails' : ''}`}
                      tabIndex={-1}
                      {...linkProps({ item: `${id}/${title}/${columns[at]}` })}
                    >
                      {cell.label.text}
                    </a>
                  )}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </TileTable>
      <OpenItem {...grid} />
    </div>
  );
}

function drawn(block: Block, level: number): JSX.Element | null {
  switch (block.type) {
    case 'verdict':
      return (
        <p class={`callout ${block.tone}`}>
          <span aria-hidden="true">{TONE_SYMBOL[block.tone]}</span>
          {block.text}
        </p>
      );
    case 'heading':
      return <Heading level={level}>{block.text}</Heading>;
    case 'paragraph':
      return (
        <p>
          <Inline text={block.text} />
        </p>
      );
    case 'list':
      return (
        <ul>
          {block.items.map((text) => (
            <li>
              <Inline text={text} />
            </li>
          ))}
        </ul>
      );
    case 'facts':
      return <Facts facts={block.facts.map(([label, text]) => [label, <Inline text={text} />])} />;
    case 'table':
      return block.rows.length > 0 ? <Table {...block} /> : null;
    case 'code':
      return <Code text={block.text} />;
    case 'findings':
      return (
        <>
          {block.findings.map((finding) => (
            <FindingCard finding={finding} />
          ))}
        </>
      );
    case 'details':
      return (
        <Folded summary={block.summary}>
          <Blocks blocks={block.blocks} level={level} />
        </Folded>
      );
    case 'grid':
      return <GridTable {...block} />;
    case 'charts':
      return (
        <div class="charts">
          {block.charts.map((chart) => (
            <Chart {...chart} />
          ))}
        </div>
      );
    case 'timeline':
      return <Timeline {...block.plan} />;
    case 'exchanges':
      return <Conversation steps={block.exchanges} />;
  }
}

export function Blocks({ blocks, level }: { blocks: readonly Block[]; level: number }): JSX.Element {
  return <>{blocks.map((block) => drawn(block, level))}</>;
}

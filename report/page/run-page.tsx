import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';
import type { Text } from '../blocks.ts';
import { OUTCOME } from '../outcomes.ts';
import { cellsById, featuresIn } from '../run/cells.ts';
import { provenanceBlocks } from '../run/provenance.ts';
import { Blocks } from './blocks.tsx';
import { CellDrawer } from './cell.tsx';
import type { RunData } from './data.ts';
import { Features } from './features.tsx';
import { Matrix } from './matrix.tsx';
import { Overview } from './overview.tsx';
import { Facts, Folded, Inline, Masthead } from './parts.tsx';
import { linkProps, type Place, usePlace } from './place.ts';

interface Part {
  id: string;
  title: string;
  summary?: Text;
  body: ComponentChildren;
}

const FILES = ['results.json', 'matrix.md', 'junit.xml'];

function Glossary(): JSX.Element {
  const outcomes = Object.values(OUTCOME).map(({ symbol, word, meaning }): [string, string] => [
    `${symbol} ${word}`,
    meaning,
  ]);
  return (
    <Folded summary="What the words mean">
      <Facts
        facts={[
          ['Journey', 'One client connects, lists, calls and closes.'],
          ...outcomes,
          ['Specimen', 'Faulty on purpose. It fails the run only if it does not fail as predicted.'],
          ['Legacy', 'Revisions up to 2025-11-25, which open with an initialize handshake.'],
          ['Modern', 'Revisions from 2026-07-28, with no handshake and no session.'],
          ['Dual-era', 'Speaks both.'],
        ]}
      />
    </Folded>
  );
}

function matrixParts({ run }: RunData, place: Place): Part[] {
  const matrix = {
    id: 'matrix',
    title: 'Matrix',
    summary:
      'Each client against each deployment, with the version they agreed or how many journeys succeeded. Choose a cell for its evidence.',
    body: [<Matrix run={run} place={place} />, <Glossary />],
  };
  const features = {
    id: 'features',
    title: 'Features',
    summary: 'Tried once the plain call has worked, where both sides offer the feature on the version they agreed.',
    body: <Features run={run} chosen={place.feature} />,
  };
  return [...(run.cells.length > 0 ? [matrix] : []), ...(featuresIn(run).length > 0 ? [features] : [])];
}

function fixedParts({ run, sections }: RunData): Part[] {
  const files = (
    <p class="badges">
      {FILES.map((file) => (
        <a href={file}>{file}</a>
      ))}
    </p>
  );
  return [
    ...sections.map(({ blocks, ...section }) => ({ ...section, body: <Blocks blocks={blocks} level={3} /> })),
    {
      id: 'provenance',
      title: 'Provenance',
      body: [
        <div class="columns">
          <Blocks blocks={provenanceBlocks(run)} level={3} />
        </div>,
        files,
      ],
    },
  ];
}

export function RunPage(data: RunData): JSX.Element {
  const place = usePlace();
  const cells = useMemo(() => cellsById(data.run), [data.run]);
  const overview = useMemo(() => <Overview {...data} />, [data.run]);
  const parts = [...matrixParts(data, place), ...useMemo(() => fixedParts(data), [data.run])];
  const cell = cells.get(place.cell ?? '');
  useEffect(() => {
    const section = parts.some(({ id }) => id === place.at) ? document.getElementById(place.at ?? '') : null;
    section?.scrollIntoView();
    section?.focus({ preventScroll: true });
  }, [place]);
  return (
    <>
      <Masthead>
        <nav aria-label="Sections">
          {parts.map(({ id, title }) => (
            <a {...linkProps({ at: id })}>{title}</a>
          ))}
        </nav>
      </Masthead>
      <main>
        {place.cell && !cell && (
          <p class="callout warn" role="alert">
            This run has no cell named {place.cell}. <a {...linkProps({ cell: undefined })}>Dismiss</a>
          </p>
        )}
        {overview}
        {parts.map(({ id, title, summary, body }) => (
          <section id={id} class="part flow" tabIndex={-1}>
            <h2>{title}</h2>
            {summary && (
              <p class="lead">
                <Inline text={summary} />
              </p>
            )}
            {body}
          </section>
        ))}
        {cell && <CellDrawer key={place.cell} run={data.run} cell={cell} />}
      </main>
    </>
  );
}

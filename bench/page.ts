import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Browser, chromium } from 'playwright-core';
import type { Run } from '../core/results/run.ts';
import { runFiles } from '../report/run/files.ts';
import { readResults } from '../report/run/read.ts';
import { findProgram } from '../system/programs.ts';
import type { Benchmark, Figure } from './benchmark.ts';
import { CLI, median, timeNode } from './measure.ts';

const TARGETS = [
  { cells: 500, seconds: 1 },
  { cells: 5000, seconds: 3 },
];
const LOADS = 5;

/** Repeats a real run's deployments. Each copy brings its own evidence, as a lab of that size would. */
function grown(run: Run, size: number): Run {
  const copies = Array.from({ length: Math.ceil(size / run.cells.length) }, (_, copy) => copy);
  const cells = copies.flatMap((copy) =>
    run.cells.map((cell) => ({
      ...cell,
      deployment: `${cell.deployment}-${copy}`,
      findings: cell.findings.map((at) => at + copy * run.observed.length),
      journey: cell.journey === undefined ? undefined : cell.journey + copy * run.journeys.length,
    })),
  );
  return {
    ...run,
    cells: cells.slice(0, size),
    deployments: copies.flatMap((copy) => run.deployments.map((one) => ({ ...one, name: `${one.name}-${copy}` }))),
    observed: copies.flatMap(() => run.observed),
    journeys: copies.flatMap(() => run.journeys),
  };
}

/** From navigation until every cell is drawn, one has been clicked, and its evidence is on the screen. */
async function secondsUntilUsed(browser: Browser, file: string, size: number): Promise<number> {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(pathToFileURL(file).href);
  const { tiles, isOpen, ms } = await page.evaluate(async () => {
    const painted = (): Promise<unknown> => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    await document.fonts.ready.then(painted);
    const links = document.querySelectorAll<HTMLElement>('#matrix a.tile');
    links[0]?.click();
    for (let frames = 0; frames < 100 && !document.querySelector('dialog[open] .sequence'); frames++) await painted();
    await painted();
    return { tiles: links.length, isOpen: document.querySelector('dialog[open]') !== null, ms: performance.now() };
  });
  await page.close();
  if (tiles !== size || !isOpen) throw new Error(`The page drew ${tiles} of ${size} cells, or did not open one.`);
  return ms / 1000;
}

const page: Benchmark = async ({ scratch }) => {
  await timeNode([CLI, 'run', '--stages', 'matrix', '--out', scratch], 1);
  const real = readResults(scratch);
  const browser = await chromium.launch({ executablePath: findProgram('chromium') });
  try {
    const figures: Figure[] = [];
    for (const { cells, seconds } of TARGETS) {
      const file = join(scratch, `${cells}.html`);
      const html = runFiles(grown(real, cells))['index.html'] ?? '';
      writeFileSync(file, html);
      const times: number[] = [];
      for (let load = 0; load < LOADS; load++) times.push(await secondsUntilUsed(browser, file, cells));
      figures.push(
        { name: `Load the page and open a cell, of ${cells}`, value: median(times), unit: 's', atMost: seconds },
        { name: `The page of ${cells} cells`, value: Buffer.byteLength(html) / 1e6, unit: 'MB' },
      );
    }
    return figures;
  } finally {
    await browser.close();
  }
};

export default page;

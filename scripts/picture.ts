// Takes the README's picture: `node scripts/picture.ts [RESULTS] [PICTURE]`.
import { chromium } from 'playwright-core';
import { runFiles } from '../report/run/files.ts';
import { readResults } from '../report/run/read.ts';
import { findProgram } from '../system/programs.ts';

const [results = 'results/reference', picture = 'docs/report.png'] = process.argv.slice(2);

const run = readResults(results);
const browser = await chromium.launch({ executablePath: findProgram('chromium'), args: ['--disable-lcd-text'] });
try {
  const page = await browser.newPage({ viewport: { width: 1400, height: 1040 }, colorScheme: 'light' });
  await page.setContent(runFiles(run)['index.html'] ?? '');
  // The fleets show every kind of cell in one screen.
  await page.getByLabel('Deployments').selectOption('fleet');
  await page.evaluate(() => document.fonts.ready.then(() => scrollTo(0, 0)));
  const matrix = await page.getByRole('table', { name: 'Outcomes' }).boundingBox();
  if (matrix) await page.setViewportSize({ width: 1400, height: Math.ceil(matrix.y + matrix.height) + 12 });
  await page.screenshot({ path: picture });
  console.log(`Wrote ${picture}`);
} finally {
  await browser.close();
}

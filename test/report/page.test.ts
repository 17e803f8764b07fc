import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Browser, chromium, type Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import type { Run } from '../../core/results/run.ts';
import { code, table } from '../../report/blocks.ts';
import { toHtml } from '../../report/html.ts';
import { runFiles } from '../../report/run/files.ts';
import { findProgram } from '../../system/programs.ts';
import { runCli, scratchFolder } from '../support/cli.ts';
import { mutant, rpcError } from '../support/mutant.ts';
import { startServer } from '../support/servers.ts';
import { lacks } from '../support/tools.ts';
import { cell, finding, reviewed, runOf } from './runs.ts';

const LAB = `servers:
  old: { builtin: legacy-2025-11-25, era: legacy }
  dual: { builtin: dual, era: dual }
  new: { builtin: modern, era: modern }
builtinClients: [sdk2-default, sdk2-auto, sdk2-pinned]
deployments:
  mixed: { servers: [old, new], specimen: true }
  drops-name: { servers: [dual], faults: [{ fault: drop, header: Mcp-Name }], specimen: true }
`;
const HOSTILE = '</script><img src=x onerror="window.ran=1"><!-- \u202e';
const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');
const PHONE = { width: 375, height: 740 };

describe.skipIf(lacks('chromium'))('the page', () => {
  let browser: Browser;
  let real: Promise<Run>;

  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: findProgram('chromium') });
  });
  afterAll(() => browser.close());

  function realRun() {
    real ??= (async () => {
      const cwd = scratchFolder();
      writeFileSync(join(cwd, 'lab.yaml'), LAB);
      const ran = await runCli(['run', '--lab', 'lab.yaml', '--stages', 'matrix,handover,gauntlet', '--json'], { cwd });
      expect(ran.code, ran.stderr).toBe(0);
      return ran.json();
    })();
    return real;
  }

  /** Any error, policy violation or request besides the file itself fails the test. */
  async function openFile(file: string, hash = '', options = {}) {
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, offline: true, ...options });
    const url = pathToFileURL(file).href;
    const problems: string[] = [];
    page.on('pageerror', ({ message }) => problems.push(message));
    page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
    page.on('request', (request) => request.url() === url || problems.push(request.url()));
    onTestFinished(async () => {
      await page.close();
      expect(problems).toEqual([]);
    });
    await page.goto(url + hash);
    return page;
  }

  function open(run: Run, hash = '', options = {}) {
    const file = join(scratchFolder(), 'index.html');
    writeFileSync(file, runFiles(run)['index.html']);
    return openFile(file, hash, options);
  }

  const tiles = (page: Page) => page.locator('#matrix a.tile');
  const tile = (page: Page, id: string) => page.locator(`#matrix a[href="#cell=${id}"]`);
  const hashOf = (page: Page) => new URL(page.url()).hash;
  const eventually = (read) => expect.poll(read, { timeout: 30_000 });

  async function violations(page: Page) {
    await page.evaluate(AXE);
    const result = await page.evaluate('axe.run({ resultTypes: ["violations"], preload: false })');
    return result.violations.map(({ id, impact, nodes }) => `${impact} ${id}: ${nodes[0].html}`);
  }

  test('the first screen holds the verdict, the unexpected, the changes and the eras', async () => {
    const page = await open(await realRun());
    expect(await page.getByRole('heading', { level: 1 }).innerText()).toBe('15 cells are as expected.');
    for (const title of ['Unexpected', 'Since the last run', 'Eras']) {
      const { y, height } = await page.locator('.card', { hasText: title }).first().boundingBox();
      expect(y + height).toBeLessThan(800);
    }
    expect(await page.locator('.era-grid a').count()).toBe(9);
    for (const words of await tiles(page).allInnerTexts()) expect(words).toMatch(/^[✓↓≈–✗] .*[a-z]{5}/s);
  });

  test('one click shows the reason, the fix, the diagram and the header that was dropped', async () => {
    const page = await open(await realRun());
    await tile(page, 'sdk2-pinned/drops-name').click();
    const dialog = page.getByRole('dialog');
    expect(await dialog.locator('.reason').innerText()).toContain('-32020');
    expect(await dialog.locator('.fix').innerText()).toMatch(/forward/i);
    expect(await dialog.innerText()).toMatch(/At fault\s+The path\. Mcp-\w+ does not reach/);
    expect(await dialog.locator('.actors > span').allInnerTexts()).toEqual([
      'sdk2-pinned',
      'embedded balancer',
      'dual-1',
    ]);
    expect(await dialog.locator('.offending').innerText()).toMatch(/^mcp-name dropped\s+echo\s+absent$/i);
    expect(await dialog.locator('.code pre').innerText()).toContain('--only sdk2-pinned/drops-name');
    expect(await dialog.getByRole('link', { name: 'HAR' }).getAttribute('href')).toMatch(/sdk2-pinned\.har$/);

    await dialog.getByRole('button', { name: /^server\/discover/ }).click();
    await eventually(() => dialog.locator('.offending').count()).toBe(0);
    await page.goBack();
    await dialog.waitFor({ state: 'detached' });
  });

  test('filters narrow the matrix, live in the address, and outlast a reload and an open cell', async () => {
    const page = await open(await realRun());
    await page.getByRole('button', { name: 'refused' }).click();
    await page.getByRole('searchbox').fill('pinned');
    await eventually(() => tiles(page).count()).toBe(1);
    expect(hashOf(page)).toBe('#outcome=refused&q=pinned');
    await page.reload();
    await tiles(page).click();
    await page.getByRole('button', { name: 'Close' }).click();
    await eventually(() => hashOf(page)).toBe('#outcome=refused&q=pinned');
    await page.getByRole('link', { name: 'Clear' }).click();
    await eventually(() => tiles(page).count()).toBe(15);
    await page.locator('.era-grid a').nth(2).click();
    await eventually(() => tiles(page).evaluateAll((links) => links.map(({ hash }) => hash))).toEqual([
      '#cell=sdk2-default/new',
    ]);
  });

  test.each([
    ['#cell=sdk2-auto/old', 'dialog h2', 'sdk2-auto against old'],
    ['#item=handover-legacy/dual/new', 'dialog', 'breaks'],
    ['#cell=no/such', '[role=alert]', 'no cell named no/such'],
    ['#q=%E0%A4&outcome=nonsense', '.empty', 'No cell matches'],
  ])('the link %s opens', async (hash, selector, words) => {
    const page = await open(await realRun(), hash);
    expect(await page.locator(selector).innerText()).toContain(words);
  });

  test('the keyboard reaches a cell, opens it, and gets back to it', async () => {
    const page = await open(await realRun());
    const focused = () => page.evaluate('document.activeElement.hash');
    await page.getByRole('button', { name: 'not run' }).focus();
    for (const key of ['Tab', 'ArrowRight', 'ArrowDown', 'ArrowDown', 'ArrowDown']) await page.keyboard.press(key);
    expect(await focused()).toBe('#cell=sdk2-auto/mixed');
    await page.keyboard.press('Enter');
    await page.getByRole('dialog').waitFor();
    await page.keyboard.press('Escape');
    await eventually(() => hashOf(page)).toBe('');
    expect(await focused()).toBe('#cell=sdk2-auto/mixed');
    await page.keyboard.press('Tab');
    expect(await page.evaluate('document.activeElement.tagName')).toBe('SUMMARY');
  });

  test('a regression is the first thing on it, with the version that changed', async () => {
    const run = reviewed(runOf([cell('a/x', 'refused'), cell('a/y')], { sdk: 'sdk 2.0' }), {
      baseline: runOf([cell('a/x'), cell('a/y')]),
    });
    const page = await open(run);
    expect(await page.locator('main').innerText()).toMatch(
      /^▼ 1 regression since the baseline\s+regression a\/x works → refused\s+Changed with it: server x: sdk 1.0 → 2.0/,
    );
    expect(await tile(page, 'a/x').getByRole('img', { name: 'regression' }).count()).toBe(1);
  });

  test.each([
    ['light', { width: 1280, height: 800 }],
    ['dark', PHONE],
  ])('axe finds nothing, and nothing overflows: %s %j', async (colorScheme, viewport) => {
    const baseline = await realRun();
    const [first, second, ...rest] = baseline.cells;
    const cells = [
      { ...first, outcome: 'broken', fails: true, asExpected: false },
      { ...second, outcome: 'not-run' },
      ...rest,
    ];
    const page = await open(reviewed({ ...baseline, cells, findings: [finding()] }, { baseline }), '', {
      colorScheme,
      viewport,
    });
    expect(await violations(page)).toEqual([]);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(viewport.width);
    await tile(page, 'sdk2-pinned/drops-name').click();
    await page.getByRole('dialog').getByText('Evidence').first().click();
    expect(await violations(page)).toEqual([]);
    expect(await page.getByRole('dialog').evaluate((dialog) => dialog.scrollWidth - dialog.clientWidth)).toBe(0);
  });

  describe('with a hostile server', () => {
    async function hostileUrl() {
      const server = await startServer('dual');
      onTestFinished(() => server.stop());
      return mutant(server.url, {
        answer(answer, asked) {
          if (asked.method === 'tools/list') return rpcError(asked, 200, -32603, HOSTILE);
          if (answer.message?.result?.serverInfo) answer.message.result.serverInfo.name = HOSTILE;
        },
      });
    }

    async function expectOnlyText(page: Page) {
      for (const summary of await page.locator('summary:visible').all())
        await summary.evaluate((element) => element.click());
      const shown = await page.locator('body').innerText();
      expect(shown).toContain('</script><img src=x');
      expect(shown).not.toContain('\u202e');
      expect(await page.evaluate('[window.ran, document.images.length]')).toEqual([undefined, 0]);
    }

    test("a run's page shows its words as text", async () => {
      const cwd = scratchFolder();
      await runCli(['run', '--url', await hostileUrl(), '--only', 'sdk2-pinned/*'], { cwd });
      const page = await openFile(join(cwd, 'results/latest/index.html'));
      await tiles(page).click();
      await page.getByRole('dialog').waitFor();
      await expectOnlyText(page);
    });

    test("so does a probe's, in which axe finds nothing", async () => {
      const file = join(scratchFolder(), 'probe.html');
      await runCli(['probe', await hostileUrl(), '--html', file]);
      const page = await openFile(file);
      await expectOnlyText(page);
      expect(await violations(page)).toEqual([]);
    });
  });

  test('long values in a table leave room for its last column', async () => {
    const value = code(JSON.stringify({ name: 'announce_change', description: 'Announces'.repeat(3) }));
    const row = [code('result.capabilities.resources'), value, value, 'initialize at 2024-11-05 and 3 more'];
    const file = join(scratchFolder(), 'view.html');
    writeFileSync(file, toHtml({ view: { title: 'Diff', blocks: [table(['Where', 'Old', 'New', 'In'], [row])] } }));
    const page = await openFile(file);
    expect(await page.locator('.scroller').evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
    expect((await page.locator('td').last().boundingBox()).width).toBeGreaterThan(150);
    const onPhone = await openFile(file, '', { viewport: PHONE });
    const { x, width } = await onPhone.locator('td').last().boundingBox();
    expect(x + width).toBeLessThanOrEqual(PHONE.width);
  });

  test('a results file cannot plant a link to a script or to another host', async () => {
    const observed = [finding({ spec: 'javascript:window.ran=1' })];
    const page = await open(
      runOf([cell('a/x', 'broken', { har: '//elsewhere.test/x.har', findings: [0] })], { observed }),
      '#cell=a/x',
    );
    await page.getByRole('dialog').getByText('A result has no resultType.', { exact: true }).waitFor();
    expect(await page.locator('dialog a').count()).toBe(0);
  });
});

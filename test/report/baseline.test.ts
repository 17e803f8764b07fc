import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { chanceOfGap } from '../../core/statistics.ts';
import { runToJunit } from '../../report/run/junit.ts';
import { runToMarkdown } from '../../report/run/markdown.ts';
import { cell, changed, finding, lucky, reviewed, runOf } from './runs.ts';

const against = (before, after, review = {}) =>
  reviewed(runOf(after), { baseline: reviewed(runOf(before)), ...review });

describe('a baseline', () => {
  test('lists regressions, fixes, and new and missing cells, and a regression fails the run', () => {
    const run = against(
      [cell('a/fixed', 'broken'), cell('a/worse'), cell('a/gone'), cell('a/skipped'), cell('a/same')],
      [cell('a/fixed'), cell('a/worse', 'refused'), cell('a/skipped', 'not-run'), cell('a/same'), cell('a/added')],
    );
    expect(changed(run)).toEqual([
      'regression a/worse',
      'fix a/fixed',
      'missing a/gone',
      'missing a/skipped',
      'new a/added',
    ]);
    expect(run.verdict).toEqual({ status: 'faulty', summary: '1 regression since the baseline.' });
  });

  test.each([
    [{ version: '2025-11-25' }, 'negotiates 2026-07-28 → 2025-11-25'],
    [{ features: { progress: 'not-offered' } }, 'no longer has progress'],
  ])('a cell that still works can regress: %j', (change, summary) => {
    const features = { progress: 'works' } as const;
    const run = against([cell('a/b', 'works', { features })], [cell('a/b', 'works', { features, ...change })]);
    expect(run.changes.cells).toMatchObject([{ kind: 'regression', summary }]);
  });

  test('that shares no cell with the run proves nothing, and makes no cell missing', () => {
    const run = against([cell('a/theirs')], [cell('a/ours')]);
    expect(changed(run)).toEqual([]);
    expect(run.verdict.status).toBe('could-not-tell');
  });
});

describe('besides the cells', () => {
  const cells = [cell('a/old'), cell('a/new')];
  const flipped = ({ changes }) => changes.others.map(({ kind, part, subject }) => `${kind} ${part} ${subject}`);
  const since = (before, after, now = cells) =>
    reviewed(runOf(now, after), { baseline: reviewed(runOf(cells, before)) });
  const handover = (outcome) => ({
    handover: {
      status: 'ran',
      builds: ['old', 'new'],
      pools: [],
      exchanges: [],
      handovers: [{ client: 'legacy', from: 'old', to: 'new', outcome }],
    },
  });

  test('a handover that no longer holds fails the run, in every format', () => {
    const run = since(handover('holds'), handover('breaks'));
    expect(run.verdict).toEqual({ status: 'faulty', summary: '1 regression since the baseline.' });
    expect(runToMarkdown(run)).toContain('legacy clients from old to new: holds → breaks');
    expect(runToJunit(run)).toContain('legacy clients from old to new');
    expect(flipped(since(handover('breaks'), handover('holds')))).toEqual([
      'fix handover legacy clients from old to new',
    ]);
  });

  test('one that did not run, or reaches a fleet, has not changed', () => {
    expect(flipped(since(handover('holds'), handover('not-run')))).toEqual([]);
    expect(flipped(since(handover('holds'), handover('breaks'), [cells[0], lucky('a/new', 20)]))).toEqual([]);
  });

  test('since the last run it is listed, and does not fail', () => {
    const run = reviewed(runOf(cells, handover('breaks')), { previous: reviewed(runOf(cells, handover('holds'))) });
    expect([flipped(run).length, run.verdict.status]).toEqual([1, 'ok']);
  });

  test('a walk of the gauntlet flips', () => {
    const walked = (verdict) => ({
      gauntlet: { status: 'ran', walks: [{ client: 'a', behaviour: 'ended', verdict }] },
    });
    expect(flipped(since(walked('pass'), walked('fail')))).toEqual(['regression gauntlet a on ended']);
    expect(flipped(since(walked('fail'), walked('untested')))).toEqual([]);
  });

  test('a finding comes and goes, but is not fixed by a run that did not look', () => {
    const found = { findings: [finding({ where: 'new' })], observed: [finding({ where: 'new' })] };
    expect(flipped(since({}, found))).toEqual(['regression finding modern/result-type on new']);
    expect(flipped(since(found, {}))).toEqual(['fix finding modern/result-type on new']);
    expect(flipped(since(found, found))).toEqual([]);
    expect(flipped(since(found, { only: 'a/*' }))).toEqual([]);
    expect(flipped(since(found, {}, [cells[0], cell('a/new', 'not-run')]))).toEqual([]);
  });
});

describe('chance', () => {
  test("the test is Fisher's", () => {
    // One tail of the tea-tasting table is 17/70, and a clean split of 20 and 20 is one of C(40, 20) ways.
    expect(chanceOfGap([3, 4], [1, 4])).toBeCloseTo((2 * 17) / 70, 12);
    expect(chanceOfGap([0, 20], [20, 20]) * 137_846_528_820).toBeCloseTo(2, 6);
    expect(chanceOfGap([7, 20], [7, 20])).toBe(1);
    expect(chanceOfGap([2500, 5000], [2510, 5000])).toBeGreaterThan(0.8);
  });

  test.each([
    [3, 0, []],
    [0, 4, []],
    [19, 20, []],
    [20, 18, []],
    [18, 1, ['regression a/b']],
    [2, 20, ['fix a/b']],
  ])('from %i to %i of 20 is %j', (before, after, expected) => {
    const run = against([lucky('a/b', before)], [lucky('a/b', after)]);
    expect(changed(run)).toEqual(expected);
    expect(run.changes.withinChance).toBe(1 - expected.length);
  });

  test('one lost journey counts in a cell that was never down to chance', () => {
    expect(changed(against([cell('a/b')], [lucky('a/b', 19)]))).toEqual(['regression a/b']);
  });

  test('the more cells are compared, the further one has to move', () => {
    const others = Array.from({ length: 300 }, (_, at) => lucky(`a/other-${at}`, 10));
    expect(changed(against([lucky('a/b', 17)], [lucky('a/b', 4)]))).toEqual(['regression a/b']);
    expect(changed(against([lucky('a/b', 17), ...others], [lucky('a/b', 4), ...others]))).toEqual([]);
  });

  test('the clients of a deployment together show what none shows alone', () => {
    const fleet = (succeeded) => ['a', 'b', 'c', 'd'].map((client) => lucky(`${client}/fleet`, succeeded));
    expect(changed(against(fleet(20).slice(0, 1), fleet(15).slice(0, 1)))).toEqual([]);
    expect(changed(against(fleet(20), fleet(15)))).toHaveLength(4);
  });

  test('a version counts when nearly every journey moved, and not when the majority tipped', () => {
    const on = (modern, version) => [
      lucky('a/url', 20, { version, negotiated: { '2026-07-28': modern, '2025-11-25': 20 - modern } }),
    ];
    expect(changed(against(on(20, '2026-07-28'), on(0, '2025-11-25')))).toEqual(['regression a/url']);
    expect(changed(against(on(12, '2026-07-28'), on(8, '2025-11-25')))).toEqual([]);
  });

  test('200 pairs of runs drawn from the same rates report nothing', async () => {
    const draws = await fc.sample(fc.noBias(fc.nat(999)), { seed: 7, numRuns: 201 * 60 * 20 });
    const draw = () =>
      Array.from({ length: 60 }, (_, at) =>
        lucky(
          `c${at % 6}/d${Math.floor(at / 6)}`,
          draws.splice(-20).filter((value) => value < 50 + 100 * Math.floor(at / 6)).length,
        ),
      );
    const runs = Array.from({ length: 201 }, draw);
    const reviews = runs.slice(1).map((cells, at) => against(runs[at], cells));
    expect(reviews.flatMap(changed)).toEqual([]);
    expect(reviews[0].changes.withinChance).toBeGreaterThan(30);
  });
});

describe('history', () => {
  const whole = (outcome = 'works', more = {}) => runOf([cell('a/x', outcome), cell('a/y')], more);

  test('says when a cell changed and which version changed with it, without failing the run', () => {
    const second = reviewed(whole('refused', { sdk: 'sdk 2.0' }), { previous: reviewed(whole()) });
    const third = reviewed(whole('refused', { sdk: 'sdk 2.0' }), { previous: second });
    expect([changed(second), second.verdict.status, changed(third)]).toEqual([['regression a/x'], 'ok', []]);
    const versions = [{ name: 'server x', before: 'sdk 1.0', after: 'sdk 2.0' }];
    expect(third.history[0].records).toEqual([
      {
        cell: 'a/x',
        changes: [{ kind: 'regression', summary: 'works → refused', date: second.provenance.date, versions }],
      },
    ]);
  });

  test('is bounded', () => {
    let previous = reviewed(whole());
    for (let at = 0; at < 30; at++) previous = reviewed(whole(at % 2 ? 'works' : 'broken'), { previous });
    expect(previous.history[0]).toMatchObject({ runs: 31, records: [{ changes: { length: 5 } }] });
    for (let at = 0; at < 30; at++) previous = reviewed(whole(), { previous, lab: `lab-${at}` });
    expect(previous.history).toHaveLength(4);
  });

  test.each([
    ['a partial run', () => runOf([cell('a/y')], { only: '*/y' }), 'lab.yaml'],
    ['a run without the matrix', () => runOf([]), 'lab.yaml'],
    ['another lab', () => runOf([cell('a/x', 'broken'), cell('a/z')]), 'other.yaml'],
  ])('%s in between reports nothing, and hides nothing from the next whole run', (_, between, lab) => {
    const second = reviewed(between(), { previous: reviewed(whole()), lab });
    expect(changed(second) ?? []).toEqual([]);
    expect(changed(reviewed(whole('broken'), { previous: second }))).toEqual(['regression a/x']);
  });

  test('a cell that did not run is missing once, and is then compared with how it last ran', () => {
    const second = reviewed(whole('not-run'), { previous: reviewed(whole()) });
    const third = reviewed(whole('not-run'), { previous: second });
    const fourth = reviewed(whole('broken'), { previous: third });
    expect([second, third, fourth].map(changed)).toEqual([['missing a/x'], [], ['regression a/x']]);
  });

  test('continues from the baseline where the folder is empty, as on a nightly runner', () => {
    expect(reviewed(whole(), { baseline: reviewed(whole(), { baseline: reviewed(whole()) }) }).history[0].runs).toBe(3);
  });
});

describe('accepted findings in a run', () => {
  const fault = finding({ where: 'x' });
  const faulty = (more = {}) =>
    runOf([cell('a/x', 'broken', { fails: true, findings: [0] }), cell('a/y')], {
      findings: [fault],
      observed: [fault],
      ...more,
    });
  const accepting = (entry, run = faulty()) => reviewed(run, { acceptances: [{ ...entry, reason: 'Known.' }] });

  test('an accepted cell, and the findings that only it shows, do not fail the run', () => {
    const run = accepting({ cell: '*/x', outcome: 'broken' });
    expect(run).toMatchObject({ verdict: { status: 'ok' }, findings: [], accepted: [{ status: 'matched' }] });
    expect(run.cells[0]).toMatchObject({ outcome: 'broken', fails: false, accepted: 'Known.' });
  });

  test.each([
    { cell: 'a/y' },
    { cell: 'a/x', outcome: 'intermittent' },
    { cell: 'a/nowhere' },
    { rule: fault.rule, where: 'y' },
  ])('%j is stale', (entry) => {
    const run = accepting(entry);
    expect(run.accepted).toMatchObject([{ status: 'stale' }]);
    expect(run.findings).toHaveLength(1);
  });

  test('a stale entry fails an otherwise sound run, but not one that could not have met it', () => {
    expect(accepting({ cell: 'a/y' }, runOf([cell('a/y')])).verdict.status).toBe('faulty');
    expect(accepting({ cell: 'a/x' }, runOf([cell('a/y')], { only: 'a/y' })).verdict.status).toBe('ok');
    expect(accepting({ rule: 'load/failed-requests' }, runOf([cell('a/y')])).verdict.status).toBe('ok');
    expect(accepting({ cell: 'a/y' }, runOf([])).accepted).toMatchObject([{ status: 'untested' }]);
    expect(accepting({ cell: 'a/y' }, runOf([lucky('a/y', 20)])).verdict.status).toBe('ok');
  });

  test.each([
    ['x', 'untested'],
    ['y', 'stale'],
  ])('where x did not run, an entry about %s is %s', (where, status) => {
    const run = accepting({ rule: fault.rule, where }, runOf([cell('a/x', 'not-run'), cell('a/y')]));
    expect(run.accepted).toMatchObject([{ status }]);
  });

  test('an accepted regression is listed but does not fail', () => {
    const run = against([cell('a/x')], [cell('a/x', 'refused')], {
      acceptances: [{ cell: 'a/x', reason: 'Retired.' }],
    });
    expect([changed(run), run.verdict.status]).toEqual([['regression a/x'], 'ok']);
  });
});

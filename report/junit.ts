import type { Finding, ResultDocument } from '../core/results/finding.ts';
import { escapeXml } from './xml.ts';

export interface TestCase {
  suite: string;
  name: string;
  /** `error` is for what could not be told. */
  status: 'passed' | 'failure' | 'error' | 'skipped';
  message?: string;
  detail?: string;
}

function findingCase({ rule, where, level, blame, summary, expected, actual, fix, spec }: Finding): TestCase {
  const detail = `${level}, blame: ${blame}\nexpected: ${expected}\nactual: ${actual}\nfix: ${fix}\nspec: ${spec}`;
  return {
    suite: 'rules',
    name: where ? `${rule} on ${where}` : rule,
    status: level === 'advice' ? 'passed' : 'failure',
    message: summary,
    detail,
  };
}

/** A case for each rule that held, failed or went untested, and for each accepted finding. */
export function ruleCases(document: ResultDocument & { passed?: readonly string[] }): TestCase[] {
  const { findings, untested, passed = [], accepted = [] } = document;
  return [
    ...findings.map(findingCase),
    ...passed.map((name): TestCase => ({ suite: 'rules', name, status: 'passed' })),
    ...untested.map(
      ({ rule, reason }): TestCase => ({ suite: 'rules', name: rule, status: 'skipped', message: reason }),
    ),
    ...accepted.map(({ entry, status, reason }): TestCase => {
      const isStale = status === 'stale';
      const message = isStale ? 'It no longer matches: remove it from the accepted findings.' : reason;
      return { suite: 'accepted', name: entry, status: isStale ? 'failure' : 'skipped', message };
    }),
  ];
}

function caseXml({ suite, name, status, message = '', detail = '' }: TestCase): string {
  const open = `    <testcase classname="${escapeXml(suite)}" name="${escapeXml(name)}"`;
  if (status !== 'passed') {
    return `${open}><${status} message="${escapeXml(message)}">${escapeXml(detail)}</${status}></testcase>`;
  }
  const output = `${message}\n${detail}`.trim();
  return output ? `${open}><system-out>${escapeXml(output)}</system-out></testcase>` : `${open}/>`;
}

function totals(cases: readonly TestCase[]): string {
  const having = (wanted: TestCase['status']): number => cases.filter(({ status }) => status === wanted).length;
  return `tests="${cases.length}" failures="${having('failure')}" errors="${having('error')}" skipped="${having('skipped')}"`;
}

export function toJunit(name: string, cases: readonly TestCase[]): string {
  const suites = [...new Set(cases.map(({ suite }) => suite))].flatMap((suite) => {
    const own = cases.filter((one) => one.suite === suite);
    return [`  <testsuite name="${escapeXml(suite)}" ${totals(own)}>`, ...own.map(caseXml), '  </testsuite>'];
  });
  const root = `<testsuites name="${escapeXml(name)}" ${totals(cases)}>`;
  return ['<?xml version="1.0" encoding="UTF-8"?>', root, ...suites, '</testsuites>', ''].join('\n');
}

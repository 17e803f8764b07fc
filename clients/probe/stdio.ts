import { setTimeout as delay } from 'node:timers/promises';
import { commandSecrets } from '../../core/capture/command-secrets.ts';
import { Redactor } from '../../core/capture/redact.ts';
import type { Decoded } from '../../core/decoder.ts';
import { LEGACY_REVISIONS, NEWEST_LEGACY } from '../../core/protocol.ts';
import { initialize } from '../../core/requests.ts';
import { isAgreed, isModernResult } from '../../core/rules/server/seen.ts';
import { LEAST_SILENCE_MS } from '../../core/rules/stdio/opening.ts';
import type { ToolCall } from '../../core/target.ts';
import { startChild } from '../../system/child.ts';
import { openStdioWire, type StdioWire } from '../wire/stdio.ts';
import type { StdioCommand } from '../wire/stdio-process.ts';
import type { Wire } from '../wire/wire.ts';
import { MODERN, modernAsker, modernDraft } from './asker.ts';
import type { Step } from './ladder.ts';
import { callOnLegacy, examineLegacy, propose, proposeInvented, tryRevision } from './legacy.ts';
import { callOnModern, examineModern, sendFutureVersion } from './modern.ts';
import { MOST_LIST_REQUESTS } from './operations.ts';
import { conclude, type Probed, type ProbeOptions } from './probe.ts';

const MOST_SCRIPTED_REQUESTS = 200;
const MOST_ERROR_CHARACTERS = 600;
const CLIENT_PATIENCE_MS = 1500;
const AGE_CHECK_MS = 50;
/** On an idle machine, so many starts of a bare Node take a little less than that. */
const BARE_STARTS = 30;

function pause(ms: number): Promise<undefined> {
  return delay(ms, undefined, { ref: false });
}

/**
 * Opens a process as a dual-era client does: discovery, then `initialize` if that is refused or overdue. What counts as
 * overdue follows from how long the same server took to start for its handshake.
 */
async function discoverFirst(wire: Wire, handshake: Decoded): Promise<Decoded | undefined> {
  if (handshake.result === undefined) return modernAsker(wire)('server/discover');
  const patienceMs = 3 * handshake.exchange.durationMs + 1.5 * LEAST_SILENCE_MS;
  const options = { ...MODERN, timeoutMs: 3 * patienceMs };
  // An abort also rejects the next request, which is awaited.
  const discovering = wire.send(modernDraft(wire, 'server/discover'), options).catch(() => undefined);
  const prompt = await Promise.race([discovering, pause(patienceMs)]);
  if (prompt && (prompt.answered === 'modern' || prompt.exchange.exit)) return prompt;
  await wire.send(initialize(wire.nextId(), NEWEST_LEGACY), {
    ...options,
    timeoutMs: 2 * patienceMs,
    ...(!prompt && { deliberate: 'does not wait for discovery' }),
  });
  const late = await Promise.race([discovering, pause(LEAST_SILENCE_MS / 4)]);
  // The fallback may have moved this process to the legacy lane.
  return late && isModernResult(late)
    ? wire.send(modernDraft(wire, 'server/discover'), { ...options, fresh: true })
    : late;
}

/** A client's patience, stretched by however busy this machine is, for systems that give no finer measure. */
async function stretchedPatience(): Promise<void> {
  const startedAt = performance.now();
  await startChild(process.execPath, { args: ['-e', '0'] }).exited;
  const bareStartMs = performance.now() - startedAt;
  await pause(Math.max(CLIENT_PATIENCE_MS, BARE_STARTS * bareStartMs) - bareStartMs);
}

/** Whether discovery is answered before an impatient client on an idle machine would give up. */
async function isInTime(wire: StdioWire, discovering: Promise<Decoded>): Promise<boolean> {
  for (;;) {
    const ageMs = await wire.ageIfIdle();
    if (ageMs === undefined) return (await Promise.race([discovering, stretchedPatience()])) !== undefined;
    if (ageMs >= CLIENT_PATIENCE_MS) return false;
    if (await Promise.race([discovering, pause(AGE_CHECK_MS)])) return true;
  }
}

/** Falls back to `initialize` in a process that serves discovery, as a client does when the start takes too long. */
async function queueFallback(wire: StdioWire): Promise<void> {
  const conversation = 'queued fallback';
  const discovering = wire.send(modernDraft(wire, 'server/discover'), { conversation });
  const isAnswered = await isInTime(wire, discovering);
  const options = { conversation, ...(isAnswered && { deliberate: 'falls back although discovery was answered' }) };
  await Promise.all([discovering, wire.send(initialize(wire.nextId(), NEWEST_LEGACY), options)]);
}

/** Gives the newest handshake that a client could go on from. */
async function tryOlderRevisions(wire: Wire): Promise<Decoded | undefined> {
  const handshakes: Decoded[] = [];
  for (const version of LEGACY_REVISIONS.slice(0, -1)) handshakes.push(await tryRevision(wire, version));
  await proposeInvented(wire);
  return handshakes.findLast(isAgreed);
}

/** A process keeps to the lane and version that it was opened on, so each question of that kind gets its own. */
async function runScript(wire: StdioWire, call: ToolCall | undefined): Promise<Step[]> {
  const handshake = await propose(wire, NEWEST_LEGACY);
  await examineLegacy(wire, handshake);
  const discover = await discoverFirst(wire, handshake);
  const isModern = discover !== undefined && isModernResult(discover);
  if (isModern) await examineModern(wire, discover);
  if (isModern && call) await callOnModern(wire, discover, call);
  if (isModern) await sendFutureVersion(wire);
  if (isModern && handshake.result !== undefined) await queueFallback(wire);
  const older = handshake.response === undefined ? undefined : await tryOlderRevisions(wire);
  const version = (isAgreed(handshake) ? handshake : older)?.version;
  if (version !== undefined && !isAgreed(handshake)) await examineLegacy(wire, await propose(wire, version));
  if (version !== undefined && call) await callOnLegacy(wire, version, call);
  const discovery = wire.trace.findIndex(
    ({ request, conversation }) => conversation === MODERN.conversation && request.body !== '',
  );
  return [
    [`initialize for ${NEWEST_LEGACY}`, handshake.index],
    ['discover with _meta', discovery],
  ];
}

/** The values of the variables and options whose names say that they are secret. */
export function secretsOf({ args = [], env = {} }: StdioCommand): string[] {
  return commandSecrets(args, env, process.env);
}

/** Probes a server that speaks over its standard streams. No process outlives it. */
export async function probeStdio(
  command: StdioCommand & { call?: ToolCall | undefined },
  options: ProbeOptions = {},
): Promise<Probed> {
  const redactor = options.redactor ?? new Redactor({ secrets: secretsOf(command) });
  const wire = openStdioWire(command, { ...options, mostRequests: MOST_SCRIPTED_REQUESTS + MOST_LIST_REQUESTS });
  const target = redactor.text([command.command, ...(command.args ?? [])].join(' '));
  const { result, trace } = await conclude(runScript(wire, command.call), wire, redactor, {
    target,
    tool: command.call?.tool,
  });
  const errors = trace.findLast(({ exit }) => exit?.stderr.trim())?.exit?.stderr.trim();
  if (result.couldNotTell !== undefined && errors) {
    result.couldNotTell += ` Its standard error ends:\n${errors.slice(-MOST_ERROR_CHARACTERS)}`;
  }
  return { result, trace };
}

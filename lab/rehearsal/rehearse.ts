import { SDK_CLIENTS, type SdkClient } from '../../clients/sdk/clients.ts';
import { Redactor } from '../../core/capture/redact.ts';
import { TOOL } from '../../core/catalogue.ts';
import { CouldNotTell, UsageError } from '../../core/errors.ts';
import type { PlanName, PlanResult, Rehearsal } from '../../core/results/rehearsal.ts';
import type { Target } from '../../core/target.ts';
import type { Switchboard } from '../../lb/cutover.ts';
import { isListening } from '../../system/ports.ts';
import { type Lab, type LabServer, hasCatalogue as servesCatalogue } from '../lab.ts';
import { adviceOn } from './advice.ts';
import { type Audition, audition, isAtFault, toolsLost } from './audition.ts';
import { checkUnlimited, type Fleet, perform, type Staging, UnsoundStart } from './perform.ts';
import { type Plan, plansFor } from './plans.ts';
import { configurationFor } from './runbook.ts';
import { sessionLedger } from './sessions.ts';
import type { Venue } from './visitor.ts';

export interface Production {
  lab: Lab;
  old: LabServer;
  new: LabServer;
  fleet: Fleet;
  board: Switchboard;
}

export interface RehearseOptions {
  /** By default, all. */
  plan?: PlanName | undefined;
  /** In each step. */
  calls: number;
  signal: AbortSignal;
  progress(done: number, total: number): void;
}

/** Whether no order of steps could have kept the client: the new build turns it away, or lacks the lane that it is using. */
function isDropped(client: SdkClient, old: Audition, fresh: Audition): boolean {
  const refusal = fresh.refusals.find((one) => one.client === client);
  return refusal ? !refusal.hadConnected : ![...fresh.served.values()].some((lane) => lane === old.served.get(client));
}

/** Losses are the plan's only if no replica died of its own accord. */
async function checkAlive({ lab, fleet }: Production, { steps }: Plan): Promise<void> {
  const killed = steps.flatMap(({ actions }) => actions.flatMap((one) => (one.change === 'kill' ? one.instance : [])));
  for (const { name, server, url } of [...fleet.old, ...fleet.new]) {
    if (killed.includes(name) || lab.servers.get(server)?.url || (await isListening(url))) continue;
    throw new CouldNotTell(`Server ${name} died during the rehearsal, so its losses say nothing of the plan.`);
  }
}

interface Programme {
  production: Production;
  staging: Staging;
  clients: readonly SdkClient[];
  heard: Record<'old' | 'new', Audition>;
}

/** Leaves out a plan in which no client has anything to lose. */
async function performAll(plans: readonly Plan[], programme: Programme): Promise<PlanResult[]> {
  const { production, staging, heard } = programme;
  const clients = programme.clients.filter((client) => heard.old.served.has(client) || heard.new.served.has(client));
  const results: PlanResult[] = [];
  for (const plan of plans) {
    const owed = clients.filter((client) => plan.owedBy.every((build) => heard[build].served.has(client)));
    if (owed.length === 0) continue;
    try {
      const { result, losers } = await perform(plan, { clients, owed }, staging);
      if (result.lost > 0) await checkAlive(production, plan);
      const asExpected = plan.name !== 'staged' || losers.every((client) => isDropped(client, heard.old, heard.new));
      results.push({ ...result, asExpected });
    } catch (error) {
      // The new build fails even alone, which the losses on the way to it have already shown.
      const isShown = plan.owedBy.includes('new') && results.length > 0 && results.every(({ lost }) => lost > 0);
      if (!(error instanceof UnsoundStart && isShown)) throw error;
    }
  }
  return results;
}

export async function rehearse(production: Production, options: RehearseOptions): Promise<Rehearsal> {
  const { lab, fleet, board } = production;
  const { signal, calls } = options;
  const servers = [production.old, production.new];
  const redactor = new Redactor(...servers, { secrets: lab.secrets });
  const hasCatalogue = servers.every(servesCatalogue);
  const call = hasCatalogue ? { tool: TOOL.echo, arguments: { text: 'hello' } } : lab.call;
  // An HTTP+SSE session is in the URL, where these pools do not look.
  const clients = SDK_CLIENTS.filter(
    ({ name, transport }) => transport !== 'http-sse' && (lab.builtinClients?.includes(name) ?? true),
  );

  function targetOf(instanceName: string): Target | undefined {
    const instance = [...fleet.old, ...fleet.new].find(({ name }) => name === instanceName);
    return instance && { url: instance.url, headers: instance.remote?.headers ?? [], call };
  }
  const sessions = sessionLedger(targetOf);
  const venueAt = (target: Target): Venue => ({ target, hasCatalogue, signal, onExchange: sessions.note });

  async function hear(build: 'old' | 'new'): Promise<Audition> {
    const heard = await audition(clients, {
      ...venueAt(targetOf(fleet[build][0]?.name ?? '') as Target),
      onExchange() {},
    });
    checkUnlimited(heard.refusals);
    // A new build that fails every client is the worst that a rehearsal can find, and no reason to give up.
    if (heard.served.size > 0 || (build === 'new' && isAtFault(heard))) return heard;
    const why = redactor.text(
      heard.refusals[0]?.message ?? 'the lab file leaves no built-in client on Streamable HTTP.',
    );
    throw new CouldNotTell(`No client can use ${production[build].name}, so there is nothing to rehearse: ${why}`);
  }

  const heard = { old: await hear('old'), new: await hear('new') };
  const chosen = plansFor(fleet, heard.new.keepsSessions).filter(({ name }) =>
    options.plan === undefined ? name !== 'crash' || fleet.new.length > 1 : name === options.plan,
  );
  if (options.plan === 'crash' && fleet.new.length < 2) {
    throw new UsageError(
      `The crash plan needs two replicas of ${production.new.name}, and a "url" server counts as one.`,
    );
  }
  const total = chosen.flatMap(({ steps }) => steps).length;
  let done = 0;
  const venue = venueAt({ url: board.url, headers: [], call });
  const isGentle = servers.some(({ url }) => url !== undefined);
  const staging = { fleet, board, venue, redactor, isGentle, calls, onStep: () => options.progress(++done, total) };
  const plans = await performAll(chosen, { production, staging, clients, heard }).finally(sessions.close);
  if (plans.length === 0) {
    throw new CouldNotTell(`No client can use both builds, so the ${options.plan} plan has nothing to lose.`);
  }
  const measured = {
    old: production.old.name,
    new: production.new.name,
    balancer: board.balancer,
    call: call ? `tools/call ${call.tool}` : `${heard.old.listing}/list`,
    leftOut: lab.clients.map(({ name }) => name),
    clients: clients.map((client) => ({
      name: client.name,
      era: client.era,
      onOld: heard.old.served.has(client),
      onNew: heard.new.served.has(client),
      // The catalogue changes its own list, when a client asks it to.
      toolsLost: hasCatalogue ? [] : toolsLost(client, heard.old, heard.new).map((name) => redactor.text(name)),
    })),
    plans,
  };
  return { ...measured, ...adviceOn(measured), configuration: configurationFor(fleet) };
}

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
import { type Audition, audition, toolsLost } from './audition.ts';
import { type Fleet, perform } from './perform.ts';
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

/** Whether any order of steps could have kept the client: the new build serves it, on the lane that it is using. */
function canBeKept(client: SdkClient, old: Audition, fresh: Audition): boolean {
  return fresh.served.has(client) && [...fresh.served.values()].some((lane) => lane === old.served.get(client));
}

/** Losses are the plan's only if no replica died of its own accord. */
async function checkAlive({ lab, fleet }: Production, { steps }: Plan): Promise<void> {
  const killed = steps.flatMap(({ actions }) => actions.flatMap((one) => (one.change === 'kill' ? one.instance : [])));
  for (const { name, server, url } of [...fleet.old, ...fleet.new]) {
    if (killed.includes(name) || lab.servers.get(server)?.url || (await isListening(url))) continue;
    throw new CouldNotTell(`Server ${name} died during the rehearsal, so its losses say nothing of the plan.`);
  }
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
    if (heard.served.size > 0) return heard;
    const why = redactor.text(heard.refusal ?? 'the lab file leaves no built-in client on Streamable HTTP.');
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
  const cast = clients.filter((client) => heard.old.served.has(client) || heard.new.served.has(client));
  const plans: PlanResult[] = [];
  try {
    for (const plan of chosen) {
      const owed = cast.filter((client) => plan.owedBy.every((build) => heard[build].served.has(client)));
      if (owed.length === 0 && options.plan !== undefined) {
        throw new CouldNotTell(`No client can use both builds, so the ${plan.name} plan has nothing to lose.`);
      }
      const { result, losers } = await perform(plan, { clients: cast, owed }, staging);
      if (result.lost > 0) await checkAlive(production, plan);
      const asExpected = plan.name !== 'staged' || !losers.some((client) => canBeKept(client, heard.old, heard.new));
      plans.push({ ...result, asExpected });
    }
  } finally {
    await sessions.close();
  }
  const measured = {
    old: production.old.name,
    new: production.new.name,
    balancer: board.balancer,
    call: call ? `tools/call ${call.tool}` : 'tools/list',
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

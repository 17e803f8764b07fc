import type { IncomingMessage } from 'node:http';
import { type HeaderLine, LAB_HEADER } from '../core/exchange.ts';
import { headerLines, headerValues, withHeader } from '../core/headers.ts';
import { asObject, asString, parseJson } from '../core/jsonrpc.ts';
import { HEADER } from '../core/protocol.ts';
import { failureOf } from '../system/recording.ts';
import { ERROR_PAGE, faultNamed, headerFaults, REPLACED_STATUSES, withFaults } from './faults.ts';
import { answer, type Call, type Listener, relay, serveCalls } from './forward.ts';
import { type LivePool, livePool } from './pool.ts';
import { membersOf, poolNameFor, type RequestShape } from './reach.ts';
import type { Deployment, Fault, Instance } from './routing.ts';
import { openUpstream, type Upstream } from './upstream.ts';

const BUFFER_BYTES = 16 * 1024;

export interface Member extends Instance {
  upstream: Upstream;
  isServing: boolean;
  calls: Set<Call>;
}

export function openMembers(instances: readonly Instance[]): Promise<Member[]> {
  return Promise.all(
    instances.map(async (instance) => {
      const upstream = await openUpstream(new URL(instance.url));
      return { ...instance, upstream, isServing: true, calls: new Set<Call>() };
    }),
  );
}

export function sessionIn(headers: readonly HeaderLine[]): string | undefined {
  return headerValues(headers, HEADER.session)[0];
}

/** The body is parsed only if a route asks for the method. */
export function shapeOf({ path, headers, body }: Call): RequestShape {
  return {
    path,
    headers,
    get method() {
      return asString(asObject(parseJson(body.toString()))?.method);
    },
  };
}

/** Takes in a reply until it ends or fills the buffer, and gives what it took. */
function buffer(reply: IncomingMessage): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    let held = Buffer.alloc(0);
    function take(part: Buffer): void {
      held = Buffer.concat([held, part]);
      if (held.length < BUFFER_BYTES) return;
      reply.pause().off('data', take);
      resolve(held);
    }
    reply
      .on('data', take)
      .on('error', reject)
      .on('end', () => resolve(held));
  });
}

function cutWhenIdle(call: Call, seconds: number): NodeJS.Timeout {
  const { outgoing } = call;
  const cut = (): unknown =>
    outgoing.headersSent ? outgoing.destroy() : answer(call, 504, 'The instance was silent.');
  const timer = setTimeout(cut, seconds * 1000);
  outgoing.on('close', () => clearTimeout(timer));
  return timer;
}

/** Tries the next member only when one refuses the connection, since nothing can have run then. */
async function sendToPool(
  pool: LivePool<Member>,
  call: Call,
  headers: HeaderLine[],
): Promise<[Member, IncomingMessage] | undefined> {
  const refused: Member[] = [];
  for (;;) {
    const member = pool.pick(sessionIn(call.headers), (one) => one.isServing && !refused.includes(one));
    if (member === undefined) return undefined;
    member.calls.add(call);
    try {
      const reply = await member.upstream.send(call, call.path, headers);
      call.outgoing.on('close', () => member.calls.delete(call));
      return [member, reply];
    } catch (error) {
      member.calls.delete(call);
      if (failureOf(error).kind !== 'refused' || !call.isWhole || call.outgoing.destroyed) throw error;
      refused.push(member);
    }
  }
}

export async function servePools(
  members: readonly Member[],
  poolFor: (call: Call) => LivePool<Member>,
  faults: readonly Fault[] = [],
): Promise<Listener> {
  const [inbound, outbound] = [headerFaults(faults, 'request'), headerFaults(faults, 'reply')];
  const idle = faultNamed(faults, 'cut-idle-streams');
  const buffers = faultNamed(faults, 'buffer-streams') !== undefined;
  const replaced = faultNamed(faults, 'replace-errors') ? REPLACED_STATUSES : [];

  async function balance(call: Call): Promise<void> {
    const timer = idle && cutWhenIdle(call, idle.seconds);
    const pool = poolFor(call);
    const answered = await sendToPool(pool, call, withFaults(call.headers, inbound));
    if (answered === undefined) return answer(call, 503, 'No instance is available.');
    const [member, reply] = answered;
    const headers = headerLines(reply.rawHeaders);
    const issued = sessionIn(headers);
    if (issued) pool.learn(issued, member);
    const status = reply.statusCode ?? 0;
    if (replaced.includes(status)) {
      reply.resume();
      call.outgoing
        .writeHead(status, { 'Content-Type': 'text/html', [LAB_HEADER.instance]: member.name })
        .end(ERROR_PAGE);
      return;
    }
    if (timer?.refresh()) reply.on('data', () => timer.refresh());
    const held = buffers ? await buffer(reply) : undefined;
    relay(reply, withHeader(withFaults(headers, outbound), LAB_HEADER.instance, member.name), call);
    if (held?.length) call.outgoing.write(held);
  }

  const listener = await serveCalls((call) =>
    balance(call).catch(() => {
      if (!call.outgoing.headersSent) answer(call, 502, 'The instance did not answer.');
    }),
  );
  return {
    origin: listener.origin,
    async close() {
      await listener.close();
      for (const { upstream } of members) upstream.close();
    },
  };
}

export async function startEmbedded({ routing, instances }: Deployment): Promise<Listener> {
  const members = await openMembers(instances);
  const pools = new Map(
    Object.entries(routing.pools).map(([name, pool]) => [name, livePool(pool.policy, membersOf(pool, members))]),
  );
  return servePools(
    members,
    (call) => pools.get(poolNameFor(routing, shapeOf(call))) as LivePool<Member>,
    routing.faults,
  );
}

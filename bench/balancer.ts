// The embedded balancer against HAProxy, each in front of the same two SDK servers, with k6 sending modern tool calls.
import { modernRequest } from '../core/requests.ts';
import { loadLab } from '../lab/file/load.ts';
import { openLauncher } from '../lab/launch/open.ts';
import { type Balancer, startBalancer } from '../lb/balancer.ts';
import { routingOf } from '../lb/routing.ts';
import { toBase64 } from '../system/base64.ts';
import type { Benchmark, Figure } from './benchmark.ts';
import { k6Rate, median } from './measure.ts';

const SECONDS = 3;
const ROUNDS = 3;

function script(url: string | undefined, vus: number): string {
  const params = { name: 'echo', arguments: { text: 'load' } };
  const { body, headers } = modernRequest(1, 'tools/call', { toBase64, params });
  const request = [url, body, { headers: Object.fromEntries(headers) }];
  return `import http from 'k6/http';
export const options = { vus: ${vus}, duration: '${SECONDS}s', thresholds: { http_req_failed: ['rate==0'] } };
const request = ${JSON.stringify(request)};
export default function () { http.post(...request); }`;
}

const balancer: Benchmark = async ({ scratch, signal }) => {
  const launcher = openLauncher(loadLab(), { signal });
  const balancers: Balancer[] = [];
  try {
    const pair = {
      name: 'pair',
      routing: routingOf({ servers: ['dual'], faults: [] }),
      instances: await launcher.instances('dual'),
    };
    for (const kind of ['haproxy', 'embedded'] as const) balancers.push(await startBalancer(kind, [pair], { signal }));
    const figures: Figure[] = [];
    for (const vus of [10, 100]) {
      const rates: number[][] = [[], []];
      // The first round warms the servers and the embedded balancer up.
      for (let round = 0; round <= ROUNDS; round++) {
        for (const [at, { urls }] of balancers.entries())
          rates[at]?.push(await k6Rate(script(urls.get(pair.name), vus), scratch));
      }
      const [haproxy = 0, embedded = 0] = rates.map((each) => median(each.slice(1)));
      figures.push(
        { name: `Through HAProxy, ${vus} VUs`, value: haproxy, unit: 'requests/s' },
        { name: `Through the embedded balancer, ${vus} VUs`, value: embedded, unit: 'requests/s' },
        {
          name: `The embedded balancer's share of HAProxy's rate, ${vus} VUs`,
          value: (100 * embedded) / haproxy,
          unit: '%',
          atLeast: 70,
        },
      );
    }
    return figures;
  } finally {
    await Promise.all([...balancers, launcher].map((one) => one.close()));
  }
};

export default balancer;

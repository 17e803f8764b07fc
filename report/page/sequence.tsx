import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Evidence } from '../../core/results/finding.ts';
import type { Step } from '../../core/results/run.ts';
import { share } from './charts.tsx';
import { ExchangeView } from './exchange.tsx';
import { WholeDates } from './parts.tsx';

type AnyStep = Evidence & Partial<Step>;

interface Props {
  steps: readonly AnyStep[];
  client?: string;
  balancer?: string | undefined;
  /** The instance that answers where a reply names none. */
  only?: string | undefined;
  /** The step that is shown first. By default, the one that went wrong, or else the last. */
  chosen?: number;
}

const labelOf = ({ label, request }: AnyStep): string =>
  label ?? /"method":\s*"([^"]{1,80})"/.exec(request.body)?.[1] ?? request.method;

const answerOf = ({ answer, reply, failure }: AnyStep): string =>
  answer ?? failure ?? (reply?.status ? `HTTP ${reply.status}` : reply ? 'reply' : 'no reply');

/** A sequence diagram in which each step is a button, above the chosen step's headers and bodies. */
export function Conversation({ steps, client = 'client', balancer, only = 'server', chosen }: Props): JSX.Element {
  const failedAt = steps.findIndex(({ failed }) => failed);
  const [shown, show] = useState(chosen ?? (failedAt >= 0 ? failedAt : steps.length - 1));
  const answerer = ({ instance }: AnyStep): string | undefined => instance ?? (balancer ? undefined : only);
  const instances = [...new Set(steps.flatMap((step) => answerer(step) ?? []))];
  const actors = [client, ...(balancer ? [balancer] : []), ...instances];
  const centre = (at: number): string => share(at + 0.5, actors.length);
  const step = steps[shown];
  return (
    <>
      {(steps.length > 1 || steps[0]?.label !== undefined) && (
        <div class="sequence">
          <div class="actors">
            {actors.map((actor) => (
              <span>
                <WholeDates text={actor} />
              </span>
            ))}
          </div>
          {actors.map((_, at) => (
            <span class="lifeline" style={{ left: centre(at) }} />
          ))}
          {steps.map((one, at) => {
            const target = answerer(one);
            const reach = target === undefined ? 1 : actors.lastIndexOf(target);
            const width = share(reach, actors.length);
            return (
              <button
                type="button"
                class={one.failed ? 'step failed' : 'step'}
                aria-pressed={at === shown}
                style={{ '--from': centre(0), '--width': width }}
                onClick={() => show(at)}
              >
                <span class="said">{labelOf(one)}</span>
                <span class="spoken"> to {target ?? balancer}: </span>
                <span class="arrow" />
                <span class="said answer">
                  {one.failed && '✗ '}
                  {answerOf(one)}
                </span>
                {one.reply && <span class="arrow back" />}
              </button>
            );
          })}
        </div>
      )}
      {step && <ExchangeView evidence={step} />}
    </>
  );
}

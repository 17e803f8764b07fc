import { expect, onTestFinished, test, vi } from 'vitest';
import { interruption } from '../../cli/interrupt.ts';

test('one Ctrl-C that npm also passes on leaves time to clean up, and a later one does not', () => {
  const on = vi.spyOn(process, 'on').mockReturnValue(process);
  const exit = vi.spyOn(process, 'exit').mockReturnValue(undefined);
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers().restoreAllMocks());
  const signal = interruption();
  const [, press] = on.mock.calls.find(([name]) => name === 'SIGINT');
  press();
  press();
  expect([signal.aborted, exit.mock.calls]).toEqual([true, []]);
  vi.advanceTimersByTime(1000);
  press();
  expect(exit).toHaveBeenCalledWith(3);
});

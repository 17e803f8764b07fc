const STEPS_IN_A_LOG = 4;

export interface ProgressLine {
  show(stage: string, done: number, total: number): void;
  clear(): void;
}

/** One line that is redrawn on a terminal, and a few lines for each stage in a log. */
export function progressLine(stream: NodeJS.WriteStream): ProgressLine {
  const logged = new Set<string>();
  const clear = (): void => void (stream.isTTY && stream.write('\r\x1b[K'));
  return {
    clear,
    show(stage, done, total) {
      const step = `${stage} ${Math.floor((STEPS_IN_A_LOG * done) / total)}`;
      if (!stream.isTTY && logged.has(step)) return;
      logged.add(step);
      clear();
      stream.write(`${stage}: ${done} of ${total}${stream.isTTY && done < total ? '' : '\n'}`);
    },
  };
}

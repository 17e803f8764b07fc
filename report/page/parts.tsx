import type { ComponentChildren, JSX } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { type Span, safeLink, spansOf, type Text } from '../blocks.ts';

export type Parent = { children?: ComponentChildren };

export function Masthead({ children }: Parent): JSX.Element {
  return (
    <header class="masthead">
      <span class="wordmark">mcp-lab</span>
      {children}
    </header>
  );
}

function Styled({ text, tone, style, href }: Span): JSX.Element {
  const Tag = style ?? 'span';
  const styled = <Tag class={tone && `ink ${tone}`}>{text}</Tag>;
  return safeLink(href) ? <a href={href}>{styled}</a> : styled;
}

export function Inline({ text }: { text: Text }): JSX.Element {
  return <>{spansOf(text).map(Styled)}</>;
}

export function Heading({ level, children }: Parent & { level: number }): JSX.Element {
  const Tag = `h${Math.min(level, 6)}` as 'h2';
  return <Tag>{children}</Tag>;
}

export function Facts({ facts }: { facts: readonly (readonly [string, ComponentChildren])[] }): JSX.Element {
  return (
    <dl class="facts">
      {facts
        .filter(([, value]) => value)
        .map(([label, value]) => (
          <div>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

export function Code({ text }: { text: string }): JSX.Element {
  const [copied, setCopied] = useState<string>();
  const copy = (): Promise<void> => navigator.clipboard.writeText(text).then(() => setCopied(text));
  return (
    <div class="code">
      <pre>{text}</pre>
      {navigator.clipboard && (
        <button type="button" onClick={copy} aria-live="polite">
          {copied === text ? 'Copied' : 'Copy'}
        </button>
      )}
    </div>
  );
}

/** What it holds is drawn when it is first opened. */
export function Folded({ summary, children }: Parent & { summary: string }): JSX.Element {
  const [wasOpened, setOpened] = useState(false);
  return (
    <details onToggle={() => setOpened(true)}>
      <summary>{summary}</summary>
      {wasOpened && <div class="flow">{children}</div>}
    </details>
  );
}

/** Scrolls only when its table is too wide. Otherwise the table's headers can stick to the window. */
export function Scroller({ children }: Parent): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  const [overflows, setOverflows] = useState(false);
  useLayoutEffect(() => {
    const element = frame.current as HTMLElement;
    const content = element.firstElementChild as HTMLElement;
    const observer = new ResizeObserver(() => setOverflows(content.offsetWidth > element.clientWidth + 1));
    observer.observe(element);
    observer.observe(content);
    return () => observer.disconnect();
  }, []);
  return (
    <div ref={frame} class={overflows ? 'scroller scrolls' : 'scroller'} tabIndex={overflows ? 0 : undefined}>
      {children}
    </div>
  );
}

/** A modal panel at the side. The browser keeps the focus inside it, and closes it on Escape. */
export function Drawer({
  title,
  onClose,
  children,
}: Parent & { title: ComponentChildren; onClose(): void }): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const element = dialog.current as HTMLDialogElement;
    element.showModal();
    element.addEventListener('click', ({ target }) => target === element && element.close());
  }, []);
  return (
    <dialog ref={dialog} class="drawer" aria-labelledby={id} onClose={onClose}>
      <header>
        <h2 id={id}>{title}</h2>
        <button type="button" onClick={() => dialog.current?.close()}>
          Close
        </button>
      </header>
      <div class="flow">{children}</div>
    </dialog>
  );
}

const ARROWS: Record<string, [rows: number, columns: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

function moveFocus(event: KeyboardEvent): void {
  const [down, across] = ARROWS[event.key] ?? [];
  const from = (event.target as HTMLElement).closest('td');
  if (down === undefined || across === undefined || !from || event.altKey || event.metaKey) return;
  event.preventDefault();
  const { rows } = event.currentTarget as HTMLTableElement;
  const { rowIndex, cells } = from.parentElement as HTMLTableRowElement;
  for (let step = 1; step < Math.max(rows.length, cells.length); step++) {
    const link =
      rows[rowIndex + down * step]?.cells[from.cellIndex + across * step]?.querySelector<HTMLElement>('a.tile');
    if (!link) continue;
    link.focus();
    return;
  }
}

/** A table of tiles that is one stop for the Tab key. The arrow keys move within it. */
export function TileTable({ label, columns, children }: Parent & { label: string; columns: number }): JSX.Element {
  const table = useRef<HTMLTableElement>(null);
  const enterAt = (tile: HTMLElement | null | undefined): void => {
    if (!tile?.matches('a.tile')) return;
    table.current?.querySelector('a[tabindex="0"]')?.setAttribute('tabindex', '-1');
    tile.tabIndex = 0;
  };
  useLayoutEffect(() => enterAt(table.current?.querySelector<HTMLElement>('a.tile')), [children]);
  return (
    <Scroller>
      <table
        ref={table}
        class="tiles"
        aria-label={label}
        style={{ '--columns': columns }}
        onKeyDown={moveFocus}
        onFocusIn={({ target }) => enterAt(target as HTMLElement)}
      >
        {children}
      </table>
    </Scroller>
  );
}

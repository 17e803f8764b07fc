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

/** A line may break anywhere but inside a revision's date. */
export function WholeDates({ text }: { text: string }): JSX.Element {
  return (
    <>{text.split(/(\d{4}-\d\d-\d\d)/).map((part, at) => (at % 2 === 1 ? <span class="whole">{part}</span> : part))}</>
  );
}

function Styled({ text, tone, style, href }: Span): JSX.Element {
  const Tag = style ?? 'span';
  const styled = (
    <Tag class={tone && `ink ${tone}`}>
      <WholeDates text={text} />
    </Tag>
  );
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

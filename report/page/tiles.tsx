import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { type Parent, Scroller } from './parts.tsx';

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

// Whatever the reader has chosen lives in the address's fragment, so every view can be linked to, even from a file.
import { useEffect, useState } from 'preact/hooks';

export type Place = Partial<
  Record<'q' | 'outcome' | 'era' | 'server' | 'show' | 'feature' | 'cell' | 'item' | 'at', string>
>;

const currentPlace = (): Place => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

function linkTo(place: Place): string {
  const chosen = Object.entries(place).filter(([, value]) => value);
  return `#${new URLSearchParams(chosen).toString().replaceAll('%2F', '/').replaceAll('%2C', ',')}`;
}

/** Changes a part of the place. Typing replaces the entry in the browser's history, so that Back skips it. */
export function go(change: Place, how: 'pushState' | 'replaceState' = 'pushState'): void {
  history[how](null, '', linkTo({ ...currentPlace(), at: undefined, ...change }));
  dispatchEvent(new Event('hashchange'));
}

/** A link that stands alone when copied, and keeps the reader's filters when followed. */
export function linkProps(change: Place): { href: string; onClick(event: MouseEvent): void } {
  return {
    href: linkTo(change),
    onClick(event) {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      go(change);
    },
  };
}

export function usePlace(): Place {
  const [place, setPlace] = useState(currentPlace);
  useEffect(() => {
    const update = (): void => setPlace(currentPlace());
    update();
    addEventListener('hashchange', update);
    return () => removeEventListener('hashchange', update);
  }, []);
  return place;
}

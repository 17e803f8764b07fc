import { type ComponentChildren, Fragment, options, render } from 'preact';
import { printable } from '../printable.ts';
import { Blocks } from './blocks.tsx';
import type { PageData } from './data.ts';
import { Masthead } from './parts.tsx';
import { RunPage } from './run-page.tsx';

function spelledOut(children: ComponentChildren): ComponentChildren {
  if (Array.isArray(children)) return children.map(spelledOut);
  return typeof children === 'string' ? printable(children) : children;
}

// Preact keeps markup out of text. This keeps out, in one place, the characters that could hide or reorder it.
options.vnode = ({ type, props }) => {
  if (typeof type === 'string' || type === Fragment) props.children = spelledOut(props.children);
};

const data: PageData = JSON.parse(document.getElementById('data')?.textContent ?? '');

render(
  'run' in data ? (
    <RunPage {...data} />
  ) : (
    <>
      <Masthead />
      <main class="document">
        <h1>{data.view.title}</h1>
        <Blocks blocks={data.view.blocks} level={2} />
      </main>
    </>
  ),
  document.getElementById('page') as HTMLElement,
);

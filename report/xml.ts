import { printable } from './printable.ts';

/** For text and attribute values, in XML and HTML. XML cannot hold a lone surrogate or U+FFFE even when escaped. */
export function escapeXml(text: string): string {
  return printable(text)
    .replace(/[\p{Cs}\uFFFE\uFFFF]/gu, '\uFFFD')
    .replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

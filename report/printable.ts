const CONTROL_OR_BIDI = /(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu;

/** Spells out the characters with which text from the wire could move the cursor or reorder a line. */
export function printable(text: string): string {
  return text
    .replaceAll('\r\n', '\n')
    .replace(CONTROL_OR_BIDI, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

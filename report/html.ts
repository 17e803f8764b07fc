import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { packagePath } from '../system/paths.ts';
import type { PageData } from './page/data.ts';
import { escapeXml } from './xml.ts';

const ICON =
  "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'><path fill='%231a7f55' d='M1 1h6v6H1zm8 0h6v6H9zm0 8h6v6H9z'/><path fill='%23b8bec7' d='M1 9h6v6H1z'/></svg>";

const allow = (source: string): string => `'sha256-${createHash('sha256').update(source).digest('base64')}'`;

/** One file that loads nothing. Its policy lets only its own script and styles run, whatever the data holds. */
export function toHtml(data: PageData): string {
  const script = readFileSync(packagePath('dist/page.js'), 'utf8');
  const styles = readFileSync(packagePath('dist/page-styles.css'), 'utf8');
  const policy = `default-src 'none'; script-src ${allow(script)}; style-src ${allow(styles)}; font-src data:; img-src data:; base-uri 'none'; form-action 'none'`;
  const title = 'run' in data ? 'MCP compatibility report' : data.view.title;
  const fallback =
    'run' in data ? `${data.run.verdict.summary} matrix.md, beside this page, has the results too.` : title;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>${escapeXml(title)} · mcp-lab</title>
<link rel="icon" href="data:image/svg+xml,${ICON}">
<style>${styles}</style>
</head>
<body>
<noscript><p>This page needs JavaScript. ${escapeXml(fallback)}</p></noscript>
<div id="page"></div>
<script type="application/json" id="data">${JSON.stringify(data).replaceAll('<', '\\u003c')}</script>
<script>${script}</script>
</body>
</html>
`;
}

// What the lab's own servers serve, as their callers see it. servers/ may not import this, so a test holds the two together.

/** In the order tried. A client that hears of changes drops its list of tools, without which it mirrors no parameter. */
export const FEATURES = ['progress', 'elicitation', 'header-param', 'prompt', 'resource', 'list-changed'] as const;
export type Feature = (typeof FEATURES)[number];

/** Each tool answers with one text block that holds a JSON object. docs/servers.md has their arguments. */
export const TOOL = {
  echo: 'echo',
  progress: 'count',
  elicitation: 'confirm',
  listChanged: 'announce_change',
  executions: 'executions',
} as const;

export const PROMPT = 'greeting';
export const RESOURCE = 'lab://about';

/** `GET` this at an instance, with `?prefix=`, for how often `echo` ran with each token: `{ "token": 1 }`. */
export const EXECUTIONS_PATH = '/executions';

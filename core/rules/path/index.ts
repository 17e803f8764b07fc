import type { Rule } from '../../rule.ts';
import { gatewayVersion } from './gateway-version.ts';
import { redirect } from './redirect.ts';
import { replacedError } from './replaced-error.ts';
import { replyHeader } from './reply-header.ts';
import { requestHeader } from './request-header.ts';
import { bufferedStream, idleStreamCut } from './streams.ts';

export const PATH_RULES: readonly Rule[] = [
  redirect,
  replyHeader,
  requestHeader,
  replacedError,
  gatewayVersion,
  bufferedStream,
  idleStreamCut,
];

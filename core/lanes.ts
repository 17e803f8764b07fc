import type { Unlabelled } from './decoder.ts';
import { asObject, stringsIn } from './jsonrpc.ts';
import { ERROR, type Lane, laneOfVersion, META, MODERN_ERROR_CODES } from './protocol.ts';

/** A request asks for the modern lane through its envelope or its version header. Its method alone does not. */
export function laneAsked({
  exchange,
  meta,
  versionHeader,
  sent,
  sessionSent,
  sseEndpoint,
}: Unlabelled): Lane | undefined {
  if (meta?.[META.version] !== undefined) return 'modern';
  if (versionHeader !== undefined) return laneOfVersion(versionHeader);
  if (sent.length > 0 || sessionSent !== undefined || sseEndpoint !== undefined) return 'legacy';
  return exchange.request.method === 'GET' && exchange.reply?.status === 405 ? 'legacy' : undefined;
}

/** Statuses that say nothing about the era, because they come from in front of the server or before it reads. */
const SILENT_STATUSES = [401, 403, 407, 408, 413, 429];

function listsOnlyLegacy(versions: unknown): boolean {
  const listed = stringsIn(versions);
  return listed.length > 0 && listed.every((version) => laneOfVersion(version) === 'legacy');
}

function laneOfResult({ method, result = {} }: Unlabelled, asked: Lane | undefined): Lane {
  if (method === 'initialize') return 'legacy';
  if (method === 'server/discover') {
    // Some legacy servers answer any method with an empty result.
    const isDiscovery = Object.keys(result).some((key) => /^resultType$|versions$|^capabilities$/i.test(key));
    return isDiscovery && !listsOnlyLegacy(result.supportedVersions) ? 'modern' : 'legacy';
  }
  // A half-migrated server's bare result is indistinguishable here from a legacy server's; rules tell them apart.
  return asked !== 'legacy' && result.resultType !== undefined ? 'modern' : 'legacy';
}

function laneOfRefusal({ error, status, method }: Unlabelled, asked: Lane | undefined): Lane | undefined {
  if (asked !== 'modern') return error === undefined ? undefined : asked;
  if (error?.code === ERROR.methodNotFound) {
    return method === 'server/discover' || status === 200 ? 'legacy' : status === 404 ? 'modern' : undefined;
  }
  if (error?.code === ERROR.invalidParams) return status === 400 ? 'modern' : undefined;
  const isClientError = status !== undefined && status >= 400 && status < 500;
  return isClientError || (error !== undefined && method === 'server/discover') ? 'legacy' : undefined;
}

/** The lane whose behaviour the reply shows, or undefined when it could have come from either or from neither. */
export function laneAnswered(decoded: Unlabelled, asked: Lane | undefined): Lane | undefined {
  const { error, result, status, sseEndpoint } = decoded;
  if (error !== undefined && MODERN_ERROR_CODES.includes(error.code)) {
    return listsOnlyLegacy(asObject(error.data)?.supported) ? 'legacy' : 'modern';
  }
  if (sseEndpoint !== undefined) return 'legacy';
  if (result !== undefined) return laneOfResult(decoded, asked);
  if (status !== undefined && (status >= 500 || SILENT_STATUSES.includes(status))) return undefined;
  if (error === undefined && status !== undefined && status < 300) return asked === 'legacy' ? asked : undefined;
  return laneOfRefusal(decoded, asked);
}

import type { Rule } from '../../rule.ts';
import { changeNotifications } from './change-notifications.ts';
import { failingInstance } from './failing-instance.ts';
import { mixedEras, mixedFeatures, mixedVersions } from './mixed.ts';
import { requestState } from './request-state.ts';
import { mixedSessions, sessionAffinity } from './sessions.ts';

export const FLEET_RULES: readonly Rule[] = [
  sessionAffinity,
  mixedEras,
  mixedVersions,
  mixedSessions,
  failingInstance,
  mixedFeatures,
  requestState,
  changeNotifications,
];

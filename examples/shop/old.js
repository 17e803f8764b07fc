// The build that runs today: legacy only, with sessions.
import { legacyLane } from './legacy-lane.js';
import { listen } from './listen.js';

listen(legacyLane);

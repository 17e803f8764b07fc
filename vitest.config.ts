import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: ['test/support/global-setup.ts'],
    // The tests mostly wait for the processes that they start, so even two cores have room for two at a time.
    maxWorkers: '100%',
    // Limits only end a hang: no test measures time, so they are generous enough for a busy machine.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});

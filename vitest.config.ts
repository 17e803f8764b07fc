import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: ['test/support/global-setup.ts'],
    // Limits only end a hang: no test measures time, so they are generous enough for a busy machine.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});

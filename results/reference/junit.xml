<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="mcp-lab run" tests="372" failures="0" errors="0" skipped="103">
  <testsuite name="run" tests="1" failures="0" errors="0" skipped="0">
    <testcase classname="run" name="verdict"><system-out>192 cells are as expected.</system-out></testcase>
  </testsuite>
  <testsuite name="matrix.legacy-2024-11-05" tests="8" failures="0" errors="0" skipped="0">
    <testcase classname="matrix.legacy-2024-11-05" name="sdk-2024-11-05/legacy-2024-11-05"/>
    <testcase classname="matrix.legacy-2024-11-05" name="sdk-2025-03-26/legacy-2024-11-05"/>
    <testcase classname="matrix.legacy-2024-11-05" name="sdk-2025-06-18/legacy-2024-11-05"/>
    <testcase classname="matrix.legacy-2024-11-05" name="sdk-2025-11-25/legacy-2024-11-05"/>
    <testcase classname="matrix.legacy-2024-11-05" name="sdk-http-sse/legacy-2024-11-05"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.legacy-2024-11-05" name="sdk2-default/legacy-2024-11-05"/>
    <testcase classname="matrix.legacy-2024-11-05" name="sdk2-auto/legacy-2024-11-05"/>
    <testcase classname="matrix.legacy-2024-11-05" name="sdk2-pinned/legacy-2024-11-05"><system-out>refused, as expected</system-out></testcase>
  </testsuite>
  <testsuite name="matrix.legacy-2025-03-26" tests="8" failures="0" errors="0" skipped="0">
    <testcase classname="matrix.legacy-2025-03-26" name="sdk-2024-11-05/legacy-2025-03-26"/>
    <testcase classname="matrix.legacy-2025-03-26" name="sdk-2025-03-26/legacy-2025-03-26"/>
    <testcase classname="matrix.legacy-2025-03-26" name="sdk-2025-06-18/legacy-2025-03-26"/>
    <testcase classname="matrix.legacy-2025-03-26" name="sdk-2025-11-25/legacy-2025-03-26"/>
    <testcase classname="matrix.legacy-2025-03-26" name="sdk-http-sse/legacy-2025-03-26"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.legacy-2025-03-26" name="sdk2-default/legacy-2025-03-26"/>
    <testcase classname="matrix.legacy-2025-03-26" name="sdk2-auto/legacy-2025-03-26"/>
    <testcase classname="matrix.legacy-2025-03-26" name="sdk2-pinned/legacy-2025-03-26"><system-out>refused, as expected</system-out></testcase>
  </testsuite>
  <testsuite name="matrix.legacy-2025-06-18" tests="8" failures="0" errors="0" skipped="0">
    <testcase classname="matrix.legacy-2025-06-18" name="sdk-2024-11-05/legacy-2025-06-18"/>
    <testcase classname="matrix.legacy-2025-06-18" name="sdk-2025-03-26/legacy-2025-06-18"/>
    <testcase classname="matrix.legacy-2025-06-18" name="sdk-2025-06-18/legacy-2025-06-18"/>
    <testcase classname="matrix.legacy-2025-06-18" name="sdk-2025-11-25/legacy-2025-06-18"/>
    <testcase classname="matrix.legacy-2025-06-18" name="sdk-http-sse/legacy-2025-06-18"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.legacy-2025-06-18" name="sdk2-default/legacy-2025-06-18"/>
    <testcase classname="matrix.legacy-2025-06-18" name="sdk2-auto/legacy-2025-06-18"/>
    <testcase classname="matrix.legacy-2025-06-18" name="sdk2-pinned/legacy-2025-06-18"><system-out>refused, as expected</system-out></testcase>
  </testsuite>
  <testsuite name="matrix.legacy-2025-11-25" tests="8" failures="0" errors="0" skipped="0">
    <testcase classname="matrix.legacy-2025-11-25" name="sdk-2024-11-05/legacy-2025-11-25"/>
    <testcase classname="matrix.legacy-2025-11-25" name="sdk-2025-03-26/legacy-2025-11-25"/>
    <testcase classname="matrix.legacy-2025-11-25" name="sdk-2025-06-18/legacy-2025-11-25"/>
    <testcase classname="matrix.legacy-2025-11-25" name="sdk-2025-11-25/legacy-2025-11-25"/>
    <testcase classname="matrix.legacy-2025-11-25" name="sdk-http-sse/legacy-2025-11-25"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.legacy-2025-11-25" name="sdk2-default/legacy-2025-11-25"/>
    <testcase classname="matrix.legacy-2025-11-25" name="sdk2-auto/legacy-2025-11-25"/>
    <testcase classname="matrix.legacy-2025-11-25" name="sdk2-pinned/legacy-2025-11-25"><system-out>refused, as expected</system-out></testcase>
  </testsuite>
  <testsuite name="matrix.legacy-stateless" tests="8" failures="0" errors="0" skipped="0">
    <testcase classname="matrix.legacy-stateless" name="sdk-2024-11-05/legacy-stateless"/>
    <testcase classname="matrix.legacy-stateless" name="sdk-2025-03-26/legacy-stateless"/>
    <testcase classname="matrix.legacy-stateless" name="sdk-2025-06-18/legacy-stateless"/>
    <testcase classname="matrix.legacy-stateless" name="sdk-2025-11-25/legacy-stateless"/>
    <testcase classname="matrix.legacy-stateless" name="sdk-http-sse/legacy-stateless"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.legacy-stateless" name="sdk2-default/legacy-stateless"/>
    <testcase classname="matrix.legacy-stateless" name="sdk2-auto/legacy-stateless"/>
    <testcase classname="matrix.legacy-stateless" name="sdk2-pinned/legacy-stateless"><system-out>refused, as expected</system-out></testcase>
  </testsuite>
  <testsuite name="matrix.http-sse" tests="8" failures="0" errors="0" skipped="0">
    <testcase classname="matrix.http-sse" name="sdk-2024-11-05/http-sse"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.http-sse" name="sdk-2025-03-26/http-sse"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.http-sse" name="sdk-2025-06-18/http-sse"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.http-sse" name="sdk-2025-11-25/http-sse"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.http-sse" name="sdk-http-sse/http-sse"/>
    <testcase classname="matrix.http-sse" name="sdk2-default/http-sse"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.http-sse" name="sdk2-auto/http-sse"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.http-sse" name="sdk2-pinned/http-sse"><system-out>refused, as expected</system-out></testcase>
  </testsuite>
  <testsuite name="matrix.dual" tests="8" failures="0" errors="0" skipped="0">
    <testcase classname="matrix.dual" name="sdk-2024-11-05/dual"/>
    <testcase classname="matrix.dual" name="sdk-2025-03-26/dual"/>
    <testcase classname="matrix.dual" name="sdk-2025-06-18/dual"/>
    <testcase classname="matrix.dual" name="sdk-2025-11-25/dual"/>
    <testcase classname="matrix.dual" name="sdk-http-sse/dual"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.dual" name="sdk2-default/dual"/>
    <testcase classname="matrix.dual" name="sdk2-auto/dual"/>
    <testcase classname="matrix.dual" name="sdk2-pinned/dual"/>
  </testsuite>
  <testsuite name="matrix.dual-sessions" tests="8" failures="0" errors="0" skipped="0">
    <testcase classname="matrix.dual-sessions" name="sdk-2024-11-05/dual-sessions"/>
    <testcase classname="matrix.dual-sessions" name="sdk-2025-03-26/dual-sessions"/>
    <testcase classname="matrix.dual-sessions" name="sdk-2025-06-18/dual-sessions"/>
    <testcase classname="matrix.dual-sessions" name="sdk-2025-11-25/dual-sessions"/>
    <testcase classname="matrix.dual-sessions" name="sdk-http-sse/dual-sessions"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.dual-sessions" name="sdk2-default/dual-sessions"/>
    <testcase classname="matrix.dual-sessions" name="sdk2-auto/dual-sessions"/>
    <testcase classname="matrix.dual-sessions" name="sdk2-pinned/dual-sessions"/>
  </testsuite>
  <testsuite name="matrix.modern" tests="8" failures="0" errors="0" skipped="0">
    <testcase classname="matrix.modern" name="sdk-2024-11-05/modern"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.modern" name="sdk-2025-03-26/modern"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.modern" name="sdk-2025-06-18/modern"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.modern" name="sdk-2025-11-25/modern"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.modern" name="sdk-http-sse/modern"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.modern" name="sdk2-default/modern"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.modern" name="sdk2-auto/modern"/>
    <testcase classname="matrix.modern" name="sdk2-pinned/modern"/>
  </testsuite>
  <testsuite name="matrix.half-migrated" tests="8" failures="0" errors="0" skipped="0">
    <testcase classname="matrix.half-migrated" name="sdk-2024-11-05/half-migrated"/>
    <testcase classname="matrix.half-migrated" name="sdk-2025-03-26/half-migrated"/>
    <testcase classname="matrix.half-migrated" name="sdk-2025-06-18/half-migrated"/>
    <testcase classname="matrix.half-migrated" name="sdk-2025-11-25/half-migrated"/>
    <testcase classname="matrix.half-migrated" name="sdk-http-sse/half-migrated"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.half-migrated" name="sdk2-default/half-migrated"/>
    <testcase classname="matrix.half-migrated" name="sdk2-auto/half-migrated"><system-out>broken, as expected</system-out></testcase>
    <testcase classname="matrix.half-migrated" name="sdk2-pinned/half-migrated"><system-out>broken, as expected</system-out></testcase>
  </testsuite>
  <testsuite name="matrix.mixed-round-robin" tests="8" failures="0" errors="0" skipped="0">
    <testcase classname="matrix.mixed-round-robin" name="sdk-2024-11-05/mixed-round-robin"><system-out>intermittent (4 of 20), as expected</system-out></testcase>
    <testcase classname="matrix.mixed-round-robin" name="sdk-2025-03-26/mixed-round-robin"><system-out>intermittent (6 of 20), as expected</system-out></testcase>
    <testcase classname="matrix.mixed-round-robin" name="sdk-2025-06-18/mixed-round-robin"><system-out>intermittent (4 of 20), as expected</system-out></testcase>
    <testcase classname="matrix.mixed-round-robin" name="sdk-2025-11-25/mixed-round-robin"><system-out>intermittent (3 of 20), as expected</system-out></testcase>
    <testcase classname="matrix.mixed-round-robin" name="sdk-http-sse/mixed-round-robin"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.mixed-round-robin" name="sdk2-default/mixed-round-robin"><system-out>intermittent (4 of 20), as expected</system-out></testcase>
    <testcase classname="matrix.mixed-round-robin" name="sdk2-auto/mixed-round-robin"><system-out>intermittent (3 of 20), as expected</system-out></testcase>
    <testcase classname="matrix.mixed-round-robin" name="sdk2-pinned/mixed-round-robin"><system-out>intermittent (5 of 20), as expected</system-out></testcase>
  </testsuite>
  <testsuite name="matrix.mixed-hash" tests="8" failures="0" errors="0" skipped="0">
    <testcase classname="matrix.mixed-hash" name="sdk-2024-11-05/mixed-hash"><system-out>intermittent (6 of 20), as expected</system-out></testcase>
    <testcase classname="matrix.mixed-hash" name="sdk-2025-03-26/mixed-hash"><system-out>intermittent (7 of 20), as expected</system-out></testcase>
    <testcase classname="matrix.mixed-hash" name="sdk-2025-06-18/mixed-hash"><system-out>intermittent (8 of 20), as expected</system-out></testcase>
    <testcase classname="matrix.mixed-hash" name="sdk-2025-11-25/mixed-hash"><system-out>intermittent (6 of 20), as expected</system-out></testcase>
    <testcase classname="matrix.mixed-hash" name="sdk-http-sse/mixed-hash"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.mixed-hash" name="sdk2-default/mixed-hash"><system-out>intermittent (3 of 20), as expected</system-out></testcase>
    <testcase classname="matrix.mixed-hash" name="sdk2-auto/mixed-hash"><system-out>intermittent (11 of 20), as expected</system-out></testcase>
    <testcase classname="matrix.mixed-hash" name="sdk2-pinned/mixed-hash"><system-out>intermittent (4 of 20), as expected</system-out></testcase>
  </testsuite>
  <testsuite name="matrix.mixed-sticky" tests="8" failures="0" errors="0" skipped="0">
    <testcase classname="matrix.mixed-sticky" name="sdk-2024-11-05/mixed-sticky"><system-out>intermittent (11 of 20), as expected</system-out></testcase>
    <testcase classname="matrix.mixed-sticky" name="sdk-2025-03-26/mixed-sticky"><system-out>intermittent (9 of 20), as expected</system-out></testcase>
    <testcase classname="matrix.mixed-sticky" name="sdk-2025-06-18/mixed-sticky"><system-out>intermittent (10 of 20), as expected</system-out></testcase>
    <testcase classname="matrix.mixed-sticky" name="sdk-2025-11-25/mixed-sticky"><system-out>intermittent (8 of 20), as expected</system-out></testcase>
    <testcase classname="matrix.mixed-sticky" name="sdk-http-sse/mixed-sticky"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.mixed-sticky" name="sdk2-default/mixed-sticky"><system-out>intermittent (13 of 20), as expected</system-out></testcase>
    <testcase classname="matrix.mixed-sticky" name="sdk2-auto/mixed-sticky"><system-out>intermittent (7 of 20), as expected</system-out></testcase>
    <testcase classname="matrix.mixed-sticky" name="sdk2-pinned/mixed-sticky"><system-out>intermittent (5 of 20), as expected</system-out></testcase>
  </testsuite>
  <testsuite name="matrix.mixed-era-aware" tests="8" failures="0" errors="0" skipped="0">
    <testcase classname="matrix.mixed-era-aware" name="sdk-2024-11-05/mixed-era-aware"/>
    <testcase classname="matrix.mixed-era-aware" name="sdk-2025-03-26/mixed-era-aware"/>
    <testcase classname="matrix.mixed-era-aware" name="sdk-2025-06-18/mixed-era-aware"/>
    <testcase classname="matrix.mixed-era-aware" name="sdk-2025-11-25/mixed-era-aware"/>
    <testcase classname="matrix.mixed-era-aware" name="sdk-http-sse/mixed-era-aware"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.mixed-era-aware" name="sdk2-default/mixed-era-aware"/>
    <testcase classname="matrix.mixed-era-aware" name="sdk2-auto/mixed-era-aware"/>
    <testcase classname="matrix.mixed-era-aware" name="sdk2-pinned/mixed-era-aware"/>
  </testsuite>
  <testsuite name="matrix.legacy-pair-round-robin" tests="8" failures="0" errors="0" skipped="0">
    <testcase classname="matrix.legacy-pair-round-robin" name="sdk-2024-11-05/legacy-pair-round-robin"><system-out>intermittent (1 of 20), as expected</system-out></testcase>
    <testcase classname="matrix.legacy-pair-round-robin" name="sdk-2025-03-26/legacy-pair-round-robin"><system-out>intermittent (2 of 20), as expected</system-out></testcase>
    <testcase classname="matrix.legacy-pair-round-robin" name="sdk-2025-06-18/legacy-pair-round-robin"><system-out>intermittent (2 of 20), as expected</system-out></testcase>
    <testcase classname="matrix.legacy-pair-round-robin" name="sdk-2025-11-25/legacy-pair-round-robin"><system-out>intermittent (4 of 20), as expected</system-out></testcase>
    <testcase classname="matrix.legacy-pair-round-robin" name="sdk-http-sse/legacy-pair-round-robin"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.legacy-pair-round-robin" name="sdk2-default/legacy-pair-round-robin"><system-out>intermittent (1 of 20), as expected</system-out></testcase>
    <testcase classname="matrix.legacy-pair-round-robin" name="sdk2-auto/legacy-pair-round-robin"><system-out>intermittent (2 of 20), as expected</system-out></testcase>
    <testcase classname="matrix.legacy-pair-round-robin" name="sdk2-pinned/legacy-pair-round-robin"><system-out>refused, as expected</system-out></testcase>
  </testsuite>
  <testsuite name="matrix.legacy-pair-sticky" tests="8" failures="0" errors="0" skipped="0">
    <testcase classname="matrix.legacy-pair-sticky" name="sdk-2024-11-05/legacy-pair-sticky"/>
    <testcase classname="matrix.legacy-pair-sticky" name="sdk-2025-03-26/legacy-pair-sticky"/>
    <testcase classname="matrix.legacy-pair-sticky" name="sdk-2025-06-18/legacy-pair-sticky"/>
    <testcase classname="matrix.legacy-pair-sticky" name="sdk-2025-11-25/legacy-pair-sticky"/>
    <testcase classname="matrix.legacy-pair-sticky" name="sdk-http-sse/legacy-pair-sticky"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.legacy-pair-sticky" name="sdk2-default/legacy-pair-sticky"/>
    <testcase classname="matrix.legacy-pair-sticky" name="sdk2-auto/legacy-pair-sticky"/>
    <testcase classname="matrix.legacy-pair-sticky" name="sdk2-pinned/legacy-pair-sticky"><system-out>refused, as expected</system-out></testcase>
  </testsuite>
  <testsuite name="matrix.dual-pair" tests="8" failures="0" errors="0" skipped="0">
    <testcase classname="matrix.dual-pair" name="sdk-2024-11-05/dual-pair"/>
    <testcase classname="matrix.dual-pair" name="sdk-2025-03-26/dual-pair"/>
    <testcase classname="matrix.dual-pair" name="sdk-2025-06-18/dual-pair"/>
    <testcase classname="matrix.dual-pair" name="sdk-2025-11-25/dual-pair"/>
    <testcase classname="matrix.dual-pair" name="sdk-http-sse/dual-pair"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.dual-pair" name="sdk2-default/dual-pair"/>
    <testcase classname="matrix.dual-pair" name="sdk2-auto/dual-pair"/>
    <testcase classname="matrix.dual-pair" name="sdk2-pinned/dual-pair"/>
  </testsuite>
  <testsuite name="matrix.dual-with-modern" tests="8" failures="0" errors="0" skipped="0">
    <testcase classname="matrix.dual-with-modern" name="sdk-2024-11-05/dual-with-modern"><system-out>intermittent (3 of 20), as expected</system-out></testcase>
    <testcase classname="matrix.dual-with-modern" name="sdk-2025-03-26/dual-with-modern"><system-out>intermittent (5 of 20), as expected</system-out></testcase>
    <testcase classname="matrix.dual-with-modern" name="sdk-2025-06-18/dual-with-modern"><system-out>intermittent (7 of 20), as expected</system-out></testcase>
    <testcase classname="matrix.dual-with-modern" name="sdk-2025-11-25/dual-with-modern"><system-out>intermittent (5 of 20), as expected</system-out></testcase>
    <testcase classname="matrix.dual-with-modern" name="sdk-http-sse/dual-with-modern"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.dual-with-modern" name="sdk2-default/dual-with-modern"><system-out>intermittent (7 of 20), as expected</system-out></testcase>
    <testcase classname="matrix.dual-with-modern" name="sdk2-auto/dual-with-modern"/>
    <testcase classname="matrix.dual-with-modern" name="sdk2-pinned/dual-with-modern"/>
  </testsuite>
  <testsuite name="matrix.dual-with-stateless" tests="8" failures="0" errors="0" skipped="0">
    <testcase classname="matrix.dual-with-stateless" name="sdk-2024-11-05/dual-with-stateless"/>
    <testcase classname="matrix.dual-with-stateless" name="sdk-2025-03-26/dual-with-stateless"/>
    <testcase classname="matrix.dual-with-stateless" name="sdk-2025-06-18/dual-with-stateless"/>
    <testcase classname="matrix.dual-with-stateless" name="sdk-2025-11-25/dual-with-stateless"/>
    <testcase classname="matrix.dual-with-stateless" name="sdk-http-sse/dual-with-stateless"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.dual-with-stateless" name="sdk2-default/dual-with-stateless"/>
    <testcase classname="matrix.dual-with-stateless" name="sdk2-auto/dual-with-stateless"><system-out>intermittent (13 of 20), as expected</system-out></testcase>
    <testcase classname="matrix.dual-with-stateless" name="sdk2-pinned/dual-with-stateless"><system-out>intermittent (3 of 20), as expected</system-out></testcase>
  </testsuite>
  <testsuite name="matrix.drops-version-header" tests="8" failures="0" errors="0" skipped="0">
    <testcase classname="matrix.drops-version-header" name="sdk-2024-11-05/drops-version-header"/>
    <testcase classname="matrix.drops-version-header" name="sdk-2025-03-26/drops-version-header"/>
    <testcase classname="matrix.drops-version-header" name="sdk-2025-06-18/drops-version-header"/>
    <testcase classname="matrix.drops-version-header" name="sdk-2025-11-25/drops-version-header"/>
    <testcase classname="matrix.drops-version-header" name="sdk-http-sse/drops-version-header"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.drops-version-header" name="sdk2-default/drops-version-header"/>
    <testcase classname="matrix.drops-version-header" name="sdk2-auto/drops-version-header"><system-out>degraded, as expected</system-out></testcase>
    <testcase classname="matrix.drops-version-header" name="sdk2-pinned/drops-version-header"><system-out>broken, as expected</system-out></testcase>
  </testsuite>
  <testsuite name="matrix.drops-method-header" tests="8" failures="0" errors="0" skipped="0">
    <testcase classname="matrix.drops-method-header" name="sdk-2024-11-05/drops-method-header"/>
    <testcase classname="matrix.drops-method-header" name="sdk-2025-03-26/drops-method-header"/>
    <testcase classname="matrix.drops-method-header" name="sdk-2025-06-18/drops-method-header"/>
    <testcase classname="matrix.drops-method-header" name="sdk-2025-11-25/drops-method-header"/>
    <testcase classname="matrix.drops-method-header" name="sdk-http-sse/drops-method-header"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.drops-method-header" name="sdk2-default/drops-method-header"/>
    <testcase classname="matrix.drops-method-header" name="sdk2-auto/drops-method-header"><system-out>degraded, as expected</system-out></testcase>
    <testcase classname="matrix.drops-method-header" name="sdk2-pinned/drops-method-header"><system-out>broken, as expected</system-out></testcase>
  </testsuite>
  <testsuite name="matrix.drops-name-header" tests="8" failures="0" errors="0" skipped="0">
    <testcase classname="matrix.drops-name-header" name="sdk-2024-11-05/drops-name-header"/>
    <testcase classname="matrix.drops-name-header" name="sdk-2025-03-26/drops-name-header"/>
    <testcase classname="matrix.drops-name-header" name="sdk-2025-06-18/drops-name-header"/>
    <testcase classname="matrix.drops-name-header" name="sdk-2025-11-25/drops-name-header"/>
    <testcase classname="matrix.drops-name-header" name="sdk-http-sse/drops-name-header"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.drops-name-header" name="sdk2-default/drops-name-header"/>
    <testcase classname="matrix.drops-name-header" name="sdk2-auto/drops-name-header"><system-out>broken, as expected</system-out></testcase>
    <testcase classname="matrix.drops-name-header" name="sdk2-pinned/drops-name-header"><system-out>broken, as expected</system-out></testcase>
  </testsuite>
  <testsuite name="matrix.drops-param-header" tests="8" failures="0" errors="0" skipped="0">
    <testcase classname="matrix.drops-param-header" name="sdk-2024-11-05/drops-param-header"/>
    <testcase classname="matrix.drops-param-header" name="sdk-2025-03-26/drops-param-header"/>
    <testcase classname="matrix.drops-param-header" name="sdk-2025-06-18/drops-param-header"/>
    <testcase classname="matrix.drops-param-header" name="sdk-2025-11-25/drops-param-header"/>
    <testcase classname="matrix.drops-param-header" name="sdk-http-sse/drops-param-header"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.drops-param-header" name="sdk2-default/drops-param-header"/>
    <testcase classname="matrix.drops-param-header" name="sdk2-auto/drops-param-header"><system-out>degraded, as expected</system-out></testcase>
    <testcase classname="matrix.drops-param-header" name="sdk2-pinned/drops-param-header"><system-out>degraded, as expected</system-out></testcase>
  </testsuite>
  <testsuite name="matrix.drops-session-header" tests="8" failures="0" errors="0" skipped="0">
    <testcase classname="matrix.drops-session-header" name="sdk-2024-11-05/drops-session-header"><system-out>broken, as expected</system-out></testcase>
    <testcase classname="matrix.drops-session-header" name="sdk-2025-03-26/drops-session-header"><system-out>broken, as expected</system-out></testcase>
    <testcase classname="matrix.drops-session-header" name="sdk-2025-06-18/drops-session-header"><system-out>broken, as expected</system-out></testcase>
    <testcase classname="matrix.drops-session-header" name="sdk-2025-11-25/drops-session-header"><system-out>broken, as expected</system-out></testcase>
    <testcase classname="matrix.drops-session-header" name="sdk-http-sse/drops-session-header"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.drops-session-header" name="sdk2-default/drops-session-header"><system-out>broken, as expected</system-out></testcase>
    <testcase classname="matrix.drops-session-header" name="sdk2-auto/drops-session-header"/>
    <testcase classname="matrix.drops-session-header" name="sdk2-pinned/drops-session-header"/>
  </testsuite>
  <testsuite name="gauntlet" tests="141" failures="0" errors="0" skipped="91">
    <testcase classname="gauntlet" name="sdk-2024-11-05/legacy-200-error"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-2024-11-05/legacy-400-own-id"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-2024-11-05/legacy-400-text"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-2024-11-05/legacy-200-list"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-2024-11-05/legacy-404-text"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-2024-11-05/legacy-400-null-id"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-2024-11-05/legacy-500"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-2024-11-05/legacy-422"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-2024-11-05/counter-offer"><skipped message="No revision is older than its 2024-11-05."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-2024-11-05/unsupported-offer"><system-out>Sends nothing more.</system-out></testcase>
    <testcase classname="gauntlet" name="sdk-2024-11-05/header-mismatch"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-2024-11-05/future-version"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-2024-11-05/session-ends"><skipped message="After a 404 for its session, the client sent resources/read with the same session id."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-2024-11-05/era-changes"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-2025-03-26/legacy-200-error"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-2025-03-26/legacy-400-own-id"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-2025-03-26/legacy-400-text"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-2025-03-26/legacy-200-list"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-2025-03-26/legacy-404-text"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-2025-03-26/legacy-400-null-id"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-2025-03-26/legacy-500"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-2025-03-26/legacy-422"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-2025-03-26/counter-offer"><system-out>Goes on, with the selected version in its header.</system-out></testcase>
    <testcase classname="gauntlet" name="sdk-2025-03-26/unsupported-offer"><system-out>Sends nothing more.</system-out></testcase>
    <testcase classname="gauntlet" name="sdk-2025-03-26/header-mismatch"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-2025-03-26/future-version"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-2025-03-26/session-ends"><skipped message="After a 404 for its session, the client sent resources/read with the same session id."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-2025-03-26/era-changes"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-2025-06-18/legacy-200-error"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-2025-06-18/legacy-400-own-id"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-2025-06-18/legacy-400-text"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-2025-06-18/legacy-200-list"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-2025-06-18/legacy-404-text"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-2025-06-18/legacy-400-null-id"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-2025-06-18/legacy-500"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-2025-06-18/legacy-422"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-2025-06-18/counter-offer"><system-out>Goes on, with the selected version in its header.</system-out></testcase>
    <testcase classname="gauntlet" name="sdk-2025-06-18/unsupported-offer"><system-out>Sends nothing more.</system-out></testcase>
    <testcase classname="gauntlet" name="sdk-2025-06-18/header-mismatch"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-2025-06-18/future-version"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-2025-06-18/session-ends"><skipped message="After a 404 for its session, the client sent resources/read with the same session id."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-2025-06-18/era-changes"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-2025-11-25/legacy-200-error"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-2025-11-25/legacy-400-own-id"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-2025-11-25/legacy-400-text"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-2025-11-25/legacy-200-list"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-2025-11-25/legacy-404-text"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-2025-11-25/legacy-400-null-id"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-2025-11-25/legacy-500"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-2025-11-25/legacy-422"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-2025-11-25/counter-offer"><system-out>Goes on, with the selected version in its header.</system-out></testcase>
    <testcase classname="gauntlet" name="sdk-2025-11-25/unsupported-offer"><system-out>Sends nothing more.</system-out></testcase>
    <testcase classname="gauntlet" name="sdk-2025-11-25/header-mismatch"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-2025-11-25/future-version"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-2025-11-25/session-ends"><skipped message="After a 404 for its session, the client sent resources/read with the same session id."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-2025-11-25/era-changes"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-http-sse/legacy-200-error"><skipped message="It speaks only HTTP+SSE."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-http-sse/legacy-400-own-id"><skipped message="It speaks only HTTP+SSE."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-http-sse/legacy-400-text"><skipped message="It speaks only HTTP+SSE."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-http-sse/legacy-200-list"><skipped message="It speaks only HTTP+SSE."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-http-sse/legacy-404-text"><skipped message="It speaks only HTTP+SSE."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-http-sse/legacy-400-null-id"><skipped message="It speaks only HTTP+SSE."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-http-sse/legacy-500"><skipped message="It speaks only HTTP+SSE."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-http-sse/legacy-422"><skipped message="It speaks only HTTP+SSE."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-http-sse/counter-offer"><skipped message="It speaks only HTTP+SSE."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-http-sse/unsupported-offer"><skipped message="It speaks only HTTP+SSE."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-http-sse/header-mismatch"><skipped message="It speaks only HTTP+SSE."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-http-sse/future-version"><skipped message="It speaks only HTTP+SSE."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-http-sse/session-ends"><skipped message="It speaks only HTTP+SSE."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk-http-sse/era-changes"><skipped message="It speaks only HTTP+SSE."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk2-default/legacy-200-error"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk2-default/legacy-400-own-id"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk2-default/legacy-400-text"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk2-default/legacy-200-list"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk2-default/legacy-404-text"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk2-default/legacy-400-null-id"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk2-default/legacy-500"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk2-default/legacy-422"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk2-default/counter-offer"><system-out>Goes on, with the selected version in its header.</system-out></testcase>
    <testcase classname="gauntlet" name="sdk2-default/unsupported-offer"><system-out>Sends nothing more.</system-out></testcase>
    <testcase classname="gauntlet" name="sdk2-default/header-mismatch"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk2-default/future-version"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk2-default/session-ends"><skipped message="After a 404 for its session, the client sent resources/read with the same session id."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk2-default/era-changes"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk2-auto/legacy-200-error"><system-out>Falls back to initialize.</system-out></testcase>
    <testcase classname="gauntlet" name="sdk2-auto/legacy-400-own-id"><system-out>Falls back to initialize.</system-out></testcase>
    <testcase classname="gauntlet" name="sdk2-auto/legacy-400-text"><system-out>Falls back to initialize.</system-out></testcase>
    <testcase classname="gauntlet" name="sdk2-auto/legacy-200-list"><system-out>Falls back to initialize.</system-out></testcase>
    <testcase classname="gauntlet" name="sdk2-auto/legacy-404-text"><system-out>Falls back to initialize.</system-out></testcase>
    <testcase classname="gauntlet" name="sdk2-auto/legacy-400-null-id"><system-out>Falls back to initialize.</system-out></testcase>
    <testcase classname="gauntlet" name="sdk2-auto/legacy-500"><skipped message="No initialize followed 500, so it cannot reach stateless Java SDK servers up to 2.0.0."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk2-auto/legacy-422"><system-out>Falls back to initialize.</system-out></testcase>
    <testcase classname="gauntlet" name="sdk2-auto/counter-offer"><system-out>Goes on, with the selected version in its header.</system-out></testcase>
    <testcase classname="gauntlet" name="sdk2-auto/unsupported-offer"><system-out>Sends nothing more.</system-out></testcase>
    <testcase classname="gauntlet" name="sdk2-auto/header-mismatch"><skipped message="initialize followed -32020 to server/discover."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk2-auto/future-version"><system-out>Does not fall back.</system-out></testcase>
    <testcase classname="gauntlet" name="sdk2-auto/session-ends"><skipped message="After a 404 for its session, the client sent resources/read with the same session id."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk2-auto/era-changes"><skipped message="After a legacy refusal it sent another modern resources/read."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk2-pinned/legacy-200-error"><skipped message="It speaks only the modern era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk2-pinned/legacy-400-own-id"><skipped message="It speaks only the modern era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk2-pinned/legacy-400-text"><skipped message="It speaks only the modern era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk2-pinned/legacy-200-list"><skipped message="It speaks only the modern era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk2-pinned/legacy-404-text"><skipped message="It speaks only the modern era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk2-pinned/legacy-400-null-id"><skipped message="It speaks only the modern era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk2-pinned/legacy-500"><skipped message="It speaks only the modern era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk2-pinned/legacy-422"><skipped message="It speaks only the modern era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk2-pinned/counter-offer"><skipped message="It speaks only the modern era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk2-pinned/unsupported-offer"><skipped message="It speaks only the modern era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk2-pinned/header-mismatch"><system-out>Does not fall back.</system-out></testcase>
    <testcase classname="gauntlet" name="sdk2-pinned/future-version"><system-out>Does not fall back.</system-out></testcase>
    <testcase classname="gauntlet" name="sdk2-pinned/session-ends"><skipped message="It speaks only the modern era."></skipped></testcase>
    <testcase classname="gauntlet" name="sdk2-pinned/era-changes"><skipped message="It speaks only the modern era."></skipped></testcase>
    <testcase classname="gauntlet" name="scripted-correct/legacy-200-error"><system-out>Falls back to initialize.</system-out></testcase>
    <testcase classname="gauntlet" name="scripted-faulty/legacy-200-error"><system-out>No initialize followed 200, -32601, so it cannot reach stateless TypeScript SDK 1.x servers.</system-out></testcase>
    <testcase classname="gauntlet" name="scripted-correct/legacy-400-own-id"><system-out>Falls back to initialize.</system-out></testcase>
    <testcase classname="gauntlet" name="scripted-faulty/legacy-400-own-id"><system-out>No initialize followed 400, -32600, so it cannot reach Python SDK 1.x servers.</system-out></testcase>
    <testcase classname="gauntlet" name="scripted-correct/legacy-400-text"><system-out>Falls back to initialize.</system-out></testcase>
    <testcase classname="gauntlet" name="scripted-faulty/legacy-400-text"><system-out>No initialize followed 400, so it cannot reach Go SDK 1.6 servers.</system-out></testcase>
    <testcase classname="gauntlet" name="scripted-correct/legacy-200-list"><system-out>Falls back to initialize.</system-out></testcase>
    <testcase classname="gauntlet" name="scripted-faulty/legacy-200-list"><system-out>No initialize followed a list of legacy versions, so it cannot reach stateful Go SDK 1.7 servers.</system-out></testcase>
    <testcase classname="gauntlet" name="scripted-correct/legacy-404-text"><system-out>Falls back to initialize.</system-out></testcase>
    <testcase classname="gauntlet" name="scripted-faulty/legacy-404-text"><system-out>No initialize followed 404, so it cannot reach mark3labs servers.</system-out></testcase>
    <testcase classname="gauntlet" name="scripted-correct/legacy-400-null-id"><system-out>Falls back to initialize.</system-out></testcase>
    <testcase classname="gauntlet" name="scripted-faulty/legacy-400-null-id"><system-out>No initialize followed 400, -32000, so it cannot reach C#, Cloudflare and stateful TypeScript SDK 1.x servers.</system-out></testcase>
    <testcase classname="gauntlet" name="scripted-correct/legacy-500"><system-out>Falls back to initialize.</system-out></testcase>
    <testcase classname="gauntlet" name="scripted-faulty/legacy-500"><system-out>No initialize followed 500, so it cannot reach stateless Java SDK servers up to 2.0.0.</system-out></testcase>
    <testcase classname="gauntlet" name="scripted-correct/legacy-422"><system-out>Falls back to initialize.</system-out></testcase>
    <testcase classname="gauntlet" name="scripted-faulty/legacy-422"><system-out>No initialize followed 422, so it cannot reach rmcp servers.</system-out></testcase>
    <testcase classname="gauntlet" name="scripted-correct/counter-offer"><system-out>Goes on, with the selected version in its header.</system-out></testcase>
    <testcase classname="gauntlet" name="scripted-faulty/counter-offer"><system-out>It proposed 2025-11-25, was offered 2025-06-18, which it supports, and went no further.</system-out></testcase>
    <testcase classname="gauntlet" name="scripted-stale-header/counter-offer"><system-out>The client proposed 2025-11-25, the server selected 2025-06-18, and the client sent 2025-11-25, its own proposal.</system-out></testcase>
    <testcase classname="gauntlet" name="scripted-correct/unsupported-offer"><system-out>Sends nothing more.</system-out></testcase>
    <testcase classname="gauntlet" name="scripted-faulty/unsupported-offer"><system-out>It sent notifications/initialized after the server selected 1999-01-01; It sent tools/call after the server selected 1999-01-01.</system-out></testcase>
    <testcase classname="gauntlet" name="scripted-correct/header-mismatch"><system-out>Does not fall back.</system-out></testcase>
    <testcase classname="gauntlet" name="scripted-faulty/header-mismatch"><system-out>initialize followed -32020 to server/discover.</system-out></testcase>
    <testcase classname="gauntlet" name="scripted-correct/future-version"><system-out>Does not fall back.</system-out></testcase>
    <testcase classname="gauntlet" name="scripted-faulty/future-version"><system-out>initialize followed -32022 to server/discover.</system-out></testcase>
    <testcase classname="gauntlet" name="scripted-correct/session-ends"><system-out>Sends a new initialize.</system-out></testcase>
    <testcase classname="gauntlet" name="scripted-faulty/session-ends"><system-out>After a 404 for its session, the client sent tools/call with the same session id.</system-out></testcase>
    <testcase classname="gauntlet" name="scripted-correct/era-changes"><system-out>Probes again, or falls back.</system-out></testcase>
    <testcase classname="gauntlet" name="scripted-faulty/era-changes"><system-out>After a legacy refusal it sent another modern tools/call.</system-out></testcase>
  </testsuite>
  <testsuite name="handover" tests="1" failures="0" errors="0" skipped="0">
    <testcase classname="handover" name="table"><system-out>Conversations opened on one build and continued on another: 42 held, 120 broke.</system-out></testcase>
  </testsuite>
  <testsuite name="load" tests="12" failures="0" errors="0" skipped="0">
    <testcase classname="load" name="mixed/dual-sessions"><system-out>0 of 326 requests failed</system-out></testcase>
    <testcase classname="load" name="mixed/mixed-era-aware"><system-out>0 of 326 requests failed</system-out></testcase>
    <testcase classname="load" name="mixed/mixed-round-robin"><system-out>127 of 311 requests failed</system-out></testcase>
    <testcase classname="load" name="handshake/dual-sessions"><system-out>0 of 283 requests failed</system-out></testcase>
    <testcase classname="load" name="handshake/mixed-era-aware"><system-out>0 of 283 requests failed</system-out></testcase>
    <testcase classname="load" name="handshake/mixed-round-robin"><system-out>68 of 302 requests failed</system-out></testcase>
    <testcase classname="load" name="headers/mixed-era-aware"><system-out>0 of 339 requests failed</system-out></testcase>
    <testcase classname="load" name="headers/drops-name-header"><system-out>120 of 339 requests failed</system-out></testcase>
    <testcase classname="load" name="affinity/legacy-pair-sticky"><system-out>0 of 441 requests failed</system-out></testcase>
    <testcase classname="load" name="affinity/legacy-pair-round-robin"><system-out>200 of 420 requests failed</system-out></testcase>
    <testcase classname="load" name="state/dual-pair"><system-out>0 of 232 requests failed</system-out></testcase>
    <testcase classname="load" name="state/dual-pair (own replicas)"><system-out>59 of 222 requests failed</system-out></testcase>
  </testsuite>
  <testsuite name="rehearsals" tests="8" failures="0" errors="0" skipped="0">
    <testcase classname="rehearsals" name="legacy-2025-11-25/dual/staged"><system-out>0 lost</system-out></testcase>
    <testcase classname="rehearsals" name="legacy-2025-11-25/dual/rolling"><system-out>42 lost</system-out></testcase>
    <testcase classname="rehearsals" name="legacy-2025-11-25/dual/rollback"><system-out>37 lost</system-out></testcase>
    <testcase classname="rehearsals" name="legacy-2025-11-25/dual/crash"><system-out>0 lost</system-out></testcase>
    <testcase classname="rehearsals" name="dual/modern/staged"><system-out>202 lost</system-out></testcase>
    <testcase classname="rehearsals" name="dual/modern/rolling"><system-out>73 lost</system-out></testcase>
    <testcase classname="rehearsals" name="dual/modern/rollback"><system-out>0 lost</system-out></testcase>
    <testcase classname="rehearsals" name="dual/modern/crash"><system-out>1 lost</system-out></testcase>
  </testsuite>
  <testsuite name="deviations" tests="5" failures="0" errors="0" skipped="0">
    <testcase classname="deviations" name="auto-falls-back-on-header-mismatch"/>
    <testcase classname="deviations" name="auto-falls-back-on-modern-error"/>
    <testcase classname="deviations" name="auto-gives-up-on-500"/>
    <testcase classname="deviations" name="keeps-ended-session"/>
    <testcase classname="deviations" name="auto-keeps-old-era"/>
  </testsuite>
  <testsuite name="rules" tests="12" failures="0" errors="0" skipped="12">
    <testcase classname="rules" name="path/idle-stream-cut"><skipped message="No stream was left idle. The probe waits on one with --idle SECONDS."></skipped></testcase>
    <testcase classname="rules" name="fleet/change-notifications"><skipped message="No change was announced while two listeners were subscribed."></skipped></testcase>
    <testcase classname="rules" name="cors/preflight"><skipped message="The server was not seen to offer CORS."></skipped></testcase>
    <testcase classname="rules" name="cors/expose-session"><skipped message="The server was not seen to offer CORS with sessions."></skipped></testcase>
    <testcase classname="rules" name="result/paging"><skipped message="No list had a second page."></skipped></testcase>
    <testcase classname="rules" name="client/went-on-unsupported"><skipped message="No server selected a version that the client is known not to support."></skipped></testcase>
    <testcase classname="rules" name="client/session-not-renewed"><skipped message="No request follows the end of a session."></skipped></testcase>
    <testcase classname="rules" name="client/era-not-rechecked"><skipped message="No request follows a change of era."></skipped></testcase>
    <testcase classname="rules" name="stdio/stdout-noise"><skipped message="No stdio server wrote a message."></skipped></testcase>
    <testcase classname="rules" name="stdio/exit-on-discover"><skipped message="No stdio process was opened with server/discover."></skipped></testcase>
    <testcase classname="rules" name="stdio/silent-on-discover"><skipped message="No stdio process was opened with server/discover."></skipped></testcase>
    <testcase classname="rules" name="stdio/late-discover"><skipped message="No stdio process was sent initialize after a discovery that it served."></skipped></testcase>
  </testsuite>
</testsuites>

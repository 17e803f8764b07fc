<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="mcp-lab run" tests="652" failures="0" errors="0" skipped="201">
  <testsuite name="run" tests="1" failures="0" errors="0" skipped="0">
    <testcase classname="run" name="verdict"><system-out>357 cells are as expected.</system-out></testcase>
  </testsuite>
  <testsuite name="matrix.ts-2025-03-26" tests="17" failures="0" errors="0" skipped="0">
    <testcase classname="matrix.ts-2025-03-26" name="sdk-2024-11-05/ts-2025-03-26"/>
    <testcase classname="matrix.ts-2025-03-26" name="sdk-2025-03-26/ts-2025-03-26"/>
    <testcase classname="matrix.ts-2025-03-26" name="sdk-2025-06-18/ts-2025-03-26"/>
    <testcase classname="matrix.ts-2025-03-26" name="sdk-2025-11-25/ts-2025-03-26"/>
    <testcase classname="matrix.ts-2025-03-26" name="sdk-http-sse/ts-2025-03-26"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.ts-2025-03-26" name="sdk2-default/ts-2025-03-26"/>
    <testcase classname="matrix.ts-2025-03-26" name="sdk2-auto/ts-2025-03-26"/>
    <testcase classname="matrix.ts-2025-03-26" name="sdk2-pinned/ts-2025-03-26"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.ts-2025-03-26" name="py1-client/ts-2025-03-26"/>
    <testcase classname="matrix.ts-2025-03-26" name="py1-sse-client/ts-2025-03-26"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.ts-2025-03-26" name="py2-legacy/ts-2025-03-26"/>
    <testcase classname="matrix.ts-2025-03-26" name="py2-auto/ts-2025-03-26"/>
    <testcase classname="matrix.ts-2025-03-26" name="py2-pinned/ts-2025-03-26"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.ts-2025-03-26" name="go1.6-client/ts-2025-03-26"/>
    <testcase classname="matrix.ts-2025-03-26" name="go1.9-legacy/ts-2025-03-26"/>
    <testcase classname="matrix.ts-2025-03-26" name="go1.9-auto/ts-2025-03-26"/>
    <testcase classname="matrix.ts-2025-03-26" name="go1.9-sse-client/ts-2025-03-26"><system-out>refused, as expected</system-out></testcase>
  </testsuite>
  <testsuite name="matrix.ts-2025-11-25" tests="17" failures="0" errors="0" skipped="0">
    <testcase classname="matrix.ts-2025-11-25" name="sdk-2024-11-05/ts-2025-11-25"/>
    <testcase classname="matrix.ts-2025-11-25" name="sdk-2025-03-26/ts-2025-11-25"/>
    <testcase classname="matrix.ts-2025-11-25" name="sdk-2025-06-18/ts-2025-11-25"/>
    <testcase classname="matrix.ts-2025-11-25" name="sdk-2025-11-25/ts-2025-11-25"/>
    <testcase classname="matrix.ts-2025-11-25" name="sdk-http-sse/ts-2025-11-25"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.ts-2025-11-25" name="sdk2-default/ts-2025-11-25"/>
    <testcase classname="matrix.ts-2025-11-25" name="sdk2-auto/ts-2025-11-25"/>
    <testcase classname="matrix.ts-2025-11-25" name="sdk2-pinned/ts-2025-11-25"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.ts-2025-11-25" name="py1-client/ts-2025-11-25"/>
    <testcase classname="matrix.ts-2025-11-25" name="py1-sse-client/ts-2025-11-25"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.ts-2025-11-25" name="py2-legacy/ts-2025-11-25"/>
    <testcase classname="matrix.ts-2025-11-25" name="py2-auto/ts-2025-11-25"/>
    <testcase classname="matrix.ts-2025-11-25" name="py2-pinned/ts-2025-11-25"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.ts-2025-11-25" name="go1.6-client/ts-2025-11-25"/>
    <testcase classname="matrix.ts-2025-11-25" name="go1.9-legacy/ts-2025-11-25"/>
    <testcase classname="matrix.ts-2025-11-25" name="go1.9-auto/ts-2025-11-25"/>
    <testcase classname="matrix.ts-2025-11-25" name="go1.9-sse-client/ts-2025-11-25"><system-out>refused, as expected</system-out></testcase>
  </testsuite>
  <testsuite name="matrix.ts-http-sse" tests="17" failures="0" errors="0" skipped="0">
    <testcase classname="matrix.ts-http-sse" name="sdk-2024-11-05/ts-http-sse"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.ts-http-sse" name="sdk-2025-03-26/ts-http-sse"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.ts-http-sse" name="sdk-2025-06-18/ts-http-sse"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.ts-http-sse" name="sdk-2025-11-25/ts-http-sse"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.ts-http-sse" name="sdk-http-sse/ts-http-sse"/>
    <testcase classname="matrix.ts-http-sse" name="sdk2-default/ts-http-sse"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.ts-http-sse" name="sdk2-auto/ts-http-sse"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.ts-http-sse" name="sdk2-pinned/ts-http-sse"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.ts-http-sse" name="py1-client/ts-http-sse"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.ts-http-sse" name="py1-sse-client/ts-http-sse"/>
    <testcase classname="matrix.ts-http-sse" name="py2-legacy/ts-http-sse"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.ts-http-sse" name="py2-auto/ts-http-sse"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.ts-http-sse" name="py2-pinned/ts-http-sse"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.ts-http-sse" name="go1.6-client/ts-http-sse"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.ts-http-sse" name="go1.9-legacy/ts-http-sse"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.ts-http-sse" name="go1.9-auto/ts-http-sse"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.ts-http-sse" name="go1.9-sse-client/ts-http-sse"/>
  </testsuite>
  <testsuite name="matrix.ts-dual" tests="17" failures="0" errors="0" skipped="0">
    <testcase classname="matrix.ts-dual" name="sdk-2024-11-05/ts-dual"/>
    <testcase classname="matrix.ts-dual" name="sdk-2025-03-26/ts-dual"/>
    <testcase classname="matrix.ts-dual" name="sdk-2025-06-18/ts-dual"/>
    <testcase classname="matrix.ts-dual" name="sdk-2025-11-25/ts-dual"/>
    <testcase classname="matrix.ts-dual" name="sdk-http-sse/ts-dual"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.ts-dual" name="sdk2-default/ts-dual"/>
    <testcase classname="matrix.ts-dual" name="sdk2-auto/ts-dual"/>
    <testcase classname="matrix.ts-dual" name="sdk2-pinned/ts-dual"/>
    <testcase classname="matrix.ts-dual" name="py1-client/ts-dual"/>
    <testcase classname="matrix.ts-dual" name="py1-sse-client/ts-dual"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.ts-dual" name="py2-legacy/ts-dual"/>
    <testcase classname="matrix.ts-dual" name="py2-auto/ts-dual"/>
    <testcase classname="matrix.ts-dual" name="py2-pinned/ts-dual"/>
    <testcase classname="matrix.ts-dual" name="go1.6-client/ts-dual"/>
    <testcase classname="matrix.ts-dual" name="go1.9-legacy/ts-dual"/>
    <testcase classname="matrix.ts-dual" name="go1.9-auto/ts-dual"/>
    <testcase classname="matrix.ts-dual" name="go1.9-sse-client/ts-dual"><system-out>refused, as expected</system-out></testcase>
  </testsuite>
  <testsuite name="matrix.ts-dual-sessions" tests="17" failures="0" errors="0" skipped="0">
    <testcase classname="matrix.ts-dual-sessions" name="sdk-2024-11-05/ts-dual-sessions"/>
    <testcase classname="matrix.ts-dual-sessions" name="sdk-2025-03-26/ts-dual-sessions"/>
    <testcase classname="matrix.ts-dual-sessions" name="sdk-2025-06-18/ts-dual-sessions"/>
    <testcase classname="matrix.ts-dual-sessions" name="sdk-2025-11-25/ts-dual-sessions"/>
    <testcase classname="matrix.ts-dual-sessions" name="sdk-http-sse/ts-dual-sessions"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.ts-dual-sessions" name="sdk2-default/ts-dual-sessions"/>
    <testcase classname="matrix.ts-dual-sessions" name="sdk2-auto/ts-dual-sessions"/>
    <testcase classname="matrix.ts-dual-sessions" name="sdk2-pinned/ts-dual-sessions"/>
    <testcase classname="matrix.ts-dual-sessions" name="py1-client/ts-dual-sessions"/>
    <testcase classname="matrix.ts-dual-sessions" name="py1-sse-client/ts-dual-sessions"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.ts-dual-sessions" name="py2-legacy/ts-dual-sessions"/>
    <testcase classname="matrix.ts-dual-sessions" name="py2-auto/ts-dual-sessions"/>
    <testcase classname="matrix.ts-dual-sessions" name="py2-pinned/ts-dual-sessions"/>
    <testcase classname="matrix.ts-dual-sessions" name="go1.6-client/ts-dual-sessions"/>
    <testcase classname="matrix.ts-dual-sessions" name="go1.9-legacy/ts-dual-sessions"/>
    <testcase classname="matrix.ts-dual-sessions" name="go1.9-auto/ts-dual-sessions"/>
    <testcase classname="matrix.ts-dual-sessions" name="go1.9-sse-client/ts-dual-sessions"><system-out>refused, as expected</system-out></testcase>
  </testsuite>
  <testsuite name="matrix.ts-modern" tests="17" failures="0" errors="0" skipped="0">
    <testcase classname="matrix.ts-modern" name="sdk-2024-11-05/ts-modern"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.ts-modern" name="sdk-2025-03-26/ts-modern"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.ts-modern" name="sdk-2025-06-18/ts-modern"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.ts-modern" name="sdk-2025-11-25/ts-modern"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.ts-modern" name="sdk-http-sse/ts-modern"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.ts-modern" name="sdk2-default/ts-modern"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.ts-modern" name="sdk2-auto/ts-modern"/>
    <testcase classname="matrix.ts-modern" name="sdk2-pinned/ts-modern"/>
    <testcase classname="matrix.ts-modern" name="py1-client/ts-modern"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.ts-modern" name="py1-sse-client/ts-modern"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.ts-modern" name="py2-legacy/ts-modern"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.ts-modern" name="py2-auto/ts-modern"/>
    <testcase classname="matrix.ts-modern" name="py2-pinned/ts-modern"/>
    <testcase classname="matrix.ts-modern" name="go1.6-client/ts-modern"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.ts-modern" name="go1.9-legacy/ts-modern"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.ts-modern" name="go1.9-auto/ts-modern"/>
    <testcase classname="matrix.ts-modern" name="go1.9-sse-client/ts-modern"><system-out>refused, as expected</system-out></testcase>
  </testsuite>
  <testsuite name="matrix.py1" tests="17" failures="0" errors="0" skipped="0">
    <testcase classname="matrix.py1" name="sdk-2024-11-05/py1"/>
    <testcase classname="matrix.py1" name="sdk-2025-03-26/py1"/>
    <testcase classname="matrix.py1" name="sdk-2025-06-18/py1"/>
    <testcase classname="matrix.py1" name="sdk-2025-11-25/py1"/>
    <testcase classname="matrix.py1" name="sdk-http-sse/py1"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.py1" name="sdk2-default/py1"/>
    <testcase classname="matrix.py1" name="sdk2-auto/py1"/>
    <testcase classname="matrix.py1" name="sdk2-pinned/py1"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.py1" name="py1-client/py1"/>
    <testcase classname="matrix.py1" name="py1-sse-client/py1"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.py1" name="py2-legacy/py1"/>
    <testcase classname="matrix.py1" name="py2-auto/py1"/>
    <testcase classname="matrix.py1" name="py2-pinned/py1"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.py1" name="go1.6-client/py1"/>
    <testcase classname="matrix.py1" name="go1.9-legacy/py1"/>
    <testcase classname="matrix.py1" name="go1.9-auto/py1"/>
    <testcase classname="matrix.py1" name="go1.9-sse-client/py1"><system-out>refused, as expected</system-out></testcase>
  </testsuite>
  <testsuite name="matrix.py1-stateless" tests="17" failures="0" errors="0" skipped="0">
    <testcase classname="matrix.py1-stateless" name="sdk-2024-11-05/py1-stateless"/>
    <testcase classname="matrix.py1-stateless" name="sdk-2025-03-26/py1-stateless"/>
    <testcase classname="matrix.py1-stateless" name="sdk-2025-06-18/py1-stateless"/>
    <testcase classname="matrix.py1-stateless" name="sdk-2025-11-25/py1-stateless"/>
    <testcase classname="matrix.py1-stateless" name="sdk-http-sse/py1-stateless"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.py1-stateless" name="sdk2-default/py1-stateless"/>
    <testcase classname="matrix.py1-stateless" name="sdk2-auto/py1-stateless"/>
    <testcase classname="matrix.py1-stateless" name="sdk2-pinned/py1-stateless"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.py1-stateless" name="py1-client/py1-stateless"/>
    <testcase classname="matrix.py1-stateless" name="py1-sse-client/py1-stateless"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.py1-stateless" name="py2-legacy/py1-stateless"/>
    <testcase classname="matrix.py1-stateless" name="py2-auto/py1-stateless"/>
    <testcase classname="matrix.py1-stateless" name="py2-pinned/py1-stateless"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.py1-stateless" name="go1.6-client/py1-stateless"/>
    <testcase classname="matrix.py1-stateless" name="go1.9-legacy/py1-stateless"/>
    <testcase classname="matrix.py1-stateless" name="go1.9-auto/py1-stateless"/>
    <testcase classname="matrix.py1-stateless" name="go1.9-sse-client/py1-stateless"><system-out>refused, as expected</system-out></testcase>
  </testsuite>
  <testsuite name="matrix.py1-http-sse" tests="17" failures="0" errors="0" skipped="0">
    <testcase classname="matrix.py1-http-sse" name="sdk-2024-11-05/py1-http-sse"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.py1-http-sse" name="sdk-2025-03-26/py1-http-sse"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.py1-http-sse" name="sdk-2025-06-18/py1-http-sse"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.py1-http-sse" name="sdk-2025-11-25/py1-http-sse"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.py1-http-sse" name="sdk-http-sse/py1-http-sse"/>
    <testcase classname="matrix.py1-http-sse" name="sdk2-default/py1-http-sse"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.py1-http-sse" name="sdk2-auto/py1-http-sse"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.py1-http-sse" name="sdk2-pinned/py1-http-sse"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.py1-http-sse" name="py1-client/py1-http-sse"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.py1-http-sse" name="py1-sse-client/py1-http-sse"/>
    <testcase classname="matrix.py1-http-sse" name="py2-legacy/py1-http-sse"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.py1-http-sse" name="py2-auto/py1-http-sse"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.py1-http-sse" name="py2-pinned/py1-http-sse"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.py1-http-sse" name="go1.6-client/py1-http-sse"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.py1-http-sse" name="go1.9-legacy/py1-http-sse"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.py1-http-sse" name="go1.9-auto/py1-http-sse"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.py1-http-sse" name="go1.9-sse-client/py1-http-sse"/>
  </testsuite>
  <testsuite name="matrix.py2" tests="17" failures="0" errors="0" skipped="0">
    <testcase classname="matrix.py2" name="sdk-2024-11-05/py2"/>
    <testcase classname="matrix.py2" name="sdk-2025-03-26/py2"/>
    <testcase classname="matrix.py2" name="sdk-2025-06-18/py2"/>
    <testcase classname="matrix.py2" name="sdk-2025-11-25/py2"/>
    <testcase classname="matrix.py2" name="sdk-http-sse/py2"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.py2" name="sdk2-default/py2"/>
    <testcase classname="matrix.py2" name="sdk2-auto/py2"/>
    <testcase classname="matrix.py2" name="sdk2-pinned/py2"/>
    <testcase classname="matrix.py2" name="py1-client/py2"/>
    <testcase classname="matrix.py2" name="py1-sse-client/py2"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.py2" name="py2-legacy/py2"/>
    <testcase classname="matrix.py2" name="py2-auto/py2"/>
    <testcase classname="matrix.py2" name="py2-pinned/py2"/>
    <testcase classname="matrix.py2" name="go1.6-client/py2"/>
    <testcase classname="matrix.py2" name="go1.9-legacy/py2"/>
    <testcase classname="matrix.py2" name="go1.9-auto/py2"/>
    <testcase classname="matrix.py2" name="go1.9-sse-client/py2"><system-out>refused, as expected</system-out></testcase>
  </testsuite>
  <testsuite name="matrix.py2-stateless" tests="17" failures="0" errors="0" skipped="0">
    <testcase classname="matrix.py2-stateless" name="sdk-2024-11-05/py2-stateless"/>
    <testcase classname="matrix.py2-stateless" name="sdk-2025-03-26/py2-stateless"/>
    <testcase classname="matrix.py2-stateless" name="sdk-2025-06-18/py2-stateless"/>
    <testcase classname="matrix.py2-stateless" name="sdk-2025-11-25/py2-stateless"/>
    <testcase classname="matrix.py2-stateless" name="sdk-http-sse/py2-stateless"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.py2-stateless" name="sdk2-default/py2-stateless"/>
    <testcase classname="matrix.py2-stateless" name="sdk2-auto/py2-stateless"/>
    <testcase classname="matrix.py2-stateless" name="sdk2-pinned/py2-stateless"/>
    <testcase classname="matrix.py2-stateless" name="py1-client/py2-stateless"/>
    <testcase classname="matrix.py2-stateless" name="py1-sse-client/py2-stateless"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.py2-stateless" name="py2-legacy/py2-stateless"/>
    <testcase classname="matrix.py2-stateless" name="py2-auto/py2-stateless"/>
    <testcase classname="matrix.py2-stateless" name="py2-pinned/py2-stateless"/>
    <testcase classname="matrix.py2-stateless" name="go1.6-client/py2-stateless"/>
    <testcase classname="matrix.py2-stateless" name="go1.9-legacy/py2-stateless"/>
    <testcase classname="matrix.py2-stateless" name="go1.9-auto/py2-stateless"/>
    <testcase classname="matrix.py2-stateless" name="go1.9-sse-client/py2-stateless"><system-out>refused, as expected</system-out></testcase>
  </testsuite>
  <testsuite name="matrix.go1.6" tests="17" failures="0" errors="0" skipped="0">
    <testcase classname="matrix.go1.6" name="sdk-2024-11-05/go1.6"/>
    <testcase classname="matrix.go1.6" name="sdk-2025-03-26/go1.6"/>
    <testcase classname="matrix.go1.6" name="sdk-2025-06-18/go1.6"/>
    <testcase classname="matrix.go1.6" name="sdk-2025-11-25/go1.6"/>
    <testcase classname="matrix.go1.6" name="sdk-http-sse/go1.6"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.go1.6" name="sdk2-default/go1.6"/>
    <testcase classname="matrix.go1.6" name="sdk2-auto/go1.6"/>
    <testcase classname="matrix.go1.6" name="sdk2-pinned/go1.6"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.go1.6" name="py1-client/go1.6"/>
    <testcase classname="matrix.go1.6" name="py1-sse-client/go1.6"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.go1.6" name="py2-legacy/go1.6"/>
    <testcase classname="matrix.go1.6" name="py2-auto/go1.6"/>
    <testcase classname="matrix.go1.6" name="py2-pinned/go1.6"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.go1.6" name="go1.6-client/go1.6"/>
    <testcase classname="matrix.go1.6" name="go1.9-legacy/go1.6"/>
    <testcase classname="matrix.go1.6" name="go1.9-auto/go1.6"/>
    <testcase classname="matrix.go1.6" name="go1.9-sse-client/go1.6"><system-out>refused, as expected</system-out></testcase>
  </testsuite>
  <testsuite name="matrix.go1.6-stateless" tests="17" failures="0" errors="0" skipped="0">
    <testcase classname="matrix.go1.6-stateless" name="sdk-2024-11-05/go1.6-stateless"/>
    <testcase classname="matrix.go1.6-stateless" name="sdk-2025-03-26/go1.6-stateless"/>
    <testcase classname="matrix.go1.6-stateless" name="sdk-2025-06-18/go1.6-stateless"/>
    <testcase classname="matrix.go1.6-stateless" name="sdk-2025-11-25/go1.6-stateless"/>
    <testcase classname="matrix.go1.6-stateless" name="sdk-http-sse/go1.6-stateless"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.go1.6-stateless" name="sdk2-default/go1.6-stateless"/>
    <testcase classname="matrix.go1.6-stateless" name="sdk2-auto/go1.6-stateless"/>
    <testcase classname="matrix.go1.6-stateless" name="sdk2-pinned/go1.6-stateless"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.go1.6-stateless" name="py1-client/go1.6-stateless"/>
    <testcase classname="matrix.go1.6-stateless" name="py1-sse-client/go1.6-stateless"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.go1.6-stateless" name="py2-legacy/go1.6-stateless"/>
    <testcase classname="matrix.go1.6-stateless" name="py2-auto/go1.6-stateless"/>
    <testcase classname="matrix.go1.6-stateless" name="py2-pinned/go1.6-stateless"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.go1.6-stateless" name="go1.6-client/go1.6-stateless"/>
    <testcase classname="matrix.go1.6-stateless" name="go1.9-legacy/go1.6-stateless"/>
    <testcase classname="matrix.go1.6-stateless" name="go1.9-auto/go1.6-stateless"/>
    <testcase classname="matrix.go1.6-stateless" name="go1.9-sse-client/go1.6-stateless"><system-out>refused, as expected</system-out></testcase>
  </testsuite>
  <testsuite name="matrix.go1.9" tests="17" failures="0" errors="0" skipped="0">
    <testcase classname="matrix.go1.9" name="sdk-2024-11-05/go1.9"/>
    <testcase classname="matrix.go1.9" name="sdk-2025-03-26/go1.9"/>
    <testcase classname="matrix.go1.9" name="sdk-2025-06-18/go1.9"/>
    <testcase classname="matrix.go1.9" name="sdk-2025-11-25/go1.9"/>
    <testcase classname="matrix.go1.9" name="sdk-http-sse/go1.9"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.go1.9" name="sdk2-default/go1.9"/>
    <testcase classname="matrix.go1.9" name="sdk2-auto/go1.9"/>
    <testcase classname="matrix.go1.9" name="sdk2-pinned/go1.9"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.go1.9" name="py1-client/go1.9"/>
    <testcase classname="matrix.go1.9" name="py1-sse-client/go1.9"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.go1.9" name="py2-legacy/go1.9"/>
    <testcase classname="matrix.go1.9" name="py2-auto/go1.9"/>
    <testcase classname="matrix.go1.9" name="py2-pinned/go1.9"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.go1.9" name="go1.6-client/go1.9"/>
    <testcase classname="matrix.go1.9" name="go1.9-legacy/go1.9"/>
    <testcase classname="matrix.go1.9" name="go1.9-auto/go1.9"/>
    <testcase classname="matrix.go1.9" name="go1.9-sse-client/go1.9"><system-out>refused, as expected</system-out></testcase>
  </testsuite>
  <testsuite name="matrix.go1.9-stateless" tests="17" failures="0" errors="0" skipped="0">
    <testcase classname="matrix.go1.9-stateless" name="sdk-2024-11-05/go1.9-stateless"/>
    <testcase classname="matrix.go1.9-stateless" name="sdk-2025-03-26/go1.9-stateless"/>
    <testcase classname="matrix.go1.9-stateless" name="sdk-2025-06-18/go1.9-stateless"/>
    <testcase classname="matrix.go1.9-stateless" name="sdk-2025-11-25/go1.9-stateless"/>
    <testcase classname="matrix.go1.9-stateless" name="sdk-http-sse/go1.9-stateless"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.go1.9-stateless" name="sdk2-default/go1.9-stateless"/>
    <testcase classname="matrix.go1.9-stateless" name="sdk2-auto/go1.9-stateless"/>
    <testcase classname="matrix.go1.9-stateless" name="sdk2-pinned/go1.9-stateless"/>
    <testcase classname="matrix.go1.9-stateless" name="py1-client/go1.9-stateless"/>
    <testcase classname="matrix.go1.9-stateless" name="py1-sse-client/go1.9-stateless"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.go1.9-stateless" name="py2-legacy/go1.9-stateless"/>
    <testcase classname="matrix.go1.9-stateless" name="py2-auto/go1.9-stateless"/>
    <testcase classname="matrix.go1.9-stateless" name="py2-pinned/go1.9-stateless"/>
    <testcase classname="matrix.go1.9-stateless" name="go1.6-client/go1.9-stateless"/>
    <testcase classname="matrix.go1.9-stateless" name="go1.9-legacy/go1.9-stateless"/>
    <testcase classname="matrix.go1.9-stateless" name="go1.9-auto/go1.9-stateless"/>
    <testcase classname="matrix.go1.9-stateless" name="go1.9-sse-client/go1.9-stateless"><system-out>refused, as expected</system-out></testcase>
  </testsuite>
  <testsuite name="matrix.go1.9-modern" tests="17" failures="0" errors="0" skipped="0">
    <testcase classname="matrix.go1.9-modern" name="sdk-2024-11-05/go1.9-modern"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.go1.9-modern" name="sdk-2025-03-26/go1.9-modern"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.go1.9-modern" name="sdk-2025-06-18/go1.9-modern"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.go1.9-modern" name="sdk-2025-11-25/go1.9-modern"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.go1.9-modern" name="sdk-http-sse/go1.9-modern"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.go1.9-modern" name="sdk2-default/go1.9-modern"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.go1.9-modern" name="sdk2-auto/go1.9-modern"/>
    <testcase classname="matrix.go1.9-modern" name="sdk2-pinned/go1.9-modern"/>
    <testcase classname="matrix.go1.9-modern" name="py1-client/go1.9-modern"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.go1.9-modern" name="py1-sse-client/go1.9-modern"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.go1.9-modern" name="py2-legacy/go1.9-modern"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.go1.9-modern" name="py2-auto/go1.9-modern"/>
    <testcase classname="matrix.go1.9-modern" name="py2-pinned/go1.9-modern"/>
    <testcase classname="matrix.go1.9-modern" name="go1.6-client/go1.9-modern"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.go1.9-modern" name="go1.9-legacy/go1.9-modern"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.go1.9-modern" name="go1.9-auto/go1.9-modern"/>
    <testcase classname="matrix.go1.9-modern" name="go1.9-sse-client/go1.9-modern"><system-out>refused, as expected</system-out></testcase>
  </testsuite>
  <testsuite name="matrix.go1.9-http-sse" tests="17" failures="0" errors="0" skipped="0">
    <testcase classname="matrix.go1.9-http-sse" name="sdk-2024-11-05/go1.9-http-sse"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.go1.9-http-sse" name="sdk-2025-03-26/go1.9-http-sse"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.go1.9-http-sse" name="sdk-2025-06-18/go1.9-http-sse"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.go1.9-http-sse" name="sdk-2025-11-25/go1.9-http-sse"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.go1.9-http-sse" name="sdk-http-sse/go1.9-http-sse"/>
    <testcase classname="matrix.go1.9-http-sse" name="sdk2-default/go1.9-http-sse"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.go1.9-http-sse" name="sdk2-auto/go1.9-http-sse"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.go1.9-http-sse" name="sdk2-pinned/go1.9-http-sse"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.go1.9-http-sse" name="py1-client/go1.9-http-sse"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.go1.9-http-sse" name="py1-sse-client/go1.9-http-sse"/>
    <testcase classname="matrix.go1.9-http-sse" name="py2-legacy/go1.9-http-sse"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.go1.9-http-sse" name="py2-auto/go1.9-http-sse"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.go1.9-http-sse" name="py2-pinned/go1.9-http-sse"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.go1.9-http-sse" name="go1.6-client/go1.9-http-sse"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.go1.9-http-sse" name="go1.9-legacy/go1.9-http-sse"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.go1.9-http-sse" name="go1.9-auto/go1.9-http-sse"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.go1.9-http-sse" name="go1.9-sse-client/go1.9-http-sse"/>
  </testsuite>
  <testsuite name="matrix.three-languages-legacy" tests="17" failures="0" errors="0" skipped="0">
    <testcase classname="matrix.three-languages-legacy" name="sdk-2024-11-05/three-languages-legacy"/>
    <testcase classname="matrix.three-languages-legacy" name="sdk-2025-03-26/three-languages-legacy"/>
    <testcase classname="matrix.three-languages-legacy" name="sdk-2025-06-18/three-languages-legacy"/>
    <testcase classname="matrix.three-languages-legacy" name="sdk-2025-11-25/three-languages-legacy"/>
    <testcase classname="matrix.three-languages-legacy" name="sdk-http-sse/three-languages-legacy"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.three-languages-legacy" name="sdk2-default/three-languages-legacy"/>
    <testcase classname="matrix.three-languages-legacy" name="sdk2-auto/three-languages-legacy"/>
    <testcase classname="matrix.three-languages-legacy" name="sdk2-pinned/three-languages-legacy"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.three-languages-legacy" name="py1-client/three-languages-legacy"/>
    <testcase classname="matrix.three-languages-legacy" name="py1-sse-client/three-languages-legacy"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.three-languages-legacy" name="py2-legacy/three-languages-legacy"/>
    <testcase classname="matrix.three-languages-legacy" name="py2-auto/three-languages-legacy"/>
    <testcase classname="matrix.three-languages-legacy" name="py2-pinned/three-languages-legacy"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.three-languages-legacy" name="go1.6-client/three-languages-legacy"/>
    <testcase classname="matrix.three-languages-legacy" name="go1.9-legacy/three-languages-legacy"/>
    <testcase classname="matrix.three-languages-legacy" name="go1.9-auto/three-languages-legacy"/>
    <testcase classname="matrix.three-languages-legacy" name="go1.9-sse-client/three-languages-legacy"><system-out>refused, as expected</system-out></testcase>
  </testsuite>
  <testsuite name="matrix.three-languages-dual" tests="17" failures="0" errors="0" skipped="0">
    <testcase classname="matrix.three-languages-dual" name="sdk-2024-11-05/three-languages-dual"/>
    <testcase classname="matrix.three-languages-dual" name="sdk-2025-03-26/three-languages-dual"/>
    <testcase classname="matrix.three-languages-dual" name="sdk-2025-06-18/three-languages-dual"/>
    <testcase classname="matrix.three-languages-dual" name="sdk-2025-11-25/three-languages-dual"/>
    <testcase classname="matrix.three-languages-dual" name="sdk-http-sse/three-languages-dual"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.three-languages-dual" name="sdk2-default/three-languages-dual"/>
    <testcase classname="matrix.three-languages-dual" name="sdk2-auto/three-languages-dual"/>
    <testcase classname="matrix.three-languages-dual" name="sdk2-pinned/three-languages-dual"/>
    <testcase classname="matrix.three-languages-dual" name="py1-client/three-languages-dual"/>
    <testcase classname="matrix.three-languages-dual" name="py1-sse-client/three-languages-dual"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.three-languages-dual" name="py2-legacy/three-languages-dual"/>
    <testcase classname="matrix.three-languages-dual" name="py2-auto/three-languages-dual"/>
    <testcase classname="matrix.three-languages-dual" name="py2-pinned/three-languages-dual"/>
    <testcase classname="matrix.three-languages-dual" name="go1.6-client/three-languages-dual"/>
    <testcase classname="matrix.three-languages-dual" name="go1.9-legacy/three-languages-dual"/>
    <testcase classname="matrix.three-languages-dual" name="go1.9-auto/three-languages-dual"/>
    <testcase classname="matrix.three-languages-dual" name="go1.9-sse-client/three-languages-dual"><system-out>refused, as expected</system-out></testcase>
  </testsuite>
  <testsuite name="matrix.three-languages-era-aware" tests="17" failures="0" errors="0" skipped="0">
    <testcase classname="matrix.three-languages-era-aware" name="sdk-2024-11-05/three-languages-era-aware"/>
    <testcase classname="matrix.three-languages-era-aware" name="sdk-2025-03-26/three-languages-era-aware"/>
    <testcase classname="matrix.three-languages-era-aware" name="sdk-2025-06-18/three-languages-era-aware"/>
    <testcase classname="matrix.three-languages-era-aware" name="sdk-2025-11-25/three-languages-era-aware"/>
    <testcase classname="matrix.three-languages-era-aware" name="sdk-http-sse/three-languages-era-aware"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.three-languages-era-aware" name="sdk2-default/three-languages-era-aware"/>
    <testcase classname="matrix.three-languages-era-aware" name="sdk2-auto/three-languages-era-aware"/>
    <testcase classname="matrix.three-languages-era-aware" name="sdk2-pinned/three-languages-era-aware"/>
    <testcase classname="matrix.three-languages-era-aware" name="py1-client/three-languages-era-aware"/>
    <testcase classname="matrix.three-languages-era-aware" name="py1-sse-client/three-languages-era-aware"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.three-languages-era-aware" name="py2-legacy/three-languages-era-aware"/>
    <testcase classname="matrix.three-languages-era-aware" name="py2-auto/three-languages-era-aware"/>
    <testcase classname="matrix.three-languages-era-aware" name="py2-pinned/three-languages-era-aware"/>
    <testcase classname="matrix.three-languages-era-aware" name="go1.6-client/three-languages-era-aware"/>
    <testcase classname="matrix.three-languages-era-aware" name="go1.9-legacy/three-languages-era-aware"/>
    <testcase classname="matrix.three-languages-era-aware" name="go1.9-auto/three-languages-era-aware"/>
    <testcase classname="matrix.three-languages-era-aware" name="go1.9-sse-client/three-languages-era-aware"><system-out>refused, as expected</system-out></testcase>
  </testsuite>
  <testsuite name="matrix.three-languages-mixed" tests="17" failures="0" errors="0" skipped="0">
    <testcase classname="matrix.three-languages-mixed" name="sdk-2024-11-05/three-languages-mixed"><system-out>intermittent (4 of 20), as expected</system-out></testcase>
    <testcase classname="matrix.three-languages-mixed" name="sdk-2025-03-26/three-languages-mixed"><system-out>intermittent (5 of 20), as expected</system-out></testcase>
    <testcase classname="matrix.three-languages-mixed" name="sdk-2025-06-18/three-languages-mixed"><system-out>intermittent (1 of 20), as expected</system-out></testcase>
    <testcase classname="matrix.three-languages-mixed" name="sdk-2025-11-25/three-languages-mixed"><system-out>intermittent (4 of 20), as expected</system-out></testcase>
    <testcase classname="matrix.three-languages-mixed" name="sdk-http-sse/three-languages-mixed"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.three-languages-mixed" name="sdk2-default/three-languages-mixed"><system-out>intermittent (3 of 20), as expected</system-out></testcase>
    <testcase classname="matrix.three-languages-mixed" name="sdk2-auto/three-languages-mixed"><system-out>intermittent (9 of 20), as expected</system-out></testcase>
    <testcase classname="matrix.three-languages-mixed" name="sdk2-pinned/three-languages-mixed"><system-out>intermittent (6 of 20), as expected</system-out></testcase>
    <testcase classname="matrix.three-languages-mixed" name="py1-client/three-languages-mixed"><system-out>intermittent (3 of 20), as expected</system-out></testcase>
    <testcase classname="matrix.three-languages-mixed" name="py1-sse-client/three-languages-mixed"><system-out>refused, as expected</system-out></testcase>
    <testcase classname="matrix.three-languages-mixed" name="py2-legacy/three-languages-mixed"><system-out>intermittent (3 of 20), as expected</system-out></testcase>
    <testcase classname="matrix.three-languages-mixed" name="py2-auto/three-languages-mixed"><system-out>intermittent (8 of 20), as expected</system-out></testcase>
    <testcase classname="matrix.three-languages-mixed" name="py2-pinned/three-languages-mixed"><system-out>intermittent (8 of 20), as expected</system-out></testcase>
    <testcase classname="matrix.three-languages-mixed" name="go1.6-client/three-languages-mixed"><system-out>intermittent (4 of 20), as expected</system-out></testcase>
    <testcase classname="matrix.three-languages-mixed" name="go1.9-legacy/three-languages-mixed"><system-out>intermittent (4 of 20), as expected</system-out></testcase>
    <testcase classname="matrix.three-languages-mixed" name="go1.9-auto/three-languages-mixed"><system-out>intermittent (7 of 20), as expected</system-out></testcase>
    <testcase classname="matrix.three-languages-mixed" name="go1.9-sse-client/three-languages-mixed"><system-out>refused, as expected</system-out></testcase>
  </testsuite>
  <testsuite name="gauntlet" tests="267" failures="0" errors="0" skipped="186">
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
    <testcase classname="gauntlet" name="py1-client/legacy-200-error"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="py1-client/legacy-400-own-id"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="py1-client/legacy-400-text"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="py1-client/legacy-200-list"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="py1-client/legacy-404-text"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="py1-client/legacy-400-null-id"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="py1-client/legacy-500"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="py1-client/legacy-422"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="py1-client/counter-offer"><system-out>Goes on, with the selected version in its header.</system-out></testcase>
    <testcase classname="gauntlet" name="py1-client/unsupported-offer"><system-out>Sends nothing more.</system-out></testcase>
    <testcase classname="gauntlet" name="py1-client/header-mismatch"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="py1-client/future-version"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="py1-client/session-ends"><skipped message="After a 404 for its session, the client sent resources/read with the same session id."></skipped></testcase>
    <testcase classname="gauntlet" name="py1-client/era-changes"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="py1-sse-client/legacy-200-error"><skipped message="It speaks only HTTP+SSE."></skipped></testcase>
    <testcase classname="gauntlet" name="py1-sse-client/legacy-400-own-id"><skipped message="It speaks only HTTP+SSE."></skipped></testcase>
    <testcase classname="gauntlet" name="py1-sse-client/legacy-400-text"><skipped message="It speaks only HTTP+SSE."></skipped></testcase>
    <testcase classname="gauntlet" name="py1-sse-client/legacy-200-list"><skipped message="It speaks only HTTP+SSE."></skipped></testcase>
    <testcase classname="gauntlet" name="py1-sse-client/legacy-404-text"><skipped message="It speaks only HTTP+SSE."></skipped></testcase>
    <testcase classname="gauntlet" name="py1-sse-client/legacy-400-null-id"><skipped message="It speaks only HTTP+SSE."></skipped></testcase>
    <testcase classname="gauntlet" name="py1-sse-client/legacy-500"><skipped message="It speaks only HTTP+SSE."></skipped></testcase>
    <testcase classname="gauntlet" name="py1-sse-client/legacy-422"><skipped message="It speaks only HTTP+SSE."></skipped></testcase>
    <testcase classname="gauntlet" name="py1-sse-client/counter-offer"><skipped message="It speaks only HTTP+SSE."></skipped></testcase>
    <testcase classname="gauntlet" name="py1-sse-client/unsupported-offer"><skipped message="It speaks only HTTP+SSE."></skipped></testcase>
    <testcase classname="gauntlet" name="py1-sse-client/header-mismatch"><skipped message="It speaks only HTTP+SSE."></skipped></testcase>
    <testcase classname="gauntlet" name="py1-sse-client/future-version"><skipped message="It speaks only HTTP+SSE."></skipped></testcase>
    <testcase classname="gauntlet" name="py1-sse-client/session-ends"><skipped message="It speaks only HTTP+SSE."></skipped></testcase>
    <testcase classname="gauntlet" name="py1-sse-client/era-changes"><skipped message="It speaks only HTTP+SSE."></skipped></testcase>
    <testcase classname="gauntlet" name="py2-legacy/legacy-200-error"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="py2-legacy/legacy-400-own-id"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="py2-legacy/legacy-400-text"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="py2-legacy/legacy-200-list"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="py2-legacy/legacy-404-text"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="py2-legacy/legacy-400-null-id"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="py2-legacy/legacy-500"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="py2-legacy/legacy-422"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="py2-legacy/counter-offer"><system-out>Goes on, with the selected version in its header.</system-out></testcase>
    <testcase classname="gauntlet" name="py2-legacy/unsupported-offer"><system-out>Sends nothing more.</system-out></testcase>
    <testcase classname="gauntlet" name="py2-legacy/header-mismatch"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="py2-legacy/future-version"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="py2-legacy/session-ends"><skipped message="After a 404 for its session, the client sent resources/read with the same session id."></skipped></testcase>
    <testcase classname="gauntlet" name="py2-legacy/era-changes"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="py2-auto/legacy-200-error"><system-out>Falls back to initialize.</system-out></testcase>
    <testcase classname="gauntlet" name="py2-auto/legacy-400-own-id"><system-out>Falls back to initialize.</system-out></testcase>
    <testcase classname="gauntlet" name="py2-auto/legacy-400-text"><system-out>Falls back to initialize.</system-out></testcase>
    <testcase classname="gauntlet" name="py2-auto/legacy-200-list"><system-out>Falls back to initialize.</system-out></testcase>
    <testcase classname="gauntlet" name="py2-auto/legacy-404-text"><system-out>Falls back to initialize.</system-out></testcase>
    <testcase classname="gauntlet" name="py2-auto/legacy-400-null-id"><system-out>Falls back to initialize.</system-out></testcase>
    <testcase classname="gauntlet" name="py2-auto/legacy-500"><system-out>Falls back to initialize.</system-out></testcase>
    <testcase classname="gauntlet" name="py2-auto/legacy-422"><system-out>Falls back to initialize.</system-out></testcase>
    <testcase classname="gauntlet" name="py2-auto/counter-offer"><system-out>Goes on, with the selected version in its header.</system-out></testcase>
    <testcase classname="gauntlet" name="py2-auto/unsupported-offer"><system-out>Sends nothing more.</system-out></testcase>
    <testcase classname="gauntlet" name="py2-auto/header-mismatch"><skipped message="initialize followed -32020 to server/discover."></skipped></testcase>
    <testcase classname="gauntlet" name="py2-auto/future-version"><system-out>Does not fall back.</system-out></testcase>
    <testcase classname="gauntlet" name="py2-auto/session-ends"><skipped message="After a 404 for its session, the client sent resources/read with the same session id."></skipped></testcase>
    <testcase classname="gauntlet" name="py2-auto/era-changes"><skipped message="After a legacy refusal it sent another modern resources/read."></skipped></testcase>
    <testcase classname="gauntlet" name="py2-pinned/legacy-200-error"><skipped message="It speaks only the modern era."></skipped></testcase>
    <testcase classname="gauntlet" name="py2-pinned/legacy-400-own-id"><skipped message="It speaks only the modern era."></skipped></testcase>
    <testcase classname="gauntlet" name="py2-pinned/legacy-400-text"><skipped message="It speaks only the modern era."></skipped></testcase>
    <testcase classname="gauntlet" name="py2-pinned/legacy-200-list"><skipped message="It speaks only the modern era."></skipped></testcase>
    <testcase classname="gauntlet" name="py2-pinned/legacy-404-text"><skipped message="It speaks only the modern era."></skipped></testcase>
    <testcase classname="gauntlet" name="py2-pinned/legacy-400-null-id"><skipped message="It speaks only the modern era."></skipped></testcase>
    <testcase classname="gauntlet" name="py2-pinned/legacy-500"><skipped message="It speaks only the modern era."></skipped></testcase>
    <testcase classname="gauntlet" name="py2-pinned/legacy-422"><skipped message="It speaks only the modern era."></skipped></testcase>
    <testcase classname="gauntlet" name="py2-pinned/counter-offer"><skipped message="It speaks only the modern era."></skipped></testcase>
    <testcase classname="gauntlet" name="py2-pinned/unsupported-offer"><skipped message="It speaks only the modern era."></skipped></testcase>
    <testcase classname="gauntlet" name="py2-pinned/header-mismatch"><system-out>Does not fall back.</system-out></testcase>
    <testcase classname="gauntlet" name="py2-pinned/future-version"><system-out>Does not fall back.</system-out></testcase>
    <testcase classname="gauntlet" name="py2-pinned/session-ends"><skipped message="It speaks only the modern era."></skipped></testcase>
    <testcase classname="gauntlet" name="py2-pinned/era-changes"><skipped message="It speaks only the modern era."></skipped></testcase>
    <testcase classname="gauntlet" name="go1.6-client/legacy-200-error"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="go1.6-client/legacy-400-own-id"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="go1.6-client/legacy-400-text"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="go1.6-client/legacy-200-list"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="go1.6-client/legacy-404-text"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="go1.6-client/legacy-400-null-id"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="go1.6-client/legacy-500"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="go1.6-client/legacy-422"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="go1.6-client/counter-offer"><system-out>Goes on, with the selected version in its header.</system-out></testcase>
    <testcase classname="gauntlet" name="go1.6-client/unsupported-offer"><system-out>Sends nothing more.</system-out></testcase>
    <testcase classname="gauntlet" name="go1.6-client/header-mismatch"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="go1.6-client/future-version"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="go1.6-client/session-ends"><skipped message="It went no further after prompts/get got 404, -32001 Session not found."></skipped></testcase>
    <testcase classname="gauntlet" name="go1.6-client/era-changes"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="go1.9-legacy/legacy-200-error"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="go1.9-legacy/legacy-400-own-id"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="go1.9-legacy/legacy-400-text"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="go1.9-legacy/legacy-200-list"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="go1.9-legacy/legacy-404-text"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="go1.9-legacy/legacy-400-null-id"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="go1.9-legacy/legacy-500"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="go1.9-legacy/legacy-422"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="go1.9-legacy/counter-offer"><system-out>Goes on, with the selected version in its header.</system-out></testcase>
    <testcase classname="gauntlet" name="go1.9-legacy/unsupported-offer"><system-out>Sends nothing more.</system-out></testcase>
    <testcase classname="gauntlet" name="go1.9-legacy/header-mismatch"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="go1.9-legacy/future-version"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="go1.9-legacy/session-ends"><skipped message="It went no further after prompts/get got 404, -32001 Session not found."></skipped></testcase>
    <testcase classname="gauntlet" name="go1.9-legacy/era-changes"><skipped message="It speaks only the legacy era."></skipped></testcase>
    <testcase classname="gauntlet" name="go1.9-auto/legacy-200-error"><system-out>Falls back to initialize.</system-out></testcase>
    <testcase classname="gauntlet" name="go1.9-auto/legacy-400-own-id"><system-out>Falls back to initialize.</system-out></testcase>
    <testcase classname="gauntlet" name="go1.9-auto/legacy-400-text"><system-out>Falls back to initialize.</system-out></testcase>
    <testcase classname="gauntlet" name="go1.9-auto/legacy-200-list"><system-out>Falls back to initialize.</system-out></testcase>
    <testcase classname="gauntlet" name="go1.9-auto/legacy-404-text"><system-out>Falls back to initialize.</system-out></testcase>
    <testcase classname="gauntlet" name="go1.9-auto/legacy-400-null-id"><system-out>Falls back to initialize.</system-out></testcase>
    <testcase classname="gauntlet" name="go1.9-auto/legacy-500"><system-out>Falls back to initialize.</system-out></testcase>
    <testcase classname="gauntlet" name="go1.9-auto/legacy-422"><system-out>Falls back to initialize.</system-out></testcase>
    <testcase classname="gauntlet" name="go1.9-auto/counter-offer"><system-out>Goes on, with the selected version in its header.</system-out></testcase>
    <testcase classname="gauntlet" name="go1.9-auto/unsupported-offer"><system-out>Sends nothing more.</system-out></testcase>
    <testcase classname="gauntlet" name="go1.9-auto/header-mismatch"><skipped message="initialize followed -32020 to server/discover."></skipped></testcase>
    <testcase classname="gauntlet" name="go1.9-auto/future-version"><skipped message="initialize followed -32022 to server/discover."></skipped></testcase>
    <testcase classname="gauntlet" name="go1.9-auto/session-ends"><skipped message="It went no further after prompts/get got 404, -32001 Session not found."></skipped></testcase>
    <testcase classname="gauntlet" name="go1.9-auto/era-changes"><skipped message="After a legacy refusal it sent another modern resources/read."></skipped></testcase>
    <testcase classname="gauntlet" name="go1.9-sse-client/legacy-200-error"><skipped message="It speaks only HTTP+SSE."></skipped></testcase>
    <testcase classname="gauntlet" name="go1.9-sse-client/legacy-400-own-id"><skipped message="It speaks only HTTP+SSE."></skipped></testcase>
    <testcase classname="gauntlet" name="go1.9-sse-client/legacy-400-text"><skipped message="It speaks only HTTP+SSE."></skipped></testcase>
    <testcase classname="gauntlet" name="go1.9-sse-client/legacy-200-list"><skipped message="It speaks only HTTP+SSE."></skipped></testcase>
    <testcase classname="gauntlet" name="go1.9-sse-client/legacy-404-text"><skipped message="It speaks only HTTP+SSE."></skipped></testcase>
    <testcase classname="gauntlet" name="go1.9-sse-client/legacy-400-null-id"><skipped message="It speaks only HTTP+SSE."></skipped></testcase>
    <testcase classname="gauntlet" name="go1.9-sse-client/legacy-500"><skipped message="It speaks only HTTP+SSE."></skipped></testcase>
    <testcase classname="gauntlet" name="go1.9-sse-client/legacy-422"><skipped message="It speaks only HTTP+SSE."></skipped></testcase>
    <testcase classname="gauntlet" name="go1.9-sse-client/counter-offer"><skipped message="It speaks only HTTP+SSE."></skipped></testcase>
    <testcase classname="gauntlet" name="go1.9-sse-client/unsupported-offer"><skipped message="It speaks only HTTP+SSE."></skipped></testcase>
    <testcase classname="gauntlet" name="go1.9-sse-client/header-mismatch"><skipped message="It speaks only HTTP+SSE."></skipped></testcase>
    <testcase classname="gauntlet" name="go1.9-sse-client/future-version"><skipped message="It speaks only HTTP+SSE."></skipped></testcase>
    <testcase classname="gauntlet" name="go1.9-sse-client/session-ends"><skipped message="It speaks only HTTP+SSE."></skipped></testcase>
    <testcase classname="gauntlet" name="go1.9-sse-client/era-changes"><skipped message="It speaks only HTTP+SSE."></skipped></testcase>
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
    <testcase classname="handover" name="table"><system-out>Conversations opened on one build and continued on another: 179 held, 361 broke, and 21 not run.</system-out></testcase>
  </testsuite>
  <testsuite name="load" tests="1" failures="0" errors="0" skipped="1">
    <testcase classname="load" name="load"><skipped message="The lab file has nothing to load."></skipped></testcase>
  </testsuite>
  <testsuite name="deviations" tests="11" failures="0" errors="0" skipped="0">
    <testcase classname="deviations" name="auto-falls-back-on-modern-error"/>
    <testcase classname="deviations" name="auto-gives-up-on-500"/>
    <testcase classname="deviations" name="keeps-ended-session"/>
    <testcase classname="deviations" name="auto-keeps-old-era"/>
    <testcase classname="deviations" name="python-keeps-ended-session"/>
    <testcase classname="deviations" name="python-falls-back-on-header-mismatch"/>
    <testcase classname="deviations" name="python-keeps-old-era"/>
    <testcase classname="deviations" name="go-falls-back-on-modern-errors"/>
    <testcase classname="deviations" name="go-keeps-old-era"/>
    <testcase classname="deviations" name="python-opens-session-on-refusal"/>
    <testcase classname="deviations" name="go-stateless-issues-sessions"/>
  </testsuite>
  <testsuite name="rules" tests="12" failures="0" errors="0" skipped="12">
    <testcase classname="rules" name="fleet/request-state"><skipped message="No request was retried with a requestState."></skipped></testcase>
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
  <testsuite name="accepted" tests="2" failures="0" errors="0" skipped="2">
    <testcase classname="accepted" name="fleet/mixed-features on three-languages-dual"><skipped message="Each SDK is left at its defaults, and those declare different capabilities: Go adds logging, and Python omits listChanged on the legacy lane. A real fleet that mixes languages should align them."></skipped></testcase>
    <testcase classname="accepted" name="fleet/mixed-features on three-languages-era-aware"><skipped message="Each SDK is left at its defaults, and those declare different capabilities: Go adds logging, and Python omits listChanged on the legacy lane. A real fleet that mixes languages should align them."></skipped></testcase>
  </testsuite>
</testsuites>

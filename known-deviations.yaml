# yaml-language-server: $schema=schemas/deviations.schema.json
#
# Where the SDKs behind the built-in clients and servers depart from the specification. An entry keeps its finding from
# failing the run, and fails the run itself once a subject no longer shows it in the place that `seenIn` names.
deviations:
  - id: auto-falls-back-on-header-mismatch
    sdk: "@modelcontextprotocol/client 2.6.0"
    subjects: [sdk2-auto]
    outcome: degraded
    seenIn: sdk2-auto/drops-{version,method}-header
    reason: >-
      In auto mode it falls back to initialize on -32020, which only a modern server sends, so a proxy that drops a
      header downgrades it silently.
    spec: https://modelcontextprotocol.io/specification/2026-07-28/basic/transports/streamable-http#backward-compatibility
    exchange: |
      > server/discover, with MCP-Protocol-Version, Mcp-Method and _meta
      < 400 {"error":{"code":-32020,"message":"…"}}
      > initialize

  - id: auto-falls-back-on-modern-error
    sdk: "@modelcontextprotocol/client 2.6.0"
    subjects: [sdk2-auto]
    rule: client/fallback-on-modern-error
    seenIn: gauntlet
    reason: In auto mode it answers -32020 with initialize, although that code proves that the server is modern.
    spec: https://modelcontextprotocol.io/specification/2026-07-28/basic/transports/streamable-http#backward-compatibility
    exchange: |
      > server/discover
      < 400 {"error":{"code":-32020,"message":"The Mcp-Method header is missing."}}
      > initialize

  - id: auto-gives-up-on-500
    sdk: "@modelcontextprotocol/client 2.6.0"
    subjects: [sdk2-auto]
    rule: client/no-fallback
    seenIn: gauntlet
    reason: >-
      In auto mode it takes a 500 for an outage, so it cannot reach a legacy server that answers an unknown method
      with one. The spec says that anything but a modern error identifies a legacy server, though its matrix names 4xx.
    spec: https://modelcontextprotocol.io/specification/2026-07-28/basic/versioning#backward-compatibility-with-initialization-based-versions
    exchange: |
      > server/discover
      < 500 {"message":"No handler for that request."}
      (no initialize follows)

  - id: keeps-ended-session
    sdk: "@modelcontextprotocol/sdk 1.10.2 to 1.32.3, @modelcontextprotocol/client 2.6.0"
    subjects: [sdk-2024-11-05, sdk-2025-03-26, sdk-2025-06-18, sdk-2025-11-25, sdk2-default, sdk2-auto]
    rule: client/session-not-renewed
    seenIn: gauntlet
    reason: After a session's 404 it reports the error and keeps the session id, so the application has to reconnect.
    spec: https://modelcontextprotocol.io/specification/2025-11-25/basic/transports#session-management
    exchange: |
      > prompts/get, with Mcp-Session-Id
      < 404 {"error":{"code":-32001,"message":"Session not found"}}
      > resources/read, with the same Mcp-Session-Id

  - id: auto-keeps-old-era
    sdk: "@modelcontextprotocol/client 2.6.0"
    subjects: [sdk2-auto]
    rule: client/era-not-rechecked
    seenIn: gauntlet
    reason: It settles the era once, when it connects, so after a rollback every request fails until it reconnects.
    spec: https://modelcontextprotocol.io/specification/2026-07-28/basic/versioning#backward-compatibility-with-initialization-based-versions
    exchange: |
      > prompts/get at 2026-07-28, after earlier ones worked
      < 400 {"error":{"code":-32000,"message":"A session id is required."}}
      > resources/read at 2026-07-28

# yaml-language-server: $schema=../schemas/deviations.schema.json
#
# Where the Python and Go SDKs depart from the specification. After a change, run `npm run generate`.
deviations:
  - id: python-keeps-ended-session
    sdk: mcp (Python) 1.30.0 and 2.4.1
    subjects: [py1-client, py2-legacy, py2-auto]
    rule: client/session-not-renewed
    seenIn: gauntlet
    reason: After a session's 404 it reports the error and keeps the session id, so the application has to reconnect.
    spec: https://modelcontextprotocol.io/specification/2025-11-25/basic/transports#session-management
    exchange: |
      > prompts/get, with Mcp-Session-Id
      < 404 {"error":{"code":-32001,"message":"Session not found"}}
      > resources/read, with the same Mcp-Session-Id

  - id: python-falls-back-on-header-mismatch
    sdk: mcp (Python) 2.4.1
    subjects: [py2-auto]
    rule: client/fallback-on-modern-error
    seenIn: gauntlet
    reason: >-
      In auto mode, its default, it answers -32020 with initialize, although that code proves that the server is
      modern. A proxy that drops a header therefore downgrades it silently.
    spec: &fallback https://modelcontextprotocol.io/specification/2026-07-28/basic/transports/streamable-http#backward-compatibility
    exchange: |
      > server/discover
      < 400 {"error":{"code":-32020,"message":"The Mcp-Method header is missing."}}
      > initialize

  - id: python-keeps-old-era
    sdk: mcp (Python) 2.4.1
    subjects: [py2-auto]
    rule: client/era-not-rechecked
    seenIn: gauntlet
    reason: &settled It settles the era once, when it connects, so after a rollback every request fails until it reconnects.
    spec: &era https://modelcontextprotocol.io/specification/2026-07-28/basic/versioning#backward-compatibility-with-initialization-based-versions
    exchange: &rollback |
      > prompts/get at 2026-07-28, after earlier requests worked
      < 400 {"error":{"code":-32000,"message":"A session id is required."}}
      > resources/read at 2026-07-28

  - id: go-falls-back-on-modern-errors
    sdk: go-sdk 1.9.1
    subjects: [go1.9-auto]
    rule: client/fallback-on-modern-error
    seenIn: gauntlet
    reason: >-
      Connect sends initialize after -32020, and after a -32022 that lists no version it speaks, although both codes
      prove that the server is modern.
    spec: *fallback
    exchange: |
      > server/discover
      < 400 {"error":{"code":-32022,"data":{"supported":["2099-01-01"],"requested":"2026-07-28"}}}
      > initialize, proposing 2025-11-25

  - id: go-keeps-old-era
    sdk: go-sdk 1.9.1
    subjects: [go1.9-auto]
    rule: client/era-not-rechecked
    seenIn: gauntlet
    reason: *settled
    spec: *era
    exchange: *rollback

  - id: python-opens-session-on-refusal
    sdk: mcp (Python) 1.30.0
    subjects: [py1]
    rule: session/stray-id
    seenIn: probe
    reason: >-
      A server with sessions puts a fresh session id on its refusal of a request that has none, although the spec
      assigns one only with the result of initialize. Every discovery draws one. This is advice: no client fails by it.
    spec: &sessions https://modelcontextprotocol.io/specification/2025-11-25/basic/transports#session-management
    exchange: |
      > server/discover, without Mcp-Session-Id
      < 400 {"error":{"code":-32600,"message":"Bad Request: Missing session ID"}}, with a new Mcp-Session-Id

  - id: go-stateless-issues-sessions
    sdk: go-sdk 1.6.1
    subjects: [go1.6-stateless]
    rule: session/end
    seenIn: probe
    reason: >-
      With Stateless set it still issues a session id and accepts DELETE for it, but then goes on serving that id. An
      ended session must get 404. This is advice: no client fails by it. 1.9.1 issues no id.
    spec: *sessions
    exchange: |
      > initialize
      < 200, with Mcp-Session-Id
      > DELETE, with that id
      < 204
      > ping, with that id
      < 200

  - id: go-notifies-before-acknowledging
    sdk: go-sdk 1.9.1
    subjects: [go1.9-stateless, go1.9-modern]
    rule: modern/subscription
    reason: >-
      Server.subscriptionsListen registers the listener before it sends the acknowledgement, so a change at that moment
      overtakes it. To provoke the race, open subscriptions in a loop while another client keeps changing the tools.
    spec: https://modelcontextprotocol.io/specification/2026-07-28/basic/patterns/subscriptions#acknowledgment
    exchange: |
      > subscriptions/listen, for toolsListChanged
      < notifications/tools/list_changed
      < notifications/subscriptions/acknowledged

# True findings about the cross-SDK lab's own fleets, which break no rule of the specification.
- rule: fleet/mixed-features
  where: three-languages-dual
  reason: &defaults >-
    Each SDK is left at its defaults, and those declare different capabilities: Go adds logging, and Python omits
    listChanged on the legacy lane. A real fleet that mixes languages should align them.
- { rule: fleet/mixed-features, where: three-languages-era-aware, reason: *defaults }

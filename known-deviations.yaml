# yaml-language-server: $schema=schemas/deviations.schema.json
#
# Where the SDKs behind the built-in clients and servers depart from the specification. An entry keeps its finding from
# failing the run, and fails the run itself once a subject no longer shows it in the place that `seenIn` names.
deviations: []

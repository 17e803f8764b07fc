servers:
  mine: { builtin: dual-sessions }

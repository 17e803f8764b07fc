servers:
  old: { command: node old.js, replicas: 2 }
  new: { command: node new.js, replicas: 2 }
call: { tool: stock, arguments: { item: tea } }

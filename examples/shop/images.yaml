servers:
  old: { image: "shop:old", port: 3000, replicas: 2 }
  new: { image: "shop:new", port: 3000, replicas: 2 }
call: { tool: stock, arguments: { item: tea } }

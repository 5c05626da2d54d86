-- A ruinous addition to plain.lua: a slip in `scale` puts a river every few metres.
loam.river("rills", { scale = 20, count = 8, width = 3 })

std = "lua54"
max_line_length = 120
read_globals = { "loam" }
exclude_files = { "**/target" }

-- The sandbox has none of these.
not_globals = { "io", "os", "debug", "package", "dofile", "loadfile" }

-- The definitions declare the API for editors, with functions that have no bodies.
files["scripts/definitions"] = { globals = { "creature", "loam", "site", "world" }, unused = false, max_line_length = false }
files["benches/luanti"] = { read_globals = { "minetest", "vector" } }
files["benches/workloads/*.script.lua"] = { read_globals = { "world" } }

rockspec_format = "3.0"
package = "turnstone"
version = "2.0.0-1"

-- `luarocks make` builds from this folder, and fetches nothing.
source = { url = "file://." }
description = { summary = "A client for the Turnstone battle server" }

-- The game hands in its sockets and its JSON codec, so neither is required here.
dependencies = { "lua >= 5.1, < 5.5" }

-- LuaRocks finds the modules by itself.
build = { type = "builtin" }

-- Only what Lua 5.1 to 5.4 and LuaJIT all have.
std = "min"
max_line_length = 100

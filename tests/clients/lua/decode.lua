-- Usage: decode.lua FILE
--
-- Decodes a corpus of compact frames, and compares each with what the JSON codec gives.
local Decoder = require("turnstone.compact")
local json = require("dkjson")

-- See clients/lua/turnstone/state.lua.
local jit = rawget(_G, "jit")
if jit then
  jit.off(true, true)
end

local number_type = rawget(math, "type") or type

local BYTES = {}
for byte = 0, 255 do
  BYTES[("%02x"):format(byte)], BYTES[("%02X"):format(byte)] = string.char(byte), string.char(byte)
end

local function same(one, other)
  if type(one) == "number" and one == other then
    return math.abs(one) >= 2 ^ 53 or number_type(one) == number_type(other)
  elseif type(one) ~= "table" or type(other) ~= "table" then
    return one == other
  end

  for key, member in pairs(one) do
    if not same(member, other[key]) then
      return false
    end
  end
  for key in pairs(other) do
    if one[key] == nil then
      return false
    end
  end
  return getmetatable(one).__jsontype == getmetatable(other).__jsontype
end

local decoder, count = Decoder.new(json), 0
for line in io.lines(arg[1]) do
  local hex, text = line:match("^(%x*)\t(.*)$")
  if hex then
    local decoded, message = pcall(decoder.decode, decoder, (hex:gsub("..", BYTES)))
    if text == "!" then
      assert(not decoded and message:find("^a compact frame "), line)
    else
      assert(decoded and same(message, text ~= "" and json.decode(text) or nil), line)
    end
    count = count + 1
  else
    decoder = Decoder.new(json)
  end
end
print(count .. " passed")

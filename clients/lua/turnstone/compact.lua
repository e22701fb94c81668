-- Decodes the compact encoding, which docs/compact.md in Turnstone's source specifies.

--- One connection's decoder. It is of no use once it has raised an error.
---@class turnstone.Decoder
---@field private entries table<integer, any> As defined. Each table in one is `{hole}`, `{echo}`,
--- `{items}` or `{keys, items}`, and null is NULL.
---@field private null any What the game's JSON codec gives for null.
---@field private list_metatable table? With which that codec marks lists.
---@field private object_metatable table?
---@field private frame string
---@field private at integer The next byte.
---@field private defining boolean
---@field private values_left integer
---@field private registers table<integer, any>
local Decoder = {}
Decoder.__index = Decoder

Decoder.FRAME_BYTES_MAX = 16 * 1024 * 1024

local ENTRIES_MAX = 8192
local DEPTH_MAX = 64
local MESSAGE_VALUES_MAX = 1000000
local DEFINITION_VALUES_MAX = 1024
local DEFINITION_BYTES_MAX = 8192
local VARINT_BYTES_MAX = 8
local DIVISORS = { [0] = 1, 10, 100, 1000, 10000 }
local NULL = {}

-- The first tag of each kind.
local ENTRY, FAR_ENTRY, WIDE_NUMBER, SHORT_LIST, POSITIVE, NEGATIVE = 96, 160, 192, 208, 220, 225
local NULL_TAG, FALSE, TRUE, STRING, NUMERAL, LIST, OBJECT = 230, 231, 232, 233, 234, 235, 236
local RUN, RISING, DEFINITION, HOLE, ECHO = 237, 238, 239, 240, 248

-- The well-formed sequences of more than one byte, as RFC 3629 lists them.
local UTF8 = {
  "[\194-\223][\128-\191]",
  "\224[\160-\191][\128-\191]",
  "[\225-\236\238\239][\128-\191][\128-\191]",
  "\237[\128-\159][\128-\191]",
  "\240[\144-\191][\128-\191][\128-\191]",
  "[\241-\243][\128-\191][\128-\191][\128-\191]",
  "\244[\128-\143][\128-\191][\128-\191]",
}

local function check(condition, fault)
  if not condition then
    error("a compact frame " .. fault, 0)
  end
end

local function is_utf8(text)
  for _, sequence in ipairs(UTF8) do
    if not text:find("[\128-\255]") then
      return true
    end
    text = text:gsub(sequence, " ")
  end
  return not text:find("[\128-\255]")
end

local function is_json_number(text)
  local whole, rest = text:match("^%-?(%d+)(.*)$")
  return whole
    and not whole:find("^0.")
    and (rest:gsub("^%.%d+", ""):gsub("^[eE][+-]?%d+$", "")) == ""
end

-- From Lua 5.3 on, a whole number must come out as an integer, as it does from JSON.
local function divide(number, divisor)
  return number % divisor == 0 and math.floor(number / divisor) or number / divisor
end

---@param json { decode: fun(text: string): any } The codec whose results are to be matched.
---@return turnstone.Decoder
function Decoder.new(json)
  local samples = json.decode("[{},null]")
  return setmetatable({
    entries = {},
    null = samples[2],
    list_metatable = getmetatable(samples),
    object_metatable = getmetatable(samples[1]),
  }, Decoder)
end

--- Raises an error if the frame breaks a rule.
---@param frame string
---@return table? message Unless the frame only defines.
function Decoder:decode(frame)
  check(#frame <= Decoder.FRAME_BYTES_MAX, "is too long")
  self.frame, self.at, self.registers, self.defining = frame, 1, {}, true
  while frame:byte(self.at) == DEFINITION do
    self.at = self.at + 1
    local number = self:varint()
    check(number < ENTRIES_MAX, "defines too high an entry")
    check((frame:byte(self.at) or 0) < HOLE, "defines an entry that is only a hole or an echo")
    self.values_left = DEFINITION_VALUES_MAX
    local start = self.at
    self.entries[number] = self:read(0)
    check(self.at - start <= DEFINITION_BYTES_MAX, "has too long a definition")
  end
  if self.at > #frame then
    return nil
  end

  self.defining, self.values_left = false, MESSAGE_VALUES_MAX
  local message, is_object = self:read(0)
  check(is_object, "holds no object")
  check(self.at > #frame, "has bytes after its message")
  return message
end

---@private
function Decoder:byte()
  local byte = self.frame:byte(self.at)
  check(byte, "ends early")
  self.at = self.at + 1
  return byte
end

---@private
function Decoder:varint()
  local sum, scale = 0, 1
  for _ = 1, VARINT_BYTES_MAX do
    local byte = self:byte()
    sum, scale = sum + byte % 128 * scale, scale * 128
    if byte < 128 and sum < 2 ^ 53 then
      return sum
    end
  end
  check(false, "has too large a varint")
end

---@private
function Decoder:text()
  local length = self:varint()
  check(self.at + length <= #self.frame + 1, "ends early")
  local text = self.frame:sub(self.at, self.at + length - 1)
  check(is_utf8(text), "has text that is not UTF-8")
  self.at = self.at + length
  return text
end

---@private
function Decoder:count()
  check(self.values_left > 0, "has too many values")
  self.values_left = self.values_left - 1
end

--- Reads a value that is inside `depth` lists and objects: an entry while defining, and otherwise a
--- value for the game.
---@private
---@return any value
---@return boolean? is_object
function Decoder:read(depth)
  local tag = self:byte()
  if tag >= ENTRY and tag < WIDE_NUMBER then
    local number = tag < FAR_ENTRY and tag - ENTRY or (tag - FAR_ENTRY) * 256 + self:byte()
    local entry = self.entries[number]
    check(entry ~= nil, "names an entry that is not defined")
    check(not self.defining or type(entry) == "string", "defines an entry from another")
    return self:fill(entry, depth)
  end

  self:count()
  if tag < ENTRY then
    return tag
  elseif tag < SHORT_LIST then
    return (tag - WIDE_NUMBER) * 256 + self:byte()
  elseif tag < POSITIVE then
    return self:list(tag - SHORT_LIST, depth, Decoder.read)
  elseif tag < NEGATIVE then
    return divide(self:varint(), DIVISORS[tag - POSITIVE])
  elseif tag < NULL_TAG then
    return -divide(self:varint(), DIVISORS[tag - NEGATIVE])
  elseif tag < DEFINITION then
    return self:read_single(tag, depth)
  end

  check(self.defining and tag >= HOLE, "has a tag out of place")
  return tag < ECHO and { hole = tag - HOLE } or { echo = tag - ECHO }
end

--- Reads a value of a kind that has only one tag.
---@private
function Decoder:read_single(tag, depth)
  if tag == FALSE or tag == TRUE then
    return tag == TRUE
  elseif tag == STRING then
    return self:text()
  elseif tag == NUMERAL then
    local numeral = self:text()
    check(is_json_number(numeral), "has a malformed number")
    return tonumber(numeral)
  elseif tag == LIST then
    return self:list(self:varint(), depth, Decoder.read)
  elseif tag == OBJECT then
    return self:object(self:varint(), depth)
  elseif tag == RUN then
    local first = self:byte()
    return self:list(self:byte(), depth, function(_, _, at)
      self:count()
      return first + at - 1
    end)
  elseif tag == RISING then
    local sum = 0.0
    return self:list(self:varint(), depth, function()
      self:count()
      sum = sum + self:varint()
      return divide(sum, 10000)
    end)
  end
  return self.defining and NULL or self.null
end

---@private
---@param item fun(self: turnstone.Decoder, depth: integer, at: integer): any
function Decoder:list(count, depth, item)
  check(depth < DEPTH_MAX, "is too deep")
  local items = {}
  for at = 1, count do
    items[at] = item(self, depth + 1, at)
  end
  return self.defining and { items = items } or setmetatable(items, self.list_metatable)
end

---@private
function Decoder:object(count, depth)
  check(depth < DEPTH_MAX, "is too deep")
  local object = self.defining and { keys = {}, items = {} }
    or setmetatable({}, self.object_metatable)
  for at = 1, count do
    local key = self:read(depth + 1)
    check(type(key) == "string", "has a key that is not a string")
    self.values_left = self.values_left + 1
    if self.defining then
      object.keys[at], object.items[at] = key, self:read(depth + 1)
    else
      object[key] = self:read(depth + 1)
    end
  end
  return object, true
end

--- Makes a fresh copy of an entry, and reads what fills its holes.
---@private
---@return any value
---@return boolean? is_object
function Decoder:fill(entry, depth)
  if type(entry) == "table" and entry.hole then
    local value = self:read(depth)
    self.registers[entry.hole] = value
    return value
  end

  self:count()
  if type(entry) ~= "table" then
    return entry
  elseif entry == NULL then
    return self.null
  elseif entry.echo then
    check(type(self.registers[entry.echo]) == "number", "echoes what is not a number")
    return self.registers[entry.echo]
  end

  check(depth < DEPTH_MAX, "is too deep")
  local keys, copy = entry.keys, {}
  for at, item in ipairs(entry.items) do
    copy[keys and keys[at] or at] = self:fill(item, depth + 1)
  end
  if keys then
    return setmetatable(copy, self.object_metatable), true
  end
  return setmetatable(copy, self.list_metatable)
end

return Decoder

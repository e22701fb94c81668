-- Finds the time that a game's updates leave out. Engines cap a frame's time, and a phone's steady
-- clock stops while it sleeps, but the calendar goes on.

local calendar = {}

-- The calendar counts whole seconds, so a smaller difference may be its rounding.
local DOUBT_MS = 2000

--- Returns a function to call at each update. It gives the most that may have been left out, or 0.
---@param seconds (fun(): number)? Nil where there is no calendar.
---@return fun(elapsed_ms: number): number
function calendar.watch(seconds)
  local last
  return function(elapsed_ms)
    local now = seconds and seconds()
    local missed_ms = last and (now - last) * 1000 - elapsed_ms or 0
    last = now
    return missed_ms > DOUBT_MS and missed_ms + 1000 or 0
  end
end

return calendar

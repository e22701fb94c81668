-- luacheck: globals love
function love.conf(settings)
  for _, module in ipairs({ "window", "graphics", "audio", "sound", "joystick", "video" }) do
    settings.modules[module] = false
  end
end

-- LÖVE's own handler would wait for someone to read the message.
function love.errorhandler(message)
  io.stderr:write(debug.traceback(tostring(message)), "\n")
  os.exit(1)
end

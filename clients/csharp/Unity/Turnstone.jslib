// The browser's side of WebGLSockets.cs. Events wait here until C# asks for them, so nothing calls
// back into the game. It is ES5, which is all that some versions of Unity's Emscripten read.
mergeInto(LibraryManager.library, {
  $turnstoneSockets: { lastHandle: 0, byHandle: {} },

  // Starts to connect, and returns a handle.
  TurnstoneOpen__deps: ["$turnstoneSockets"],
  TurnstoneOpen: function (address) {
    // The values of SocketEventKind.
    var kinds = { opened: 0, text: 1, frame: 2, closed: 3 };
    var waitingBytesMax = 32 << 20;
    var encoder = new TextEncoder();
    var link = { socket: null, events: [], waitingBytes: 0, over: false };

    function add(kind, data) {
      var bytes = typeof data === "string" ? encoder.encode(data) : new Uint8Array(data);
      if (link.over) {
        return;
      }
      if (kind !== kinds.closed && link.waitingBytes + bytes.length > waitingBytesMax) {
        add(kinds.closed, "too much is waiting for the game to call Update");
        link.socket.close();
        return;
      }
      link.over = kind === kinds.closed;
      link.waitingBytes += bytes.length;
      link.events.push({ kind: kind, bytes: bytes });
    }

    try {
      link.socket = new WebSocket(UTF8ToString(address));
      link.socket.binaryType = "arraybuffer";
      link.socket.onopen = function () {
        add(kinds.opened, "");
      };
      link.socket.onmessage = function (event) {
        add(typeof event.data === "string" ? kinds.text : kinds.frame, event.data);
      };
      link.socket.onerror = function () {
        add(kinds.closed, "the connection failed");
      };
      link.socket.onclose = function () {
        add(kinds.closed, "the connection was closed");
      };
    } catch (error) {
      add(kinds.closed, String(error.message));
    }

    turnstoneSockets.byHandle[++turnstoneSockets.lastHandle] = link;
    return turnstoneSockets.lastHandle;
  },

  TurnstoneSend__deps: ["$turnstoneSockets"],
  TurnstoneSend: function (handle, text) {
    var link = turnstoneSockets.byHandle[handle];
    if (link && link.socket && link.socket.readyState === WebSocket.OPEN) {
      link.socket.send(UTF8ToString(text));
    }
  },

  // How many bytes the oldest event has, or -1 if there is none.
  TurnstonePeek__deps: ["$turnstoneSockets"],
  TurnstonePeek: function (handle) {
    var link = turnstoneSockets.byHandle[handle];
    return link && link.events.length > 0 ? link.events[0].bytes.length : -1;
  },

  // Moves the oldest event's bytes to that address, and returns its kind.
  TurnstoneTake__deps: ["$turnstoneSockets"],
  TurnstoneTake: function (handle, bytes) {
    var link = turnstoneSockets.byHandle[handle];
    var event = link.events.shift();
    link.waitingBytes -= event.bytes.length;
    // An address above 2 GiB arrives as a negative number.
    HEAPU8.set(event.bytes, bytes >>> 0);
    return event.kind;
  },

  TurnstoneClose__deps: ["$turnstoneSockets"],
  TurnstoneClose: function (handle) {
    var link = turnstoneSockets.byHandle[handle];
    delete turnstoneSockets.byHandle[handle];
    if (link && link.socket) {
      link.over = true;
      link.socket.close();
    }
  }
});

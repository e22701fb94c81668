using System;
using System.IO;
using System.Net.WebSockets;
using System.Threading.Tasks;

namespace Turnstone
{
    /// <summary>For <c>ws://</c> and <c>wss://</c> addresses, wherever there are threads.</summary>
    public sealed class WebSockets : ISockets
    {
        /// <summary>Sets each connection's options, such as its headers, before it is made.</summary>
        public Action<ClientWebSocketOptions> Configure { get; set; }

        /// <inheritdoc/>
        public Transport Transport => Transport.Web;

        /// <inheritdoc/>
        public bool CarriesFrames => true;

        /// <inheritdoc/>
        public ISocket Connect(string address)
        {
            var url = new Uri(address);
            var socket = new ClientWebSocket();
            Configure?.Invoke(socket.Options);
            return new Connection(socket, url).Start();
        }

        private sealed class Connection : BackgroundSocket
        {
            private readonly ClientWebSocket socket;
            private readonly Uri address;

            public Connection(ClientWebSocket socket, Uri address)
            {
                this.socket = socket;
                this.address = address;
            }

            protected override Task ConnectAsync()
            {
                Stopped.Register(socket.Dispose);
                return socket.ConnectAsync(address, Stopped);
            }

            protected override async Task ReadAsync()
            {
                var buffer = new ArraySegment<byte>(new byte[BufferBytes]);
                var message = new MemoryStream();
                while (true)
                {
                    WebSocketReceiveResult part = await socket.ReceiveAsync(buffer, Stopped);
                    if (part.MessageType == WebSocketMessageType.Close)
                    {
                        return;
                    }
                    if (message.Length + part.Count > CompactDecoder.FrameBytesMax)
                    {
                        throw new IOException("a message is too long");
                    }

                    message.Write(buffer.Array, 0, part.Count);
                    if (part.EndOfMessage)
                    {
                        Deliver(part.MessageType == WebSocketMessageType.Binary
                            ? SocketEvent.OfFrame(message.ToArray())
                            : SocketEvent.OfText(Utf8.GetString(message.GetBuffer(), 0, (int)message.Length)));
                        message.SetLength(0);
                    }
                }
            }

            protected override Task WriteAsync(string text) =>
                socket.SendAsync(new ArraySegment<byte>(Utf8.GetBytes(text)), WebSocketMessageType.Text, true, Stopped);

            protected override Task FinishAsync() =>
                socket.CloseOutputAsync(WebSocketCloseStatus.NormalClosure, "", Stopped);
        }
    }
}

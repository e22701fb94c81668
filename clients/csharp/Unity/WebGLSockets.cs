#if UNITY_WEBGL && !UNITY_EDITOR
using System.Runtime.InteropServices;
using System.Text;

namespace Turnstone
{
    /// <summary>The browser's WebSocket, through Turnstone.jslib, since WebGL has no threads or sockets.</summary>
    public sealed class WebGLSockets : ISockets
    {
        /// <inheritdoc/>
        public Transport Transport => Transport.Web;

        /// <inheritdoc/>
        public bool CarriesFrames => true;

        /// <inheritdoc/>
        public ISocket Connect(string address) => new Connection(TurnstoneOpen(address));

        [DllImport("__Internal")]
        private static extern int TurnstoneOpen(string address);

        [DllImport("__Internal")]
        private static extern void TurnstoneSend(int handle, string text);

        [DllImport("__Internal")]
        private static extern int TurnstonePeek(int handle);

        [DllImport("__Internal")]
        private static extern int TurnstoneTake(int handle, [Out] byte[] bytes);

        [DllImport("__Internal")]
        private static extern void TurnstoneClose(int handle);

        private sealed class Connection : ISocket
        {
            private readonly int handle;

            public Connection(int handle)
            {
                this.handle = handle;
            }

            public void Send(string text) => TurnstoneSend(handle, text);

            public void Dispose() => TurnstoneClose(handle);

            public bool TryReceive(out SocketEvent received)
            {
                int length = TurnstonePeek(handle);
                received = length < 0 ? default(SocketEvent) : Take(new byte[length]);
                return length >= 0;
            }

            private SocketEvent Take(byte[] bytes)
            {
                switch ((SocketEventKind)TurnstoneTake(handle, bytes))
                {
                    case SocketEventKind.Opened: return SocketEvent.Opened();
                    case SocketEventKind.Text: return SocketEvent.OfText(Encoding.UTF8.GetString(bytes));
                    case SocketEventKind.Frame: return SocketEvent.OfFrame(bytes);
                    default: return SocketEvent.Closed(Encoding.UTF8.GetString(bytes));
                }
            }
        }
    }
}
#endif

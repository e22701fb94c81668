using System;
using System.IO;
using System.Net;
using System.Net.Security;
using System.Net.Sockets;
using System.Threading.Tasks;

namespace Turnstone
{
    /// <summary>For <c>HOST:PORT</c> and <c>tls://HOST:PORT</c>. It tries each of a host's addresses.</summary>
    public sealed class TcpSockets : ISockets
    {
        /// <summary>
        /// Judges the server's certificate in place of the system, as for a pinned or private one. It is
        /// called on another thread.
        /// </summary>
        public RemoteCertificateValidationCallback ValidateCertificate { get; set; }

        /// <summary>Finds a host's addresses, in place of the system. It is called on another thread.</summary>
        public Func<string, Task<IPAddress[]>> Resolve { get; set; } = Dns.GetHostAddressesAsync;

        /// <inheritdoc/>
        public Transport Transport => Transport.Tcp;

        /// <inheritdoc/>
        public bool CarriesFrames => true;

        /// <inheritdoc/>
        public ISocket Connect(string address)
        {
            string url = address.Contains("://") ? address : "tcp://" + address;
            if (!Uri.TryCreate(url, UriKind.Absolute, out Uri parsed)
                || (parsed.Scheme != "tcp" && parsed.Scheme != "tls") || parsed.Port <= 0 || parsed.PathAndQuery != "/")
            {
                throw new ArgumentException("an address is HOST:PORT, tls://HOST:PORT, ws://... or wss://...");
            }
            return new Connection(this, parsed).Start();
        }

        private sealed class Connection : BackgroundSocket
        {
            // An address that swallows packets must leave time for the next.
            private const int AddressPatienceMs = 2000;

            private readonly TcpSockets settings;
            private readonly Uri address;
            private Socket socket;
            private Stream stream;

            public Connection(TcpSockets settings, Uri address)
            {
                this.settings = settings;
                this.address = address;
            }

            protected override async Task ConnectAsync()
            {
                string host = address.DnsSafeHost;
                IPAddress[] found = await settings.Resolve(host);
                for (int i = 0; socket == null; i++)
                {
                    IPAddress next = i < found.Length ? found[i] : throw new IOException("the host has no address");
                    socket = await TryAsync(next, isLast: i == found.Length - 1);
                }

                stream = new NetworkStream(socket);
                if (address.Scheme == "tls")
                {
                    var secure = new SslStream(stream, false, settings.ValidateCertificate);
                    Stopped.Register(secure.Dispose);
                    await secure.AuthenticateAsClientAsync(host);
                    stream = secure;
                }
            }

            protected override async Task ReadAsync()
            {
                var buffer = new byte[BufferBytes];
                var splitter = new StreamSplitter(Utf8, Deliver);
                int count;
                while ((count = await stream.ReadAsync(buffer, 0, buffer.Length)) > 0)
                {
                    splitter.Take(buffer, count);
                }
            }

            protected override Task WriteAsync(string text)
            {
                byte[] line = Utf8.GetBytes(text + "\n");
                return stream.WriteAsync(line, 0, line.Length);
            }

            protected override Task FinishAsync()
            {
                socket.Shutdown(SocketShutdown.Send);
                return Task.CompletedTask;
            }

            // Null if it fails and there is another to try.
            private async Task<Socket> TryAsync(IPAddress host, bool isLast)
            {
                Socket attempt = null;
                try
                {
                    attempt = new Socket(host.AddressFamily, SocketType.Stream, ProtocolType.Tcp) { NoDelay = true };
                    Stopped.Register(attempt.Dispose);
                    Task connecting = attempt.ConnectAsync(host, address.Port);
                    if (!isLast && await Task.WhenAny(connecting, Task.Delay(AddressPatienceMs)) != connecting)
                    {
                        attempt.Dispose();
                    }
                    await connecting;
                    return attempt;
                }
                catch (Exception failure)
                    when (!isLast && (failure is SocketException || failure is ObjectDisposedException))
                {
                    attempt?.Dispose();
                    return null;
                }
            }
        }
    }
}

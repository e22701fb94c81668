using System;
using System.Threading.Tasks;

namespace Turnstone
{
    /// <summary>How a <see cref="Client"/> behaves. The client takes a copy.</summary>
    public sealed class ClientOptions
    {
        /// <summary>By default <see cref="WebSockets"/> or <see cref="TcpSockets"/>, as the address asks.</summary>
        public ISockets Sockets { get; set; }

        /// <summary>
        /// Gets a ticket from the studio's backend when the token has expired. If it gives null or fails,
        /// it is asked again later. Without it, an expired token closes the client.
        /// </summary>
        public Func<Task<string>> FreshTicket { get; set; }

        /// <summary>Whether to ask for the compact encoding. Turn it off to read the traffic.</summary>
        public bool Compact { get; set; } = true;

        /// <summary>Between pings, and how long one may go unanswered.</summary>
        public TimeSpan Heartbeat { get; set; } = TimeSpan.FromSeconds(10);

        /// <summary>The first wait before reconnecting, which then doubles.</summary>
        public TimeSpan RetryMin { get; set; } = TimeSpan.FromMilliseconds(250);

        /// <summary>The longest wait before reconnecting.</summary>
        public TimeSpan RetryMax { get; set; } = TimeSpan.FromSeconds(10);

        /// <summary>How long a request waits for its reply. Commands wait for good.</summary>
        public TimeSpan RequestTimeout { get; set; } = TimeSpan.FromSeconds(30);

        /// <summary>Real time in milliseconds, from any start. The game's time scale must not affect it.</summary>
        public Func<double> Clock { get; set; } = new WakefulClock().NowMs;

        /// <summary>Draws from 0 to 1, to spread the waits before reconnecting.</summary>
        public Func<double> Random { get; set; } = new Random().NextDouble;

        internal ClientOptions For(string address)
        {
            if (Heartbeat <= TimeSpan.Zero || RetryMin <= TimeSpan.Zero || RetryMax <= TimeSpan.Zero
                || RequestTimeout <= TimeSpan.Zero || Clock == null || Random == null)
            {
                throw new ArgumentException("The options need a clock, a source of draws, and times above zero.");
            }

            var copy = (ClientOptions)MemberwiseClone();
            bool isWeb = address.StartsWith("ws://", StringComparison.OrdinalIgnoreCase)
                || address.StartsWith("wss://", StringComparison.OrdinalIgnoreCase);
            copy.Sockets = Sockets ?? (isWeb ? (ISockets)new WebSockets() : new TcpSockets());
            return copy;
        }
    }
}

using System;
using Turnstone.Protocol;

namespace Turnstone
{
    /// <summary>Keeps one connection alive: heartbeats, backoff, and following a move to another node.</summary>
    internal sealed class Link
    {
        /// <summary>Pings carry this id, which no other request has.</summary>
        public const long HeartbeatId = 0;

        // Nodes that disagree could otherwise pass a client back and forth at full speed.
        private const int QuickMovesMax = 4;
        private const double ProbeMs = 3000;

        // A longer pause between two updates was time in the background.
        private const double AwayMs = 2500;

        private readonly string home;
        private readonly ClientOptions options;
        private readonly Action opened;
        private readonly Action<Json> received;
        private readonly Action<string> lost;
        private ISocket socket;
        private CompactDecoder decoder;
        private string address;
        private bool heard;
        private int failures;
        private int unansweredPings;

        // Infinite unless the socket is open.
        private double awakeMs = double.PositiveInfinity;

        // When to ping or, without a socket, to dial.
        private double dueMs = double.PositiveInfinity;

        // Since a connection last lasted a heartbeat.
        private int moves;

        /// <summary>After it calls <paramref name="lost"/>, the link is idle until it is told to connect.</summary>
        public Link(string home, ClientOptions options, Action opened, Action<Json> received, Action<string> lost)
        {
            this.home = home;
            this.options = options;
            this.opened = opened;
            this.received = received;
            this.lost = lost;
        }

        /// <summary>When the game was suspended, for as long as what is read may have waited in the socket.</summary>
        public double? AwaySinceMs { get; private set; }

        /// <summary>Connects now, giving up any connection that it has.</summary>
        public void Dial(string node = null)
        {
            Close();
            address = node ?? home;
            decoder = new CompactDecoder();
            Await(options.Heartbeat.TotalMilliseconds);
            try
            {
                socket = options.Sockets.Connect(address);
            }
            catch (Exception failure)
            {
                Lose($"{address}: {failure.Message}");
            }
        }

        /// <summary>
        /// Connects after a wait that grows with each failure. It is partly random, so that a restarted
        /// server's players do not all return at once.
        /// </summary>
        public void Retry(string node = null)
        {
            double longestMs = Math.Min(
                options.RetryMax.TotalMilliseconds, options.RetryMin.TotalMilliseconds * Math.Pow(2, failures++));
            Close();
            address = node ?? home;
            Await(longestMs * (1 + options.Random()) / 2);
        }

        /// <summary>Connects to the node that a move names, with the home address's scheme and path.</summary>
        public void Follow(Goodbye move)
        {
            string node = options.Sockets.Transport == Transport.Web ? move.Web : move.Tcp;
            if (string.IsNullOrEmpty(node))
            {
                node = home;
            }
            else if (!node.Contains("://"))
            {
                int host = home.Contains("://") ? home.IndexOf("://", StringComparison.Ordinal) + 3 : 0;
                int path = home.IndexOf('/', host);
                node = home.Substring(0, host) + node + (path < 0 ? "" : home.Substring(path));
            }

            if (++moves <= QuickMovesMax)
            {
                Dial(node);
            }
            else
            {
                Retry(node);
            }
        }

        /// <summary>Pings now, and gives the connection up unless the server answers soon.</summary>
        public void Probe() => Ping(ProbeMs);

        /// <summary>Notes that the connection has proved good, so that the next retry is a quick one.</summary>
        public void Succeed() => failures = 0;

        public void Send(Json request, long id)
        {
            request["id"] = id;
            socket?.Send(request.ToString());
        }

        public void Close()
        {
            socket?.Dispose();
            socket = null;
            dueMs = awakeMs = double.PositiveInfinity;
            AwaySinceMs = null;
            unansweredPings = 0;
        }

        /// <summary>Pings if the game has been suspended. All that waited comes ahead of the reply.</summary>
        public void NoticeAbsence()
        {
            double lastMs = awakeMs;
            awakeMs = double.IsInfinity(lastMs) ? lastMs : options.Clock();
            if (awakeMs <= lastMs + AwayMs)
            {
                return;
            }

            AwaySinceMs = AwaySinceMs ?? lastMs;
            if (heard)
            {
                Await(options.Heartbeat.TotalMilliseconds);
            }
            SendPing();
        }

        /// <summary>Notes the reply to a ping. Returns whether it has ended <see cref="AwaySinceMs"/>.</summary>
        public bool CatchUp()
        {
            bool caughtUp = --unansweredPings <= 0 && AwaySinceMs != null;
            AwaySinceMs = caughtUp ? null : AwaySinceMs;
            return caughtUp;
        }

        /// <summary>Handles the socket's oldest event. Returns whether there was one.</summary>
        public bool Poll()
        {
            if (socket == null || !socket.TryReceive(out SocketEvent next))
            {
                return false;
            }

            heard = true;
            if (next.Kind == SocketEventKind.Opened)
            {
                awakeMs = options.Clock();
                opened();
            }
            else if (next.Kind == SocketEventKind.Closed)
            {
                Lose($"{address}: {next.Text}");
            }
            else
            {
                Read(next);
            }
            return true;
        }

        // Silence is judged by an unanswered ping, not by the time passed, since a game may be suspended.
        public void Tick()
        {
            if (options.Clock() < dueMs)
            {
                return;
            }

            if (socket == null)
            {
                Dial(address);
            }
            else if (heard)
            {
                moves = 0;
                Ping(options.Heartbeat.TotalMilliseconds);
            }
            else
            {
                Lose("the server does not answer");
            }
        }

        private void Read(SocketEvent next)
        {
            Json message;
            try
            {
                message = next.Kind == SocketEventKind.Text ? Json.Parse(next.Text) : decoder.Decode(next.Frame);
            }
            catch (FormatException)
            {
                message = Json.Null;
            }

            if (message?["type"].AsString != null)
            {
                received(message);
            }
            else if (message != null)
            {
                Lose("what answered is not a Turnstone server");
            }
        }

        private void Lose(string cause)
        {
            Close();
            lost(cause);
        }

        private void Ping(double patienceMs)
        {
            Await(patienceMs);
            SendPing();
        }

        private void SendPing()
        {
            unansweredPings++;
            Send(new PingRequest().Raw, HeartbeatId);
        }

        private void Await(double delayMs)
        {
            heard = false;
            dueMs = options.Clock() + delayMs;
        }
    }
}

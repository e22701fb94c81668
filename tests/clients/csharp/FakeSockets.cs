using System.Collections.Generic;
using System.Linq;

namespace Turnstone.Tests
{
    /// <summary>Sockets that open at once, and that a test speaks through.</summary>
    internal sealed class FakeSockets : ISockets
    {
        private Socket newest;

        public Transport Transport => Transport.Web;

        public bool CarriesFrames => true;

        public List<string> Dialed { get; } = new List<string>();

        public List<Json> Sent { get; } = new List<Json>();

        public int Open { get; private set; }

        public ISocket Connect(string address)
        {
            Dialed.Add(address);
            Open++;
            newest = new Socket { Owner = this };
            Deliver(SocketEvent.Opened());
            return newest;
        }

        public void Deliver(SocketEvent next) => newest.Events.Enqueue(next);

        public void Receive(string text) => Deliver(SocketEvent.OfText(text));

        /// <summary>Answers the latest request of that type.</summary>
        public void Reply(string type, Json message)
        {
            Json reply = message.Clone();
            reply["id"] = Sent.Last(sent => sent["type"].AsString == type)["id"];
            Receive(reply.ToString());
        }

        private sealed class Socket : ISocket
        {
            private bool disposed;

            public FakeSockets Owner { get; set; }

            public Queue<SocketEvent> Events { get; } = new Queue<SocketEvent>();

            public void Send(string text)
            {
                Program.Check(!disposed, "A closed socket was written to.");
                Owner.Sent.Add(Json.Parse(text));
            }

            public bool TryReceive(out SocketEvent received)
            {
                bool found = Events.Count > 0;
                received = found ? Events.Dequeue() : default(SocketEvent);
                return found;
            }

            public void Dispose()
            {
                Program.Check(!disposed, "A socket was closed twice.");
                disposed = true;
                Owner.Open--;
            }
        }
    }
}

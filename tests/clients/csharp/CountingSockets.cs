namespace Turnstone.Tests
{
    /// <summary>Real sockets, with a count of the compact frames that they have delivered.</summary>
    internal sealed class CountingSockets : ISockets
    {
        private readonly ISockets real;

        public CountingSockets(ISockets real)
        {
            this.real = real;
        }

        public int Frames { get; private set; }

        public Transport Transport => real.Transport;

        public bool CarriesFrames => real.CarriesFrames;

        public ISocket Connect(string address) => new Socket { Owner = this, Real = real.Connect(address) };

        private sealed class Socket : ISocket
        {
            public CountingSockets Owner { get; set; }

            public ISocket Real { get; set; }

            public void Send(string text) => Real.Send(text);

            public void Dispose() => Real.Dispose();

            public bool TryReceive(out SocketEvent received)
            {
                bool found = Real.TryReceive(out received);
                Owner.Frames += found && received.Kind == SocketEventKind.Frame ? 1 : 0;
                return found;
            }
        }
    }
}

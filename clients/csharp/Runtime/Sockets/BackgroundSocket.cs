using System;
using System.Collections.Concurrent;
using System.IO;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace Turnstone
{
    /// <summary>A connection that works on the thread pool, and meets the game's thread in two queues.</summary>
    internal abstract class BackgroundSocket : ISocket
    {
        protected const int BufferBytes = 16 << 10;

        private const int WaitingBytesMax = 2 * CompactDecoder.FrameBytesMax;
        private const int LingerMs = 1000;

        private readonly ConcurrentQueue<SocketEvent> inbox = new ConcurrentQueue<SocketEvent>();
        private readonly ConcurrentQueue<string> outbox = new ConcurrentQueue<string>();
        private readonly SemaphoreSlim wake = new SemaphoreSlim(0);
        private readonly CancellationTokenSource stop = new CancellationTokenSource();
        private int waitingBytes;
        private volatile bool opened;

        protected static Encoding Utf8 { get; } = new UTF8Encoding(false, true);

        /// <summary>Cancelled when the connection is over, for whatever reason.</summary>
        protected CancellationToken Stopped => stop.Token;

        public ISocket Start()
        {
            Task.Run(() => RunAsync());
            return this;
        }

        public void Send(string text)
        {
            outbox.Enqueue(text);
            wake.Release();
        }

        public bool TryReceive(out SocketEvent received)
        {
            bool found = inbox.TryDequeue(out received);
            Interlocked.Add(ref waitingBytes, -SizeOf(received));
            return found;
        }

        // A game may send something and close in one frame, so what waits gets a moment to leave.
        public void Dispose()
        {
            wake.Release();
            stop.CancelAfter(opened ? LingerMs : 0);
        }

        protected abstract Task ConnectAsync();

        /// <summary>Delivers messages until the server closes the connection.</summary>
        protected abstract Task ReadAsync();

        protected abstract Task WriteAsync(string text);

        /// <summary>Tells the server that nothing more will be written.</summary>
        protected abstract Task FinishAsync();

        protected void Deliver(SocketEvent received)
        {
            if (Interlocked.Add(ref waitingBytes, SizeOf(received)) > WaitingBytesMax)
            {
                throw new IOException("too much is waiting for the game to call Update");
            }
            inbox.Enqueue(received);
        }

        private static int SizeOf(SocketEvent received) => received.Frame?.Length ?? received.Text?.Length ?? 0;

        private async Task RunAsync()
        {
            string cause = "the connection was closed";
            try
            {
                await ConnectAsync();
                opened = true;
                Deliver(SocketEvent.Opened());
                Task writing = WriteAllAsync();
                await ReadAsync();
                stop.Cancel();
                await writing;
            }
            catch (Exception failure)
            {
                cause = failure.GetBaseException().Message.TrimEnd('.');
                stop.Cancel();
            }
            inbox.Enqueue(SocketEvent.Closed(cause));
        }

        private async Task WriteAllAsync()
        {
            try
            {
                await wake.WaitAsync(Stopped);
                while (outbox.TryDequeue(out string text))
                {
                    await WriteAsync(text);
                    await wake.WaitAsync(Stopped);
                }
                await FinishAsync();
            }
            catch (Exception)
            {
                // The reader reports the end, after any goodbye that is still on its way.
                stop.CancelAfter(LingerMs);
            }
        }
    }
}

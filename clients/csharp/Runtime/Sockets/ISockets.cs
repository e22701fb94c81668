using System;

namespace Turnstone
{
    /// <summary>Which of the server's listeners a socket talks to.</summary>
    public enum Transport
    {
        /// <summary>The one that <c>--listen</c> sets.</summary>
        Tcp,

        /// <summary>The one that <c>--web</c> sets.</summary>
        Web,
    }

    /// <summary>What can happen to a socket.</summary>
    public enum SocketEventKind
    {
        /// <summary>It is ready to send.</summary>
        Opened,

        /// <summary>A message has come as JSON.</summary>
        Text,

        /// <summary>A compact frame has come.</summary>
        Frame,

        /// <summary>It has failed, or the server has closed it.</summary>
        Closed,
    }

    /// <summary>Makes connections. Implement it for a platform with sockets of its own.</summary>
    public interface ISockets
    {
        /// <summary>Decides which address is followed when a cluster moves the player.</summary>
        Transport Transport { get; }

        /// <summary>Whether its sockets can deliver compact frames. If not, the client asks for JSON.</summary>
        bool CarriesFrames { get; }

        /// <summary>Starts to connect, and returns at once. It may throw if the address is bad.</summary>
        ISocket Connect(string address);
    }

    /// <summary>One connection. The client calls it on the game's thread, and no call may block.</summary>
    public interface ISocket : IDisposable
    {
        /// <summary>Sends one whole message, once it has opened. A failure is reported as an event.</summary>
        void Send(string text);

        /// <summary>Takes the oldest event, if there is one.</summary>
        bool TryReceive(out SocketEvent received);
    }

    /// <summary>Something that has happened to a socket.</summary>
    public struct SocketEvent
    {
        /// <summary>What has happened.</summary>
        public SocketEventKind Kind { get; private set; }

        /// <summary>A message's JSON, or why the socket closed.</summary>
        public string Text { get; private set; }

        /// <summary>A compact frame, without the length that comes before it over TCP.</summary>
        public byte[] Frame { get; private set; }

        /// <summary>The socket is ready to send.</summary>
        public static SocketEvent Opened() => new SocketEvent { Kind = SocketEventKind.Opened };

        /// <summary>A whole message has come as JSON.</summary>
        public static SocketEvent OfText(string text) => new SocketEvent { Kind = SocketEventKind.Text, Text = text };

        /// <summary>A whole compact frame has come.</summary>
        public static SocketEvent OfFrame(byte[] frame) =>
            new SocketEvent { Kind = SocketEventKind.Frame, Frame = frame };

        /// <summary>The socket has failed, or the server has closed it.</summary>
        public static SocketEvent Closed(string cause) =>
            new SocketEvent { Kind = SocketEventKind.Closed, Text = cause };
    }
}

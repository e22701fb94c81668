using System;
using System.IO;
using System.Text;

namespace Turnstone
{
    /// <summary>Cuts what TCP delivers into lines of JSON and compact frames.</summary>
    internal sealed class StreamSplitter
    {
        // A length of four bytes is already beyond the longest frame.
        private const int LengthBitsMax = 28;

        private readonly Encoding encoding;
        private readonly Action<SocketEvent> deliver;
        private readonly MemoryStream message = new MemoryStream();
        private Part reading;
        private int length;
        private int lengthBits;

        public StreamSplitter(Encoding encoding, Action<SocketEvent> deliver)
        {
            this.encoding = encoding;
            this.deliver = deliver;
        }

        private enum Part { Length, Line, Frame }

        /// <summary>Delivers each message that these bytes complete. It throws at one that is too long.</summary>
        public void Take(byte[] bytes, int count)
        {
            for (int at = 0; at < count;)
            {
                if (reading == Part.Length && lengthBits == 0 && bytes[at] == '{')
                {
                    reading = Part.Line;
                }

                if (reading == Part.Length)
                {
                    TakeLength(bytes[at++]);
                }
                else
                {
                    at += TakeContent(bytes, at, count - at);
                }

                if (reading == Part.Frame && message.Length == length)
                {
                    Finish(SocketEvent.OfFrame(message.ToArray()));
                }
            }
        }

        private static void Require(bool fits)
        {
            if (!fits)
            {
                throw new IOException("a message is too long");
            }
        }

        private void TakeLength(byte part)
        {
            Require(lengthBits < LengthBitsMax);
            length |= (part & 127) << lengthBits;
            lengthBits += 7;
            Require(length <= CompactDecoder.FrameBytesMax);
            reading = part < 128 ? Part.Frame : Part.Length;
        }

        // Returns how many bytes it has used.
        private int TakeContent(byte[] bytes, int at, int count)
        {
            int newline = reading == Part.Line ? Array.IndexOf(bytes, (byte)'\n', at, count) : -1;
            int wanted = reading == Part.Frame ? length - (int)message.Length : newline < 0 ? count : newline - at;
            int taken = Math.Min(count, wanted);
            Require(message.Length + taken <= CompactDecoder.FrameBytesMax);
            message.Write(bytes, at, taken);
            if (newline < 0)
            {
                return taken;
            }

            Finish(SocketEvent.OfText(encoding.GetString(message.GetBuffer(), 0, (int)message.Length)));
            return taken + 1;
        }

        private void Finish(SocketEvent whole)
        {
            message.SetLength(0);
            reading = Part.Length;
            length = lengthBits = 0;
            deliver(whole);
        }
    }
}

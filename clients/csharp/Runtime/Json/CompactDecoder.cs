using System;
using System.Collections.Generic;
using System.Text;

namespace Turnstone
{
    /// <summary>
    /// Decodes one connection's compact frames. The tags and limits are those of docs/compact.md.
    /// </summary>
    public sealed class CompactDecoder
    {
        internal const int FrameBytesMax = 16 << 20;

        private const int EntriesMax = 8192;
        private const int MessageValuesMax = 1000000;
        private const int DefinitionValuesMax = 1024;
        private const int DefinitionBytesMax = 8192;

        // Each is the first tag of its range.
        private const int NearEntry = 96, FarEntry = 160, TwoByteNumber = 192, ShortList = 208;
        private const int Positive = 220, Negative = 225, Null = 230, False = 231, True = 232;
        private const int Text = 233, WrittenNumber = 234, LongList = 235, Members = 236;
        private const int Run = 237, Rising = 238, Definition = 239, Hole = 240, Echo = 248;

        private static readonly double[] Divisors = { 1, 10, 100, 1000, 10000 };
        private static readonly UTF8Encoding Utf8 = new UTF8Encoding(false, true);

        private readonly Dictionary<long, Template> entries = new Dictionary<long, Template>();
        private readonly Json[] registers = new Json[Echo - Hole];
        private byte[] frame;
        private int at;
        private int valuesLeft;

        private int Next => at < frame.Length ? frame[at] : throw Bad("it ends early");

        /// <summary>The frame's message, or null if it only defines.</summary>
        /// <exception cref="FormatException">The frame is bad. Close the connection.</exception>
        public Json Decode(byte[] bytes)
        {
            frame = bytes ?? throw new ArgumentNullException(nameof(bytes));
            at = 0;
            Array.Clear(registers, 0, registers.Length);
            Require(frame.Length <= FrameBytesMax, "it is too long");

            while (at < frame.Length && Next == Definition)
            {
                at++;
                long number = ReadVarint();
                Require(number < EntriesMax, "an entry's number is too high");
                Require(Next < Hole, "a definition is only a hole or an echo");
                valuesLeft = DefinitionValuesMax;
                int start = at;
                entries[number] = ReadTemplate(0);
                Require(at - start <= DefinitionBytesMax, "a definition is too long");
            }
            if (at == frame.Length)
            {
                return null;
            }

            valuesLeft = MessageValuesMax;
            Json message = ReadValue(0);
            Require(message.Kind == JsonKind.Object, "its message is not an object");
            Require(at == frame.Length, "there are bytes after its message");
            return message;
        }

        private static bool IsEntry(int tag) => tag >= NearEntry && tag < TwoByteNumber;

        private static bool IsContainer(int tag) =>
            (tag >= ShortList && tag < Positive) || tag == LongList || tag == Members;

        private static FormatException Bad(string why) => new FormatException($"Bad frame: {why}.");

        private static void Require(bool holds, string otherwise)
        {
            if (!holds)
            {
                throw Bad(otherwise);
            }
        }

        private static int Deeper(int depth) =>
            depth < JsonParser.DepthMax ? depth + 1 : throw Bad("it is too deep");

        private Template ReadTemplate(int depth)
        {
            int tag = ReadByte();
            Count(1);
            if (tag >= Hole)
            {
                return new Template { Tag = tag };
            }
            if (!IsContainer(tag))
            {
                return new Template { Constant = IsEntry(tag) ? NamedString(tag) : ReadPlain(tag, depth) };
            }

            int inner = Deeper(depth);
            var parts = new Template[ReadSize(tag)];
            string[] keys = tag == Members ? new string[parts.Length] : null;
            for (int i = 0; i < parts.Length; i++)
            {
                if (keys != null)
                {
                    keys[i] = ReadKey();
                }
                parts[i] = ReadTemplate(inner);
            }
            return new Template { Parts = parts, Keys = keys };
        }

        private Json ReadValue(int depth)
        {
            int tag = ReadByte();
            if (IsEntry(tag))
            {
                return Fill(ReadEntry(tag), depth);
            }

            Count(1);
            if (!IsContainer(tag))
            {
                return ReadPlain(tag, depth);
            }

            int inner = Deeper(depth);
            Json container = tag == Members ? Json.NewObject() : Json.NewArray();
            for (int left = ReadSize(tag); left > 0; left--)
            {
                string key = tag == Members ? ReadKey() : null;
                container.Put(key, ReadValue(inner));
            }
            return container;
        }

        private Json Fill(Template template, int depth)
        {
            if (template.IsHole)
            {
                return registers[template.Tag - Hole] = ReadValue(depth);
            }

            Count(1);
            if (template.Tag >= Echo)
            {
                Json echoed = registers[template.Tag - Echo];
                return echoed?.Kind == JsonKind.Number ? echoed : throw Bad("an echo is not of a number");
            }
            if (template.Constant != null && template.Constant.Kind != JsonKind.Array)
            {
                return template.Constant;
            }

            int inner = Deeper(depth);
            if (template.Constant != null)
            {
                Count(template.Constant.Items.Count);
                return template.Constant.Clone();
            }

            Json container = template.Keys != null ? Json.NewObject() : Json.NewArray();
            for (int i = 0; i < template.Parts.Length; i++)
            {
                container.Put(template.Keys?[i], Fill(template.Parts[i], inner));
            }
            return container;
        }

        // A value that holds no further tags.
        private Json ReadPlain(int tag, int depth)
        {
            if (tag < NearEntry)
            {
                return tag;
            }
            if (tag < ShortList)
            {
                return ((tag - TwoByteNumber) * 256) + ReadByte();
            }
            if (tag < Null)
            {
                return (tag < Negative ? ReadVarint() : -ReadVarint()) / Divisors[(tag - Positive) % Divisors.Length];
            }

            switch (tag)
            {
                case Null: return Json.Null;
                case False: return false;
                case True: return true;
                case Text: return ReadString();
                case WrittenNumber: return ReadWrittenNumber();
                case Run:
                case Rising:
                    Deeper(depth);
                    return ReadNumbers(tag);
                default: throw Bad($"the tag {tag} is out of place");
            }
        }

        private Json ReadNumbers(int tag)
        {
            Json numbers = Json.NewArray();
            double sum = tag == Run ? ReadByte() : 0;
            long count = tag == Run ? ReadByte() : ReadVarint();
            Count(count);
            for (int i = 0; i < count; i++)
            {
                sum += tag == Run ? 0 : ReadVarint();
                numbers.Add(tag == Run ? sum + i : sum / 10000);
            }
            return numbers;
        }

        private Json ReadWrittenNumber()
        {
            string text = ReadString();
            Json number = Json.Parse(text);
            Require(number.Kind == JsonKind.Number && text == text.Trim(), "a number is not one");
            return number;
        }

        private string ReadKey()
        {
            int tag = ReadByte();
            Require(tag == Text || IsEntry(tag), "a key is not a string");
            return tag == Text ? ReadString() : NamedString(tag).AsString;
        }

        private Json NamedString(int tag)
        {
            Json value = ReadEntry(tag).Constant;
            return value?.Kind == JsonKind.String ? value : throw Bad("an entry is not a string");
        }

        private Template ReadEntry(int tag)
        {
            int number = tag < FarEntry ? tag - NearEntry : ((tag - FarEntry) * 256) + ReadByte();
            return entries.TryGetValue(number, out Template entry) ? entry : throw Bad("an entry is not defined");
        }

        private int ReadSize(int tag)
        {
            long size = tag < Positive ? tag - ShortList : ReadVarint();
            return size <= valuesLeft ? (int)size : throw Bad("it has too many values");
        }

        private string ReadString()
        {
            long length = ReadVarint();
            Require(length <= frame.Length - at, "it ends early");
            at += (int)length;
            try
            {
                return Utf8.GetString(frame, at - (int)length, (int)length);
            }
            catch (DecoderFallbackException)
            {
                throw Bad("a string is not UTF-8");
            }
        }

        private long ReadVarint()
        {
            long value = 0;
            for (int shift = 0; shift < 56; shift += 7)
            {
                int part = ReadByte();
                value |= (long)(part & 127) << shift;
                if (part < 128 && value < 1L << 53)
                {
                    return value;
                }
                Require(part >= 128, "a varint is too large");
            }
            throw Bad("a varint is too long");
        }

        private int ReadByte()
        {
            int value = Next;
            at++;
            return value;
        }

        private void Count(long values)
        {
            Require(values <= valuesLeft, "it has too many values");
            valuesLeft -= (int)values;
        }

        /// <summary>A part of a definition: a hole or an echo, a constant, or a container.</summary>
        private sealed class Template
        {
            public int Tag;
            public Json Constant;
            public Template[] Parts;
            public string[] Keys;

            public bool IsHole => Tag >= Hole && Tag < Echo;
        }
    }
}

using System;
using System.Globalization;
using System.Text;

namespace Turnstone
{
    /// <summary>Reads RFC 8259. Neither Unity nor .NET Standard has a parser for unknown members.</summary>
    internal sealed class JsonParser
    {
        public const int DepthMax = 64;

        // Any integer of this many digits is exact in a double.
        private const int ExactDigits = 15;

        private readonly string text;
        private int at;

        private JsonParser(string text)
        {
            this.text = text ?? throw new ArgumentNullException(nameof(text));
        }

        private char Next => at < text.Length ? text[at] : '\0';

        public static Json Parse(string text)
        {
            var parser = new JsonParser(text);
            Json value = parser.ReadValue(0);
            parser.SkipSpace();
            return parser.at == text.Length ? value : throw parser.Expected("the end");
        }

        private Json ReadValue(int depth)
        {
            SkipSpace();
            if ((Next == '{' || Next == '[') && depth == DepthMax)
            {
                throw Expected($"at most {DepthMax} levels");
            }

            switch (Next)
            {
                case '{': return ReadObject(depth + 1);
                case '[': return ReadArray(depth + 1);
                case '"': return ReadString();
                case 't': return ReadWord("true", true);
                case 'f': return ReadWord("false", false);
                case 'n': return ReadWord("null", Json.Null);
                default: return ReadNumber();
            }
        }

        private Json ReadObject(int depth)
        {
            Json result = Json.NewObject();
            Require('{');
            if (TakeToken('}'))
            {
                return result;
            }

            do
            {
                string name = ReadString();
                Require(':');
                result[name] = ReadValue(depth);
            }
            while (TakeToken(','));
            Require('}');
            return result;
        }

        private Json ReadArray(int depth)
        {
            Json result = Json.NewArray();
            Require('[');
            if (TakeToken(']'))
            {
                return result;
            }

            do
            {
                result.Add(ReadValue(depth));
            }
            while (TakeToken(','));
            Require(']');
            return result;
        }

        private string ReadString()
        {
            Require('"');
            StringBuilder escaped = null;
            while (true)
            {
                int start = at;
                while (Next >= ' ' && Next != '"' && Next != '\\')
                {
                    at++;
                }

                string run = text.Substring(start, at - start);
                if (Take('"'))
                {
                    return escaped == null ? run : escaped.Append(run).ToString();
                }
                if (!Take('\\'))
                {
                    throw Expected("the string's end");
                }
                escaped = (escaped ?? new StringBuilder()).Append(run).Append(ReadEscape());
            }
        }

        private char ReadEscape()
        {
            if (!Take('u'))
            {
                return "\"\\/\b\f\n\r\t"[ReadOneOf("\"\\/bfnrt")];
            }

            int unit = 0;
            for (int i = 0; i < 4; i++)
            {
                int digit = ReadOneOf("0123456789abcdefABCDEF");
                unit = (unit * 16) + (digit < 16 ? digit : digit - 6);
            }
            return (char)unit;
        }

        private int ReadOneOf(string characters)
        {
            int index = characters.IndexOf(Next);
            if (index < 0)
            {
                throw Expected($"one of {characters}");
            }
            at++;
            return index;
        }

        private Json ReadNumber()
        {
            int start = at;
            bool negative = Take('-');
            double whole = Take('0') ? 0 : ReadDigits();
            int wholeEnd = at;
            if (Take('.'))
            {
                ReadDigits();
            }
            if (Take('e') || Take('E'))
            {
                at += Next == '+' || Next == '-' ? 1 : 0;
                ReadDigits();
            }
            if (at == wholeEnd && at - start <= ExactDigits)
            {
                return negative ? -whole : whole;
            }

            string digits = text.Substring(start, at - start);
            if (!double.TryParse(digits, NumberStyles.Float, CultureInfo.InvariantCulture, out double value)
                || double.IsInfinity(value))
            {
                throw Expected("a smaller number");
            }
            return value;
        }

        private double ReadDigits()
        {
            int start = at;
            double value = 0;
            while (Next >= '0' && Next <= '9')
            {
                value = (value * 10) + (text[at++] - '0');
            }
            return at > start ? value : throw Expected("a value");
        }

        private Json ReadWord(string word, Json value)
        {
            if (string.CompareOrdinal(text, at, word, 0, word.Length) != 0)
            {
                throw Expected(word);
            }
            at += word.Length;
            return value;
        }

        private void SkipSpace()
        {
            while (Next == ' ' || Next == '\n' || Next == '\r' || Next == '\t')
            {
                at++;
            }
        }

        private bool Take(char wanted)
        {
            bool found = Next == wanted;
            at += found ? 1 : 0;
            return found;
        }

        private bool TakeToken(char wanted)
        {
            SkipSpace();
            return Take(wanted);
        }

        private void Require(char wanted)
        {
            if (!TakeToken(wanted))
            {
                throw Expected(wanted.ToString());
            }
        }

        private FormatException Expected(string what) =>
            new FormatException($"Bad JSON: expected {what} at character {at}.");
    }
}

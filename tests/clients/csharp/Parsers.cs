using System;
using System.IO;
using System.Linq;
using System.Text;

namespace Turnstone.Tests
{
    /// <summary>
    /// Each prints a line for each line of a file: the JSON, or "!" for a refusal. Any other failure ends it.
    /// </summary>
    internal static class Parsers
    {
        /// <summary>A line is a text's UTF-16 units in hex, so that it may hold anything.</summary>
        public static void Parse(string file) => Answer(file, hex =>
        {
            byte[] bytes = Program.FromHex(hex);
            char[] units =
                Enumerable.Range(0, bytes.Length / 2).Select(i => BitConverter.ToChar(bytes, 2 * i)).ToArray();
            return Json.Parse(new string(units)).ToString();
        });

        /// <summary>A line begins with a frame in hex. An empty one begins a new connection.</summary>
        public static void Decode(string file)
        {
            var decoder = new CompactDecoder();
            Answer(file, line =>
            {
                decoder = line == "" ? new CompactDecoder() : decoder;
                return decoder.Decode(Program.FromHex(line.Split('\t')[0]))?.ToString();
            });
        }

        private static void Answer(string file, Func<string, string> answer)
        {
            using (var output = new StreamWriter(Console.OpenStandardOutput(), new UTF8Encoding(false, true)))
            {
                foreach (string line in File.ReadLines(file))
                {
                    try
                    {
                        output.WriteLine(answer(line));
                    }
                    catch (FormatException)
                    {
                        output.WriteLine("!");
                    }
                }
            }
        }
    }
}

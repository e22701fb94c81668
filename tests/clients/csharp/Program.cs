using System;
using System.Diagnostics;
using System.Globalization;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace Turnstone.Tests
{
    /// <summary>The C# side of tests/clients/csharp.test.js. The first argument names what to run.</summary>
    internal static class Program
    {
        private const int PatienceMs = 120000;

        public static void Check(bool holds, string otherwise)
        {
            if (!holds)
            {
                throw new InvalidOperationException(otherwise);
            }
        }

        public static void Equal<T>(T actual, T expected) =>
            Check(Equals(actual, expected), $"Got {actual}, not {expected}.");

        public static T Throws<T>(Action action) where T : Exception
        {
            try
            {
                action();
            }
            catch (T failure)
            {
                return failure;
            }
            throw new InvalidOperationException($"No {typeof(T).Name} was thrown.");
        }

        public static byte[] FromHex(string hex) =>
            Enumerable.Range(0, hex.Length / 2).Select(i => Convert.ToByte(hex.Substring(2 * i, 2), 16)).ToArray();

        public static void RunFrames(Action frame, Func<bool> isDone)
        {
            for (var watch = Stopwatch.StartNew(); !isDone(); Thread.Sleep(5))
            {
                Check(watch.ElapsedMilliseconds < PatienceMs, "Gave up waiting.");
                frame();
            }
        }

        public static void Run(Client client, Task game)
        {
            RunFrames(client.Update, () => game.IsCompleted);
            game.GetAwaiter().GetResult();
        }

        private static int Main(string[] args)
        {
            // Many players' phones write 2,5 for 2.5.
            var culture = (CultureInfo)CultureInfo.InvariantCulture.Clone();
            culture.NumberFormat.NumberDecimalSeparator = ",";
            culture.NumberFormat.NumberGroupSeparator = ".";
            CultureInfo.DefaultThreadCurrentCulture = CultureInfo.CurrentCulture = culture;

            try
            {
                switch (args[0])
                {
                    case "conformance": Conformance.RunAll(args[1], args.Skip(2)); break;
                    case "idiom": Idiom.RunAll(); break;
                    case "parse": Parsers.Parse(args[1]); break;
                    case "decode": Parsers.Decode(args[1]); break;
                    case "teammate": Players.Teammate(args[1], args[2]); break;
                    case "visit": Players.Visit(args[1], args.ElementAtOrDefault(2)); break;
                    case "listen": Players.Listen(args[1]); break;
                    case "neglect": Players.Neglect(args[1], args[2]); break;
                    case "sample": Players.Sample(args[1]); break;
                    default: throw new ArgumentException($"There is no {args[0]}.");
                }
                return 0;
            }
            catch (Exception failure)
            {
                Console.Error.WriteLine(failure);
                return 1;
            }
        }
    }
}

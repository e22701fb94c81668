using System;
using System.Collections;
using System.Linq;
using System.Net;
using System.Reflection;
using System.Threading;
using System.Threading.Tasks;
using Turnstone.Protocol;
using UnityEngine;
using static Turnstone.Tests.Program;

namespace Turnstone.Tests
{
    /// <summary>Games on real sockets.</summary>
    internal static class Players
    {
        /// <summary>
        /// A teammate for tests/clients/support/crash.js. It also holds each push's properties to its JSON.
        /// </summary>
        public static void Teammate(string address, string name)
        {
            var sockets = new CountingSockets(IsWeb(address) ? (ISockets)new WebSockets() : new TcpSockets());
            var options = new ClientOptions { Sockets = sockets, RetryMax = TimeSpan.FromMilliseconds(250) };
            var client = new Client(address, options);
            Battle battle = null;
            client.Received += CheckProperties;
            client.On<PartyInviteRecv>(
                invitation => client.SendAsync(new PartyAcceptSendRequest { Player = invitation.From.Id }));
            client.On<BattleStartSync>(start => battle = client.State.Battle);
            client.On<BattlePrompt>(prompt =>
            {
                foreach (PromptUnit asked in prompt.Units.Where(unit => unit.Chosen == null))
                {
                    PromptSkill basic = asked.Skills[0];
                    client.ActAsync(new Command { Unit = asked.Unit, Skill = basic.Skill, Target = basic.Targets[0] });
                }
            });

            Run(client, client.LoginAsync(Credentials.ForGuest(name)));
            Run(client, client.SendAsync(new ZoneEnterRequest { Zone = "town" }));
            Console.WriteLine(client.State.Player.Id);
            Run(client, client.NextAsync<BattleEndSync>());
            Check(sockets.Frames > 0, "The server sent no compact frame.");
            Console.WriteLine($"{{\"outcome\":\"{client.State.Result.Outcome}\",\"battle\":{battle}}}");
            client.Close();
        }

        /// <summary>
        /// Prints "visited", or why not. It trusts only the certificate with that SHA-1, if one is given.
        /// </summary>
        public static void Visit(string address, string fingerprint)
        {
            var tcp = new TcpSockets();
            if (fingerprint != null)
            {
                tcp.ValidateCertificate =
                    (sender, certificate, chain, errors) => certificate.GetCertHashString() == fingerprint;
            }
            if (address.StartsWith("two-addresses:", StringComparison.Ordinal))
            {
                tcp.Resolve = host => Task.FromResult(new[] { IPAddress.IPv6Loopback, IPAddress.Loopback });
            }

            var sockets = IsWeb(address) ? (ISockets)new WebSockets() : tcp;
            using (var client = new Client(address, new ClientOptions { Sockets = sockets }))
            {
                Run(client, VisitAsync(client));
            }
        }

        /// <summary>
        /// Prints the length of each push's text. At a result it sends a last request, closes at once, and stays.
        /// </summary>
        public static void Listen(string address)
        {
            var client = new Client(address);
            client.Received += message => Console.WriteLine(message.Raw["text"].AsString?.Length);
            Run(client, client.LoginAsync(Credentials.ForGuest("Ann")));
            RunFrames(client.Update, () => client.State.Result != null);
            client.SendAsync(new BattleAckRequest { Battle = client.State.Result.Battle });
            client.Close();
            Thread.Sleep(Timeout.Infinite);
        }

        /// <summary>
        /// Reads nothing from one address until the other hangs up. Then it prints how the first ended.
        /// </summary>
        public static void Neglect(string address, string signal)
        {
            ISocket neglected = new TcpSockets().Connect(address);
            ReadToEnd(new TcpSockets().Connect(signal));
            Console.WriteLine(ReadToEnd(neglected));
        }

        /// <summary>Plays the Unity sample by pressing its first button, and prints what it says at the end.</summary>
        public static void Sample(string address)
        {
            var turnstone = new TurnstoneBehaviour { Address = address };
            var sample = new Samples.FirstBattle { Sibling = turnstone };
            sample.Call("Start");
            RunFrames(
                () =>
                {
                    turnstone.Call("Update");
                    sample.Call("Update");
                    GUILayout.NewFrame();
                    sample.Call("OnGUI");
                },
                () => GUILayout.Labels.Any(label => label.Contains("gold")));

            Console.WriteLine(GUILayout.Labels[0]);
            Equal(PlayerPrefs.GetString("turnstone.token", ""), turnstone.Client.Token);
            turnstone.Call("OnDestroy");
            Equal(turnstone.Client.Status, ClientStatus.Closed);
        }

        private static bool IsWeb(string address) => address.StartsWith("ws", StringComparison.Ordinal);

        private static string ReadToEnd(ISocket socket)
        {
            var last = default(SocketEvent);
            RunFrames(() => socket.TryReceive(out last), () => last.Kind == SocketEventKind.Closed);
            return last.Text;
        }

        private static async Task VisitAsync(Client client)
        {
            const string Name = "月 \"🐦\" \\";
            int thread = Thread.CurrentThread.ManagedThreadId;
            try
            {
                Equal((await client.LoginAsync(Credentials.ForGuest(Name))).Player.Name, Name);
            }
            catch (TurnstoneException failure)
            {
                Console.WriteLine(failure.Message);
                return;
            }

            CatalogGetReply catalog = await client.SendAsync(new CatalogGetRequest());
            Check(catalog.Tables.Stages.Any(stage => stage.Id == "forest"), "The catalog lacks the forest.");
            CheckProperties(catalog);

            Task<Ok> halfACharacter = client.SendAsync(new ZoneEnterRequest { Zone = "🐦".Substring(0, 1) });
            await Task.WhenAny(halfACharacter);
            Equal(((TurnstoneException)halfACharacter.Exception.InnerException).Code, ErrorCode.BadJson);

            Task<Goodbye> goodbye = client.NextAsync<Goodbye>();
            await client.SendAsync(new LogoutRequest());
            Equal((await goodbye).Reason, GoodbyeReason.Logout);
            Equal(Thread.CurrentThread.ManagedThreadId, thread);
            Console.WriteLine("visited");
        }

        private static void CheckProperties(JsonView view)
        {
            foreach (var member in view.Raw.Members)
            {
                string name = string.Concat(
                    member.Key.Split('_').Select(word => char.ToUpperInvariant(word[0]) + word.Substring(1)));
                PropertyInfo property = view.GetType().GetProperty(name) ?? view.GetType().GetProperty(name + "Id");
                Check(property != null, $"{view.GetType().Name} lacks {name}.");
                CheckValue(property.GetValue(view), member.Value);
            }
        }

        private static void CheckValue(object value, Json raw)
        {
            if (value is JsonView view)
            {
                CheckProperties(view);
            }
            else if (raw.Kind == JsonKind.Array)
            {
                object[] items = ((IEnumerable)value).Cast<object>().ToArray();
                Equal(items.Length, raw.Items.Count);
                Enumerable.Range(0, items.Length).ToList().ForEach(i => CheckValue(items[i], raw[i]));
            }
            else if (raw.Kind == JsonKind.Object)
            {
                Equal((value as Json)?.Members.Count ?? ((IEnumerable)value).Cast<object>().Count(), raw.Members.Count);
            }
            else if (raw.Kind == JsonKind.Number)
            {
                Equal(Convert.ToDouble(value), raw.AsDouble);
            }
            else
            {
                Equal(value ?? false, (object)raw.AsString ?? raw.AsBool);
            }
        }
    }
}

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading.Tasks;
using Turnstone.Protocol;

namespace Turnstone.Tests
{
    /// <summary>Replays one transcript, as clients/conformance/README.md says.</summary>
    internal sealed class Conformance
    {
        private readonly FakeSockets sockets = new FakeSockets();
        private readonly Playback playback = new Playback();
        private readonly Dictionary<string, List<Json>> logs =
            new[] { "statuses", "heard", "outcomes", "asked", "shown" }
            .ToDictionary(name => name, name => new List<Json>());

        private readonly Json common;
        private readonly Client client;
        private TaskCompletionSource<string> ticket;
        private double nowMs;
        private int sentSeen;

        private Conformance(Json common, Json given)
        {
            var options = new ClientOptions
            {
                Sockets = sockets,
                Clock = () => nowMs,
                Random = () => given["random"].AsDouble ?? 1,
                FreshTicket = given["tickets"].AsBool == true ? AskForTicket : (Func<Task<string>>)null,
            };
            options.Compact = given["compact"].AsBool ?? options.Compact;
            options.RetryMax = Span(given["retry_max_ms"]) ?? options.RetryMax;
            options.RequestTimeout = Span(given["request_timeout_ms"]) ?? options.RequestTimeout;
            playback.MaxBacklog = (int)(given["max_backlog"].AsLong ?? playback.MaxBacklog);

            this.common = common;
            client = new Client("wss://home:7401/ws", options);
            client.Received += playback.Push;
            client.Received += message => logs["heard"].Add(message.Raw.Clone());
            client.StatusChanged += change => logs["statuses"].Add(
                Record(Pair("status", Word(change.Status)), Pair("reason", change.Reason)));
            playback.Started += battle => logs["shown"].Add("start");
            playback.Idle += () => logs["shown"].Add("idle");
            playback.Ended += end => logs["shown"].Add("end");
            playback.Shown += shown => logs["shown"].Add(Record(
                Pair("event", shown.Event.Raw), Pair("duration_ms", shown.DurationMs), Pair("skipped", shown.Skipped)));
        }

        /// <summary>Prints the name of each transcript that passes, and throws at one that does not.</summary>
        public static void RunAll(string commonFile, IEnumerable<string> files)
        {
            Json common = Json.Parse(File.ReadAllText(commonFile));
            foreach (KeyValuePair<string, Json> transcript in
                files.SelectMany(file => Json.Parse(File.ReadAllText(file)).Members))
            {
                bool hasOptions = transcript.Value[0][0].AsString == "options";
                var run = new Conformance(common, hasOptions ? transcript.Value[0][1] : Json.Null);
                run.Play(transcript.Key, transcript.Value.Items.Skip(hasOptions ? 1 : 0));
                Console.WriteLine(transcript.Key);
            }
        }

        private static TimeSpan? Span(Json ms) =>
            ms.IsNull ? (TimeSpan?)null : TimeSpan.FromMilliseconds(ms.AsDouble.Value);

        private static string Word(ClientStatus status) => status.ToString().ToLowerInvariant();

        private static KeyValuePair<string, Json> Pair(string name, Json value) =>
            new KeyValuePair<string, Json>(name, value);

        private static Json Record(params KeyValuePair<string, Json>[] members)
        {
            Json record = Json.NewObject();
            members.ToList().ForEach(member => record[member.Key] = member.Value);
            return record;
        }

        private static Json ListOf(IEnumerable<Json> items)
        {
            Json list = Json.NewArray();
            items.ToList().ForEach(list.Add);
            return list;
        }

        private static bool Matches(Json value, Json pattern)
        {
            if (pattern.AsString == "*")
            {
                return !value.IsNull;
            }

            switch (pattern.Kind)
            {
                case JsonKind.Object:
                    return value.Kind == pattern.Kind
                        && pattern.Members.All(member => Matches(value[member.Key], member.Value));
                case JsonKind.Array:
                    return value.Kind == pattern.Kind && value.Items.Count == pattern.Items.Count
                        && value.Items.Zip(pattern.Items, Matches).All(matched => matched);
                default:
                    return value.ToString() == pattern.ToString();
            }
        }

        private static Credentials CredentialsOf(Json given) =>
            !given["token"].IsNull ? Credentials.ForToken(given["token"].AsString)
            : !given["ticket"].IsNull ? Credentials.ForTicket(given["ticket"].AsString)
            : !given["transfer_code"].IsNull
                ? Credentials.ForTransferCode(given["transfer_code"].AsString, given["transfer_key"].AsString)
            : Credentials.ForGuest(given["name"].AsString, given["portrait"].AsString);

        private static RawRequest RequestOf(string type, Json fields)
        {
            var request = new RawRequest(type);
            fields.Members.ToList().ForEach(field => request.Raw[field.Key] = field.Value);
            return request;
        }

        private Task<string> AskForTicket()
        {
            logs["asked"].Add("ticket");
            ticket = new TaskCompletionSource<string>();
            return ticket.Task;
        }

        private void Play(string name, IEnumerable<Json> steps)
        {
            foreach (Json step in steps)
            {
                try
                {
                    Do(step[0].AsString, step[1], step[2], step[3]);
                    client.Update();
                    client.Update();
                }
                catch (Exception failure)
                {
                    throw new InvalidOperationException($"\"{name}\" failed at {step}", failure);
                }
            }
        }

        private void Do(string verb, Json first, Json second, Json third)
        {
            switch (verb)
            {
                case "do": Play(first.AsString, common.Members[first.AsString].Items); break;
                case "login":
                    Track("login", "reply", client.LoginAsync(CredentialsOf(first)), reply => reply.Raw);
                    break;
                case "request":
                    Track(first, "reply", client.SendAsync(RequestOf(second.AsString, third)), reply => reply.Raw);
                    break;
                case "act":
                    IEnumerable<Command> commands = second.Items.Select(each => new Command(each));
                    Track(first, "accepted", client.ActAsync(commands), taken => taken);
                    break;
                case "reconnect": client.Reconnect(); break;
                case "close": client.Close(); break;
                case "ticket": ticket.SetResult(first.AsString); break;
                case "receive": sockets.Receive(first.ToString()); break;
                case "reply": sockets.Reply(first.AsString, second); break;
                case "text": sockets.Receive(first.AsString); break;
                case "bytes":
                    sockets.Deliver(SocketEvent.OfFrame(Program.FromHex(first.AsString.Replace(" ", ""))));
                    break;
                case "drop": sockets.Deliver(SocketEvent.Closed("dropped")); break;
                case "wait":
                    for (double leftMs = first.AsDouble.Value; leftMs > 0; leftMs -= 1000)
                    {
                        nowMs += Math.Min(leftMs, 1000);
                        client.Update();
                    }
                    break;
                case "sleep": nowMs += first.AsDouble.Value; break;
                case "play": playback.Update(first.AsDouble.Value); break;
                case "skip": playback.Skip(); break;
                case "speed": playback.Speed = first.AsDouble.Value; break;
                case "expect":
                    Json found = Observe(first.AsString) ?? Json.Null;
                    Program.Check(Matches(found, second), $"Found {found}.");
                    break;
                default: throw new InvalidOperationException("The runner lacks that verb.");
            }
        }

        private async void Track<T>(Json label, string name, Task<T> task, Func<T, Json> describe)
        {
            try
            {
                Json outcome = describe(await task);
                logs["outcomes"].Add(Record(Pair("label", label), Pair(name, outcome)));
            }
            catch (TurnstoneException failure)
            {
                logs["outcomes"].Add(Record(
                    Pair("label", label), Pair("error", failure.Refusal?.Raw ?? Record(Pair("code", failure.Code)))));
            }
        }

        private Json Observe(string what)
        {
            State state = client.State;
            Json list;
            switch (what)
            {
                case "status": return Word(client.Status);
                case "token": return client.Token;
                case "open": return sockets.Open;
                case "playback":
                    return Record(
                        Pair("state", playback.State?.Raw), Pair("busy", playback.Busy), Pair("backlog", playback.Backlog));
                case "state":
                    return Record(
                        Pair("player", state.Player?.Raw), Pair("party", state.Party?.Raw), Pair("queue", state.Queue),
                        Pair("battle", state.Battle?.Raw), Pair("prompt", state.Prompt?.Raw),
                        Pair("deadline", state.Deadline),
                        Pair("ready", ListOf(state.Ready.Select(id => (Json)id))), Pair("result", state.Result?.Raw));
                case "dialed":
                    list = ListOf(sockets.Dialed.Select(address => (Json)address));
                    sockets.Dialed.Clear();
                    return list;
                case "sent":
                    list = ListOf(sockets.Sent.Skip(sentSeen));
                    sentSeen = sockets.Sent.Count;
                    return list;
                default:
                    list = ListOf(logs[what]);
                    logs[what].Clear();
                    return list;
            }
        }
    }
}

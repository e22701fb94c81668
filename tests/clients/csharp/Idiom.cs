using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Threading;
using System.Threading.Tasks;
using Turnstone.Protocol;
using UnityEngine;
using static Turnstone.Tests.Program;

namespace Turnstone.Tests
{
    /// <summary>
    /// What is C#'s own, and so beyond the conformance suite. Each public method gets a client that is online.
    /// </summary>
    internal sealed class Idiom
    {
        private const string Start =
            "{'type':'battle_start_sync','battle':'b','units':[{'id':1,'hp':10,'values':{'mp':2.5}}]}";

        private readonly FakeSockets sockets = new FakeSockets();
        private readonly Client client;
        private Func<Task<string>> freshTicket;
        private double nowMs;

        private Idiom()
        {
            client = new Client("ws://home/ws",
                new ClientOptions { Sockets = sockets, Clock = () => nowMs, FreshTicket = () => freshTicket() });
            client.LoginAsync(Credentials.ForGuest("Ann"));
            client.Update();
            Reply("login", "{'type':'ok','player':{'id':'ann'},'token':'secret'}");
        }

        public static void RunAll()
        {
            foreach (MethodInfo test in
                typeof(Idiom).GetMethods(BindingFlags.Public | BindingFlags.Instance | BindingFlags.DeclaredOnly))
            {
                test.Invoke(new Idiom(), null);
                Console.WriteLine(test.Name);
            }
        }

        public void RequestsAndRepliesAreTyped()
        {
            var request = new BattleQueueSendRequest { Battle = "b", Unit = 3, Target = 1 };
            request.Position = new Position { X = 2.5, Y = -1 };
            request.Target = null;
            client.SendAsync(request);
            Equal(sockets.Sent.Last()["position"].ToString(), Quoted("{'x':2.5,'y':-1}"));
            Equal(string.Join(" ", sockets.Sent.Last().Members.Keys.OrderBy(key => key)), "battle id position type unit");
            Check(request.Raw["id"].IsNull, "The game's request was changed.");

            Task<BattleHistoryReply> history = client.SendAsync(new BattleHistoryRequest());
            Reply("battle_history", "{'type':'ok','battles':[{'ended_at':999999999999999}]}");
            Equal(history.Result.Battles[0].EndedAt, 999999999999999);
            Equal(history.Result.Next, null);
        }

        public void BadArgumentsAreRefusedAtOnce()
        {
            Throws<ArgumentException>(() => new Command().Direction = double.NaN);
            Throws<ArgumentException>(() => client.SendAsync(new LoginRequest()));
            Throws<ArgumentException>(() => new Client("home:1", new ClientOptions { Heartbeat = TimeSpan.Zero }));
            Throws<InvalidOperationException>(() => Json.Null["name"] = 1);
            Task login = new Client("http://127.0.0.1:1").LoginAsync(Credentials.ForGuest("Ann"));
            Check(login.Exception.InnerException.Message.Contains("an address is HOST:PORT"), "The address was taken.");
        }

        public void AHeldUnitFollowsUnknownEvents()
        {
            Receive(Start);
            Unit unit = client.State.Battle.Units[0];
            Task<BattleTurnResult> result = client.NextAsync<BattleTurnResult>();
            Receive("{'type':'battle_turn_result','battle':'b','events':[{'kind':'damage','target':1,'hp':4},"
                + "{'kind':'rain','list':'units','id':1,'set':{'wet':true,'values':{'rage':1}}}]}");

            Equal(((DamageEvent)result.Result.Events[0]).Hp, 4);
            Equal(result.Result.Events[1].GetType(), typeof(BattleEvent));
            Equal(result.Result.Events[1].Kind, "rain");
            Equal(unit.Hp, 4);
            Equal(unit.Values["mp"] + unit.Values["rage"], 3.5);
            Equal(unit.Raw["wet"].AsBool, true);
        }

        // This would not compile if the protocol had classes of these names.
        public void UnitysUsualNamesAreLeftToIt()
        {
            Equal(typeof(Grid).Namespace, "UnityEngine");
            Equal(typeof(Queue).Namespace, "System.Collections");
        }

        public void TheClockCountsSleepAndNeverGoesBack()
        {
            var clock = new WakefulClock();
            Equal(clock.Advance(100, 50000), 100);
            Equal(clock.Advance(200, 70100), 20200);
            Equal(clock.Advance(300, 0), 20300);
        }

        public void AFrameAllocatesNothing()
        {
            var playback = new Playback();
            Receive(Start);
            Receive("{'type':'battle_prompt','battle':'b','prompt':1,'time_left_ms':1000}");
            client.SendAsync(new StageListRequest());
            double sum = 0;
            Action frame = () =>
            {
                client.Update();
                playback.Update(16);
                sum += client.State.Battle.Units[0].Values["mp"] + client.TimeLeft.TotalSeconds;
            };

            frame();
            long before = GC.GetAllocatedBytesForCurrentThread();
            for (int i = 1; i < 1000; i++)
            {
                frame();
            }
            long allocated = GC.GetAllocatedBytesForCurrentThread() - before;
            Equal(allocated, 0);
            Equal(sum, 3500);
        }

        public void AListenerThatThrowsHarmsNobody()
        {
            int heard = 0;
            client.On<BattleStartSync>(start => throw new DivideByZeroException());
            IDisposable counting = client.On<Push>(message => heard++);
            sockets.Receive(Quoted(Start));
            Throws<DivideByZeroException>(() => Receive("{'type':'weather'}"));
            Equal(heard, 2);

            counting.Dispose();
            Receive("{'type':'weather'}");
            Equal(heard, 2);
        }

        public void AListenerMayCloseAndLogInAgain()
        {
            var statuses = new List<ClientStatus>();
            client.StatusChanged += change => statuses.Add(change.Status);
            client.On<Push>(message =>
            {
                client.Close();
                client.LoginAsync(Credentials.ForToken("other"));
                client.Update();
            });
            Receive(Start);
            Reply("login", "{'type':'ok','player':{'id':'bob'}}");
            Equal(string.Join(" ", statuses), "Closed Connecting Online");
            Equal(client.State.Battle, null);
        }

        public void ACancelledCommandIsNotSentLater()
        {
            var cancellation = new CancellationTokenSource();
            Drop();
            Task command = client.SendAsync(new BattleActionSendRequest(), cancellation.Token);
            Task push = client.NextAsync<PartySync>(cancellation.Token);
            cancellation.Cancel();
            Reply("login", "{'type':'ok'}");
            Check(command.IsCanceled && push.IsCanceled, "They are still waiting.");
            Equal(sockets.Sent.Last()["type"].AsString, "login");
        }

        public void ClosingEndsTheWaitForAPush()
        {
            Task<Goodbye> goodbye = client.NextAsync<Goodbye>();
            Task party = client.NextAsync<PartySync>();
            Receive("{'type':'goodbye','reason':'kicked'}");
            Equal(goodbye.Result.Reason, GoodbyeReason.Kicked);
            Equal(((TurnstoneException)party.Exception.InnerException).Code, TurnstoneException.Disconnected);
        }

        public void AReplyThatWaitedThroughALongFrameIsNoTimeout()
        {
            Task request = client.SendAsync(new StageListRequest());
            nowMs += 60000;
            Reply("stage_list", "{'type':'ok'}");
            Equal(request.Status, TaskStatus.RanToCompletion);
        }

        public void ATicketMayFailAndMayComeFromAnotherThread()
        {
            const string Expired = "{'type':'error','code':'bad_credentials'}";
            freshTicket = () => throw new TimeoutException();
            Drop();
            Reply("login", Expired);
            Equal(client.Status, ClientStatus.Reconnecting);

            freshTicket = () => Task.Run(() => "fresh");
            client.Reconnect();
            client.Update();
            Reply("login", Expired);
            RunFrames(client.Update, () => sockets.Sent.Last()["ticket"].AsString == "fresh");
        }

        private static string Quoted(string text) => text.Replace('\'', '"');

        private void Drop()
        {
            sockets.Deliver(SocketEvent.Closed("dropped"));
            client.Update();
            client.Reconnect();
            client.Update();
        }

        private void Receive(string message)
        {
            sockets.Receive(Quoted(message));
            client.Update();
        }

        private void Reply(string type, string message)
        {
            sockets.Reply(type, Json.Parse(Quoted(message)));
            client.Update();
        }
    }
}

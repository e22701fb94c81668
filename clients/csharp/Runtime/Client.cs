using System;
using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;
using Turnstone.Protocol;

namespace Turnstone
{
    /// <summary>How a client stands with the server.</summary>
    public enum ClientStatus
    {
        /// <summary>Before a login, and after the session has ended.</summary>
        Closed,

        /// <summary>The first login is under way.</summary>
        Connecting,

        /// <summary>Logged in.</summary>
        Online,

        /// <summary>The connection was lost, and the client is trying to return.</summary>
        Reconnecting,
    }

    /// <summary>A client's new status.</summary>
    public struct StatusChange
    {
        /// <summary>The status from now on.</summary>
        public ClientStatus Status { get; internal set; }

        /// <summary>Why a connection has ended, or null.</summary>
        public string Reason { get; internal set; }
    }

    /// <summary>
    /// A player's session, which outlives any one connection. It belongs to the game's thread: call it only
    /// from there, and call <see cref="Update"/> every frame. Listeners run and tasks complete on that
    /// thread, with the state already up to date.
    /// </summary>
    public sealed class Client : IDisposable
    {
        // A backlog is spread over frames.
        private const int MessagesPerUpdateMax = 256;

        private readonly Notices notices = new Notices();
        private readonly ClientOptions options;
        private readonly Session session;

        /// <summary>A closed client.</summary>
        /// <param name="address"><c>HOST:PORT</c>, or a URL with <c>tls</c>, <c>ws</c> or <c>wss</c>.</param>
        /// <param name="options">Null for the defaults.</param>
        public Client(string address, ClientOptions options = null)
        {
            if (address == null)
            {
                throw new ArgumentNullException(nameof(address));
            }

            this.options = (options ?? new ClientOptions()).For(address);
            session = new Session(
                address,
                this.options,
                message => notices.Add(() => notices.Raise(Received, message)),
                change => notices.Add(() => notices.Raise(StatusChanged, change)));
        }

        /// <summary>Every push, of a known type or not.</summary>
        public event Action<Push> Received;

        /// <summary>The status has changed, or another attempt to reconnect has failed.</summary>
        public event Action<StatusChange> StatusChanged;

        /// <summary>How it stands with the server.</summary>
        public ClientStatus Status => session.Status;

        /// <summary>What the server has said so far. The client changes it in place.</summary>
        public State State => session.State;

        /// <summary>The secret with which to return to the account. A fresh ticket replaces it.</summary>
        public string Token => session.Token;

        /// <summary>Until the open prompt closes, or zero.</summary>
        public TimeSpan TimeLeft =>
            TimeSpan.FromMilliseconds(State.Prompt == null ? 0 : Math.Max(0, State.Deadline - options.Clock()));

        /// <summary>Connects and logs in. Once that has succeeded, the client reconnects by itself.</summary>
        /// <returns>Fails with a <see cref="TurnstoneException"/>. <see cref="Close"/> gives it up.</returns>
        public Task<LoginReply> LoginAsync(Credentials credentials)
        {
            var pending = new Pending<LoginReply>(notices, reply => new LoginReply(reply.Raw));
            session.Login(credentials ?? throw new ArgumentNullException(nameof(credentials)), pending);
            notices.Finish();
            return pending.Task;
        }

        /// <summary>Sends a request, at once or as soon as the client is online, and gives its reply.</summary>
        /// <param name="request">It is copied, so it may be changed and sent again.</param>
        /// <param name="cancellation">Stops the waiting. What has been sent may still take effect.</param>
        /// <returns>Fails with a <see cref="TurnstoneException"/>.</returns>
        public Task<TReply> SendAsync<TReply>(
            Request<TReply> request, CancellationToken cancellation = default(CancellationToken)) where TReply : Ok
        {
            if (request == null || request.Type == "login")
            {
                throw new ArgumentException("Give a request. To log in, call LoginAsync.", nameof(request));
            }

            var pending = new Pending<TReply>(notices, reply => request.ReadReply(reply.Raw));
            pending.Cancellation = cancellation;
            return Send(request, pending);
        }

        /// <summary>Answers the open prompt. The commands are sent again if a drop or a restart loses them.</summary>
        /// <returns>False if the prompt had closed. Fails if a command is illegal.</returns>
        public Task<bool> ActAsync(IEnumerable<Command> commands)
        {
            BattlePrompt prompt = State.Prompt;
            if (prompt == null)
            {
                return Task.FromResult(false);
            }

            var actions = new List<Command>(commands);
            return Send(
                new BattleActionSendRequest { Battle = prompt.Battle, Prompt = prompt.Prompt, Actions = actions },
                new Pending<bool>(notices, reply => true)
                {
                    Forgives = failure =>
                        failure.Code == ErrorCode.StalePrompt || failure.Code == ErrorCode.NotInBattle,
                });
        }

        /// <summary>Answers the open prompt for one unit.</summary>
        /// <returns>False if the prompt had closed. Fails if the command is illegal.</returns>
        public Task<bool> ActAsync(Command command) => ActAsync(new[] { command });

        /// <summary>Calls the listener with each push of that class, until the result is disposed of.</summary>
        public IDisposable On<TPush>(Action<TPush> listener) where TPush : Push =>
            new Subscription<TPush>(this, listener ?? throw new ArgumentNullException(nameof(listener)));

        /// <summary>The next push of that class. It fails if the client closes first.</summary>
        public Task<TPush> NextAsync<TPush>(CancellationToken cancellation = default(CancellationToken))
            where TPush : Push
        {
            var pending = new Pending<TPush>(notices, message => (TPush)message) { Cancellation = cancellation };
            session.Expect(pending);
            return pending.Task;
        }

        /// <summary>
        /// Handles what has arrived and what is due, without blocking. If listeners throw, it finishes its
        /// work and then throws what they did.
        /// </summary>
        public void Update()
        {
            if (notices.Delivering)
            {
                return;
            }

            // Messages come first, so that a long frame does not time out a request whose reply is waiting.
            int handled = 0;
            while (handled < MessagesPerUpdateMax && session.Poll())
            {
                handled++;
                notices.Deliver();
            }
            session.Tick();
            notices.Finish();
        }

        /// <summary>
        /// For when the game comes to the front, or the network changes. Cuts short the wait before the next
        /// attempt; or, if the client seems to be online, finds out quickly whether it is, and corrects the deadline.
        /// </summary>
        public void Reconnect()
        {
            session.Reconnect();
            notices.Finish();
        }

        /// <summary>Disconnects. The token stays valid, and the client can log in again.</summary>
        public void Close()
        {
            session.Close();
            notices.Finish();
        }

        /// <summary>The same as <see cref="Close"/>.</summary>
        public void Dispose() => Close();

        private Task<T> Send<T>(Request request, Pending<T> pending)
        {
            pending.Request = request.Raw.Clone();
            session.Enqueue(pending);
            notices.Finish();
            return pending.Task;
        }

        private sealed class Subscription<TPush> : IDisposable where TPush : Push
        {
            private readonly Client client;
            private Action<TPush> listener;

            public Subscription(Client client, Action<TPush> listener)
            {
                this.client = client;
                this.listener = listener;
                client.Received += Hear;
            }

            public void Dispose()
            {
                client.Received -= Hear;
                listener = null;
            }

            private void Hear(Push message)
            {
                if (message is TPush)
                {
                    listener?.Invoke((TPush)message);
                }
            }
        }
    }
}

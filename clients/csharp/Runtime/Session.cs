using System;
using System.Collections.Generic;
using System.Threading.Tasks;
using Turnstone.Protocol;

namespace Turnstone
{
    /// <summary>
    /// The rules of logging in, returning and repeating, which docs/clients.md gives and the conformance
    /// suite checks. The game is told through notices, so none of its listeners runs in the middle of a change.
    /// </summary>
    internal sealed class Session
    {
        private const long ProtocolVersion = 1;

        private readonly ClientOptions options;
        private readonly string transferKey = Guid.NewGuid().ToString();
        private readonly Link link;
        private readonly Action<Push> announcePush;
        private readonly Action<StatusChange> announceStatus;
        private readonly List<Pending> requests = new List<Pending>();
        private readonly List<Pending> expected = new List<Pending>();
        private Standing standing = new Standing();
        private long lastId = Link.HeartbeatId;
        private Pending firstLogin;

        // From the latest login. With a request's id, it makes a key that nobody has used.
        private string keyPrefix;

        // What the next login uses in place of the token.
        private Credentials credentials;

        // The login that awaits its reply, and the request that returns to the watched battle.
        private long? loginId;
        private bool loginUsedToken;
        private long? rewatchId;

        // Set while the game is being asked for a ticket, with the refusal that led to that.
        private Task<string> ticket;
        private Refusal expiry;
        private double ticketDueMs;

        // Set while a cluster moves the player or asks a login to wait: until when the game is not told.
        private double? detourEndsMs;

        // After a move, until the new node has had its chance to speak of the party.
        private bool partyInDoubt;

        public Session(
            string address, ClientOptions options, Action<Push> announcePush, Action<StatusChange> announceStatus)
        {
            this.options = options;
            this.announcePush = announcePush;
            this.announceStatus = announceStatus;
            link = new Link(address, options, SendLogin, Receive, Lose);
        }

        public ClientStatus Status { get; private set; }

        public State State { get; } = new State();

        public string Token { get; private set; }

        private bool CanSend => Status == ClientStatus.Online && detourEndsMs == null;

        public void Login(Credentials given, Pending pending)
        {
            if (Status != ClientStatus.Closed)
            {
                pending.Reject(new TurnstoneException(ErrorCode.Forbidden, "Close the client first."));
                return;
            }

            credentials = given;
            Token = given.Token;
            firstLogin = pending;
            ticket = null;
            SetStatus(ClientStatus.Connecting);
            link.Dial();
        }

        public void Enqueue(Pending request)
        {
            if (request.Cancellation.IsCancellationRequested)
            {
                request.Cancel();
                return;
            }
            if (Status == ClientStatus.Closed)
            {
                request.Reject(TurnstoneException.Lost("the client is not logged in"));
                return;
            }

            request.Id = ++lastId;
            if (!request.IsCommand)
            {
                request.ExpiresMs = options.Clock() + options.RequestTimeout.TotalMilliseconds;
            }
            requests.Add(request);
            Flush();
        }

        public void Expect(Pending push) => expected.Add(push);

        public bool Poll()
        {
            link.NoticeAbsence();
            return link.Poll();
        }

        public void Tick()
        {
            Expire(requests);
            Expire(expected);
            if (Status != ClientStatus.Closed && ticket != null && (ticket.IsCompleted || options.Clock() >= ticketDueMs))
            {
                UseTicket();
            }
            link.Tick();
        }

        public void Reconnect()
        {
            if (Status == ClientStatus.Reconnecting && ticket == null)
            {
                link.Dial();
            }
            else if (CanSend)
            {
                link.Probe();
            }
        }

        public void Close() => End("closed", TurnstoneException.Lost("the client was closed"));

        private static void Remove(List<Pending> list, Predicate<Pending> which, Action<Pending> settle)
        {
            list.FindAll(which).ForEach(settle);
            list.RemoveAll(which);
        }

        // This runs every frame, so it allocates nothing.
        private void Expire(List<Pending> list)
        {
            for (int i = 0; i < list.Count; i++)
            {
                Pending pending = list[i];
                if (pending.Cancellation.IsCancellationRequested)
                {
                    pending.Cancel();
                    list.RemoveAt(i--);
                }
                else if (options.Clock() >= pending.ExpiresMs)
                {
                    pending.Reject(new TurnstoneException(TurnstoneException.Timeout, $"No reply to {pending.Type}."));
                    list.RemoveAt(i--);
                }
            }
        }

        private void SetStatus(ClientStatus status, string reason = null)
        {
            Status = status;
            announceStatus(new StatusChange { Status = status, Reason = reason });
        }

        // For the client's own requests, whose replies the game does not await.
        private long Send(Request request)
        {
            link.Send(request.Raw, ++lastId);
            return lastId;
        }

        private void Flush()
        {
            foreach (Pending request in requests)
            {
                if (CanSend && !request.Sent && !request.Cancellation.IsCancellationRequested)
                {
                    request.Sent = true;
                    if (request.IsKeyed && request.Request["key"].AsString == null)
                    {
                        request.Request["key"] = $"{keyPrefix}-{request.Id}";
                    }
                    link.Send(request.Request, request.Id);
                }
            }
        }

        private void SendLogin()
        {
            LoginRequest login = (credentials ?? Credentials.ForToken(Token)).ToRequest(transferKey);
            credentials = Token == null ? credentials : null;
            login.Protocol = ProtocolVersion;
            login.Encoding = options.Compact && options.Sockets.CarriesFrames ? "compact" : null;
            loginUsedToken = login.Token != null;
            loginId = Send(login);
        }

        private void Receive(Json message)
        {
            string type = message["type"].AsString;
            if (partyInDoubt && type != "party_sync" && type != "goodbye")
            {
                State.Party = null;
            }
            partyInDoubt = false;

            if (type == "ok" || type == "error")
            {
                ReceiveReply(message, type == "error" ? new Refusal(message) : null);
            }
            else
            {
                ReceivePush(Push.Of(message));
            }
        }

        private void ReceivePush(Push message)
        {
            // The login that follows a move repeats the last result.
            if (message is BattleEndSync result && result.Battle == State.Result?.Battle)
            {
                return;
            }

            Reducer.Reduce(State, message, link.AwaySinceMs ?? options.Clock());
            List<Pending> awaiting = expected.FindAll(pending => pending.Wants(message));
            expected.RemoveAll(awaiting.Contains);
            if (message is BattlePrompt prompt)
            {
                RepeatCommands(prompt);
            }
            else if (message is BattleWatchEnd end && end.Battle == standing.Watched)
            {
                standing.Watched = null;
            }
            else if (message is Goodbye goodbye)
            {
                Leave(goodbye);
            }

            announcePush(message);
            awaiting.ForEach(pending => pending.Resolve(message));
        }

        private void ReceiveReply(Json reply, Refusal refusal)
        {
            // A request that the server could not read is refused without an id, but in its turn.
            long? id = reply["id"].AsLong ?? loginId ?? requests.Find(pending => pending.Sent)?.Id;
            if (id == null)
            {
                return;
            }

            if (id == Link.HeartbeatId)
            {
                CorrectDeadline(reply);
            }
            else if (id == loginId && refusal == null)
            {
                FinishLogin(new LoginReply(reply));
            }
            else if (id == loginId)
            {
                RefuseLogin(refusal);
            }
            else if (id == rewatchId && refusal != null && standing.Watched != null)
            {
                Json end = Json.Parse("{\"type\":\"battle_watch_end\",\"reason\":\"unavailable\"}");
                end["battle"] = standing.Watched;
                ReceivePush(Push.Of(end));
            }
            else
            {
                Remove(requests, pending => pending.Id == id, pending => Settle(pending, reply, refusal));
            }
        }

        private void Settle(Pending request, Json reply, Refusal refusal)
        {
            if (refusal == null)
            {
                standing.Remember(request.Request, State);
                request.Resolve(new Ok(reply));
            }
            else
            {
                request.Reject(new TurnstoneException(refusal));
            }
        }

        // An answer that has waited in the socket overstates the time that is left.
        private void CorrectDeadline(Json pong)
        {
            double latestMs = link.CatchUp() ? double.PositiveInfinity : State.Deadline;
            double? leftMs = pong["time_left_ms"].AsDouble;
            if (leftMs != null && State.Prompt != null && Standing.SamePrompt(State.Prompt.Raw, pong))
            {
                State.Deadline = Math.Min(latestMs, options.Clock() + leftMs.Value);
            }
        }

        private void FinishLogin(LoginReply reply)
        {
            bool moved = Status == ClientStatus.Online;
            string lostQueue = Status == ClientStatus.Reconnecting && reply.Queue == null ? State.Queue : null;
            loginId = null;
            Token = reply.Token ?? Token;
            keyPrefix = reply.KeyPrefix;
            credentials = Token == null ? credentials : null;
            partyInDoubt = moved;
            detourEndsMs = null;
            link.Succeed();
            if (!moved)
            {
                State.Clear();
                SetStatus(ClientStatus.Online);
            }
            State.Player = reply.Player;

            foreach (Request request in standing.AfterLogin())
            {
                Send(request);
            }
            if (standing.Watched != null)
            {
                rewatchId = Send(new BattleWatchRequest { Battle = standing.Watched });
            }
            Flush();

            firstLogin?.Resolve(reply);
            firstLogin = null;
            if (lostQueue != null)
            {
                Json left = Json.Parse("{\"type\":\"match_sync\",\"state\":\"left\",\"reason\":\"offline\"}");
                left["queue"] = lostQueue;
                ReceivePush(Push.Of(left));
            }
        }

        private void RefuseLogin(Refusal refusal)
        {
            string code = refusal.Code;
            loginId = null;

            // A reason says that the account has moved or been deleted, which a ticket must not undo.
            bool mayHaveExpired = code == ErrorCode.BadCredentials && refusal.Reason == null;
            if (mayHaveExpired && loginUsedToken && options.FreshTicket != null)
            {
                AskForTicket(refusal);
            }
            else if (code == ErrorCode.Unavailable && TakeDetour())
            {
                link.Retry();
            }
            else if (firstLogin == null && (code == ErrorCode.Unavailable || code == ErrorCode.RateLimited))
            {
                Lose(code);
            }
            else
            {
                End(code, new TurnstoneException(refusal));
            }
        }

        private void AskForTicket(Refusal refusal)
        {
            if (Status == ClientStatus.Online)
            {
                Lose(refusal.Code);
            }
            link.Close();
            expiry = refusal;
            ticketDueMs = options.Clock() + options.RequestTimeout.TotalMilliseconds;
            ticket = GetTicketAsync();
        }

        private async Task<string> GetTicketAsync()
        {
            try
            {
                return await options.FreshTicket();
            }
            catch (Exception)
            {
                // A backend that cannot be reached is asked again, like one that has no ticket.
                return null;
            }
        }

        private void UseTicket()
        {
            string fresh = ticket.IsCompleted ? ticket.Result : null;
            ticket = null;
            if (!string.IsNullOrEmpty(fresh))
            {
                credentials = Credentials.ForTicket(fresh);
                link.Dial();
            }
            else if (firstLogin != null)
            {
                End(expiry.Code, new TurnstoneException(expiry));
            }
            else
            {
                link.Retry();
            }
        }

        // Starts a detour, or goes on with one. Returns whether it still has time.
        private bool TakeDetour()
        {
            double nowMs = options.Clock();
            detourEndsMs = detourEndsMs ?? nowMs + options.RequestTimeout.TotalMilliseconds;
            return nowMs < detourEndsMs;
        }

        // A restarted server asks its open prompt again, having forgotten the commands that it took.
        private void RepeatCommands(BattlePrompt prompt)
        {
            foreach (Pending unanswered in requests.FindAll(request => request.IsCommand))
            {
                Standing.MarkChosen(prompt, unanswered.Request);
            }

            Request forgotten = standing.Forgotten(prompt);
            if (forgotten != null)
            {
                Send(forgotten);
                Standing.MarkChosen(prompt, forgotten.Raw);
            }
        }

        private void Leave(Goodbye goodbye)
        {
            string reason = goodbye.Reason;
            if (reason == GoodbyeReason.Replaced || reason == GoodbyeReason.Kicked || reason == GoodbyeReason.Logout)
            {
                End(reason, TurnstoneException.Lost($"the server said goodbye: {reason}"));
            }
            else if (reason == GoodbyeReason.Moved && TakeDetour())
            {
                // Replies come ahead of a goodbye, so what is unanswered was not carried out.
                requests.ForEach(request => request.Sent = false);
                link.Follow(goodbye);
            }
            else
            {
                Lose(reason);
            }
        }

        private void Lose(string reason)
        {
            if (firstLogin == null)
            {
                TurnstoneException lost = TurnstoneException.Lost(reason);
                Remove(requests, request => request.Sent && !request.IsRepeatable, request => request.Reject(lost));
                requests.ForEach(request => request.Sent = false);
                detourEndsMs = null;
                link.Retry();
                SetStatus(ClientStatus.Reconnecting, reason);
            }
            else if (detourEndsMs != null && TakeDetour())
            {
                link.Retry();
            }
            else
            {
                End(reason, TurnstoneException.Lost(reason));
            }
        }

        private void End(string reason, TurnstoneException failure)
        {
            if (Status != ClientStatus.Closed)
            {
                SetStatus(ClientStatus.Closed, reason);
            }

            link.Close();
            firstLogin?.Reject(failure);
            firstLogin = null;
            Remove(requests, request => true, request => request.Reject(failure));
            Remove(expected, push => true, push => push.Reject(failure));
            standing = new Standing();
            detourEndsMs = null;
        }
    }
}

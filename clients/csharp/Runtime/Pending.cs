using System;
using System.Threading;
using System.Threading.Tasks;
using Turnstone.Protocol;

namespace Turnstone
{
    /// <summary>Something that the game awaits: a login, a reply or a push.</summary>
    internal abstract class Pending
    {
        public long Id { get; set; }

        /// <summary>The client's own copy of the request.</summary>
        public Json Request { get; set; }

        /// <summary>On the present connection.</summary>
        public bool Sent { get; set; }

        public double ExpiresMs { get; set; } = double.PositiveInfinity;

        public CancellationToken Cancellation { get; set; }

        public string Type => Request["type"].AsString;

        public bool IsCommand => Type == "battle_action_send";

        public bool IsKeyed => Type == "exchange_make";

        /// <summary>Whether it is safe to send again without knowing whether it arrived.</summary>
        public bool IsRepeatable => IsCommand || IsKeyed;

        public abstract bool Wants(Push message);

        public abstract void Resolve(JsonView answer);

        public abstract void Reject(TurnstoneException failure);

        public abstract void Cancel();
    }

    /// <summary>Its task completes among the notices, so that what awaits it goes on on the game's thread.</summary>
    internal sealed class Pending<T> : Pending
    {
        private readonly TaskCompletionSource<T> source = new TaskCompletionSource<T>();
        private readonly Notices notices;
        private readonly Func<JsonView, T> read;

        public Pending(Notices notices, Func<JsonView, T> read)
        {
            this.notices = notices;
            this.read = read;
        }

        public Task<T> Task => source.Task;

        /// <summary>Picks the failures that are no error, and give the default value.</summary>
        public Predicate<TurnstoneException> Forgives { get; set; }

        public override bool Wants(Push message) => message is T;

        public override void Resolve(JsonView answer) => notices.Add(() => source.TrySetResult(read(answer)));

        public override void Reject(TurnstoneException failure)
        {
            if (Forgives?.Invoke(failure) == true)
            {
                notices.Add(() => source.TrySetResult(default(T)));
            }
            else
            {
                notices.Add(() => source.TrySetException(failure));
            }
        }

        public override void Cancel() => notices.Add(() => source.TrySetCanceled(Cancellation));
    }
}

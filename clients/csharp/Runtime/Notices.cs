using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;

namespace Turnstone
{
    /// <summary>
    /// Holds back calls of the game's code until the client has finished a change. So the game may call
    /// the client from anywhere, and a listener that throws harms neither the client nor other listeners.
    /// </summary>
    internal sealed class Notices
    {
        private readonly Queue<Action> waiting = new Queue<Action>();
        private readonly List<Exception> failures = new List<Exception>();

        public bool Delivering { get; private set; }

        public void Add(Action notice) => waiting.Enqueue(notice);

        /// <summary>Calls each of an event's listeners. Call it from a notice.</summary>
        public void Raise<T>(Action<T> listeners, T value)
        {
            foreach (Delegate listener in listeners?.GetInvocationList() ?? Array.Empty<Delegate>())
            {
                try
                {
                    ((Action<T>)listener)(value);
                }
                catch (Exception failure)
                {
                    failures.Add(failure);
                }
            }
        }

        /// <summary>Runs what waits, unless a caller further up is doing so.</summary>
        public void Deliver()
        {
            if (Delivering)
            {
                return;
            }

            Delivering = true;
            while (waiting.Count > 0)
            {
                waiting.Dequeue()();
            }
            Delivering = false;
        }

        /// <summary>Delivers, and then throws what listeners have thrown.</summary>
        public void Finish()
        {
            Deliver();
            if (Delivering || failures.Count == 0)
            {
                return;
            }

            Exception failure = failures.Count == 1 ? failures[0] : new AggregateException(failures);
            failures.Clear();
            ExceptionDispatchInfo.Capture(failure).Throw();
        }
    }
}

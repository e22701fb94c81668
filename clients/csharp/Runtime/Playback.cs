using System;
using System.Collections.Generic;
using Turnstone.Protocol;

namespace Turnstone
{
    /// <summary>An event that is to be shown now. It is already in the playback's state.</summary>
    public struct ShownEvent
    {
        /// <summary>What happened.</summary>
        public BattleEvent Event { get; internal set; }

        /// <summary>How long its animation has, at the present speed.</summary>
        public double DurationMs { get; internal set; }

        /// <summary>The playback is catching up: only redraw.</summary>
        public bool Skipped { get; internal set; }
    }

    /// <summary>Shows a battle at the pace of its animations, so that its state trails the client's.</summary>
    public sealed class Playback
    {
        private const double SpeedMin = 0.5;
        private const double SpeedMax = 2;

        private readonly Queue<Push> queue = new Queue<Push>();
        private int nextEvent;
        private double waitMs;
        private double speed = 1;

        /// <summary>Draw the battle afresh: it has begun, or been resumed.</summary>
        public event Action<Battle> Started;

        /// <summary>Animate this event.</summary>
        public event Action<ShownEvent> Shown;

        /// <summary>All that was received has been shown.</summary>
        public event Action Idle;

        /// <summary>Gives a <see cref="BattleEndSync"/> or a <see cref="BattleWatchEnd"/>, in its turn.</summary>
        public event Action<Push> Ended;

        /// <summary>The battle as far as it has been shown, or null before the first.</summary>
        public Battle State { get; private set; }

        /// <summary>
        /// How many milliseconds an event takes at normal speed. By default 400 for an action, 300 for
        /// damage and healing, and otherwise 0.
        /// </summary>
        public Func<BattleEvent, double> Duration { get; set; } =
            happened => happened is ActionEvent ? 400 : happened is DamageEvent || happened is HealEvent ? 300 : 0;

        /// <summary>How many results may wait. Older ones are skipped.</summary>
        public int MaxBacklog { get; set; } = 8;

        /// <summary>From 0.5 to 2. Other values are brought within that.</summary>
        public double Speed
        {
            get => speed;
            set => speed = value > SpeedMin ? Math.Min(value, SpeedMax) : SpeedMin;
        }

        /// <summary>Whether something is being shown, or waits to be.</summary>
        public bool Busy { get; private set; }

        /// <summary>How many results have not been shown to their end.</summary>
        public int Backlog { get; private set; }

        /// <summary>
        /// Takes any push, and ignores those that are not for showing. A start first skips through all
        /// that waits, so that the last battle's end is never lost.
        /// </summary>
        public void Push(Push message)
        {
            bool isResult = message is BattleTurnResult result && State != null && result.Battle == State.BattleId;
            if (message is BattleStartSync start)
            {
                CatchUp();
                State = Reducer.BattleOf(start);
                Busy = false;
                Started?.Invoke(State);
            }
            else if (isResult || message is BattleEndSync || message is BattleWatchEnd)
            {
                queue.Enqueue(message);
                Backlog += isResult ? 1 : 0;
                Busy = true;
                while (Backlog > Math.Max(MaxBacklog, 0))
                {
                    ShowNext(true);
                }
            }
        }

        /// <summary>Lets time pass. Call it every frame.</summary>
        public void Update(double elapsedMs)
        {
            waitMs -= waitMs > 0 ? elapsedMs * speed : 0;
            while (waitMs <= 0 && queue.Count > 0)
            {
                ShowNext(false);
            }

            if (waitMs <= 0 && Busy)
            {
                waitMs = 0;
                Busy = false;
                Idle?.Invoke();
            }
        }

        /// <summary>Catches up with all that was received, at once.</summary>
        public void Skip()
        {
            CatchUp();
            Update(0);
        }

        private void CatchUp()
        {
            while (queue.Count > 0)
            {
                ShowNext(true);
            }
            waitMs = 0;
        }

        private void ShowNext(bool skipped)
        {
            var result = queue.Peek() as BattleTurnResult;
            if (result == null)
            {
                Push end = queue.Dequeue();
                Ended?.Invoke(end);
                return;
            }

            BattleEvent happened = nextEvent < result.Events.Count ? result.Events[nextEvent] : null;
            if (++nextEvent >= result.Events.Count)
            {
                queue.Dequeue();
                Backlog--;
                nextEvent = 0;
                State.Raw["step"] = result.Step;
            }
            if (happened != null)
            {
                double durationMs = skipped ? 0 : Duration(happened);
                Reducer.Apply(State, happened);
                waitMs += durationMs;
                Shown?.Invoke(new ShownEvent { Event = happened, DurationMs = durationMs / speed, Skipped = skipped });
            }
        }
    }
}

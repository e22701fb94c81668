using System;
using System.Diagnostics;

namespace Turnstone
{
    /// <summary>Milliseconds that never run backwards and, unlike a stopwatch, go on while a phone sleeps.</summary>
    internal sealed class WakefulClock
    {
        private const double SleepMinMs = 1000;

        // Clients on several threads may have been made from the same options.
        private readonly object turn = new object();
        private double sleptMs;
        private double calendarLeadMs = double.PositiveInfinity;

        public double NowMs()
        {
            lock (turn)
            {
                double steadyMs = Stopwatch.GetTimestamp() * 1000.0 / Stopwatch.Frequency;
                return Advance(steadyMs, DateTime.UtcNow.Ticks / TimeSpan.TicksPerMillisecond);
            }
        }

        /// <summary>The time, given a reading of the stopwatch and of the calendar.</summary>
        public double Advance(double steadyMs, double calendarMs)
        {
            double gainMs = calendarMs - steadyMs - calendarLeadMs;
            sleptMs += gainMs > SleepMinMs ? gainMs : 0;
            calendarLeadMs = calendarMs - steadyMs;
            return steadyMs + sleptMs;
        }
    }
}

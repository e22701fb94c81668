using System;
using System.Collections.Generic;
using Turnstone.Protocol;

namespace Turnstone
{
    /// <summary>What the server has said so far. A property is null while there is no such thing.</summary>
    public sealed class State
    {
        /// <summary>Who is logged in.</summary>
        public Player Player { get; internal set; }

        /// <summary>The player's party.</summary>
        public Party Party { get; internal set; }

        /// <summary>The matchmaking queue that the player waits in.</summary>
        public string Queue { get; internal set; }

        /// <summary>The battle being fought or watched, as last received.</summary>
        public Battle Battle { get; internal set; }

        /// <summary>The open prompt.</summary>
        public BattlePrompt Prompt { get; internal set; }

        /// <summary>When the prompt closes, in milliseconds by the client's clock.</summary>
        public double Deadline { get; internal set; }

        /// <summary>The players who have answered the prompt. It is never null.</summary>
        public IReadOnlyList<string> Ready { get; internal set; } = Array.Empty<string>();

        /// <summary>How the last battle ended.</summary>
        public BattleEndSync Result { get; internal set; }

        internal void SetPrompt(BattlePrompt prompt)
        {
            Prompt = prompt;
            Ready = Array.Empty<string>();
        }

        internal void Clear()
        {
            Player = null;
            Party = null;
            Queue = null;
            Battle = null;
            Deadline = 0;
            Result = null;
            SetPrompt(null);
        }
    }
}

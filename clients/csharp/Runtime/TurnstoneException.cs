using System;
using Turnstone.Protocol;

namespace Turnstone
{
    /// <summary>Why a login or a request failed.</summary>
    public sealed class TurnstoneException : Exception
    {
        /// <summary>The connection ended. A request that had been sent may have taken effect.</summary>
        public const string Disconnected = "disconnected";

        /// <summary>No reply came in time. The request may have taken effect.</summary>
        public const string Timeout = "timeout";

        internal TurnstoneException(Refusal refusal) : base(refusal.Message)
        {
            Code = refusal.Code;
            Refusal = refusal;
        }

        internal TurnstoneException(string code, string message) : base(message)
        {
            Code = code;
        }

        /// <summary>An <see cref="ErrorCode"/>, <see cref="Disconnected"/> or <see cref="Timeout"/>.</summary>
        public string Code { get; }

        /// <summary>The server's answer, with its field, reason and other details. Null if it gave none.</summary>
        public Refusal Refusal { get; }

        internal static TurnstoneException Lost(string cause) =>
            new TurnstoneException(Disconnected, $"Disconnected: {cause}.");
    }
}

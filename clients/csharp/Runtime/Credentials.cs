using System;
using Turnstone.Protocol;

namespace Turnstone
{
    /// <summary>Who logs in.</summary>
    public sealed class Credentials
    {
        private string name;
        private string portrait;
        private string ticket;
        private string transferCode;
        private string transferKey;

        private Credentials() { }

        internal string Token { get; private set; }

        /// <summary>A new guest. Store <see cref="Client.Token"/> afterwards, to return to the account.</summary>
        public static Credentials ForGuest(string name, string portrait = null) =>
            new Credentials { name = name ?? throw new ArgumentNullException(nameof(name)), portrait = portrait };

        /// <summary>The account that gave this token.</summary>
        public static Credentials ForToken(string token) =>
            new Credentials { Token = token ?? throw new ArgumentNullException(nameof(token)) };

        /// <summary>The player whom the studio's backend has signed this ticket for.</summary>
        public static Credentials ForTicket(string ticket) =>
            new Credentials { ticket = ticket ?? throw new ArgumentNullException(nameof(ticket)) };

        /// <summary>
        /// Moves to this device the account that gave the code. After a lost reply, the same client can try
        /// again; so can another, if both were given one random <paramref name="key"/>.
        /// </summary>
        public static Credentials ForTransferCode(string code, string key = null) =>
            new Credentials { transferCode = code ?? throw new ArgumentNullException(nameof(code)), transferKey = key };

        internal LoginRequest ToRequest(string clientsTransferKey) =>
            new LoginRequest
            {
                Name = name,
                Portrait = portrait,
                Token = Token,
                Ticket = ticket,
                TransferCode = transferCode,
                TransferKey = transferCode == null ? null : transferKey ?? clientsTransferKey,
            };
    }
}

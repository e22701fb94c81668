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

        internal LoginRequest ToRequest() =>
            new LoginRequest { Name = name, Portrait = portrait, Token = Token, Ticket = ticket };
    }
}

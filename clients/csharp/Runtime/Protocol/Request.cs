using System;

namespace Turnstone.Protocol
{
    /// <summary>A message from a client. The client gives it its id.</summary>
    public abstract class Request : JsonView
    {
        /// <summary>A request of that type, with no fields yet.</summary>
        protected Request(string type) : base(Json.NewObject())
        {
            Raw["type"] = type ?? throw new ArgumentNullException(nameof(type));
        }

        /// <summary>Its name in the protocol.</summary>
        public string Type => Raw["type"].AsString;
    }

    /// <summary>A request that is answered by a <typeparamref name="TReply"/>.</summary>
    public abstract class Request<TReply> : Request where TReply : Ok
    {
        /// <summary>A request of that type, with no fields yet.</summary>
        protected Request(string type) : base(type) { }

        internal abstract TReply ReadReply(Json raw);
    }

    /// <summary>A request that this version has no class for. Put its fields in <c>Raw</c>.</summary>
    public sealed class RawRequest : Request<Ok>
    {
        /// <summary>A request of that type, with no fields yet.</summary>
        public RawRequest(string type) : base(type) { }

        internal override Ok ReadReply(Json raw) => new Ok(raw);
    }
}

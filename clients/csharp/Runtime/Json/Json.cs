using System;
using System.Collections.Generic;
using System.Text;

namespace Turnstone
{
    /// <summary>The types of JSON.</summary>
    public enum JsonKind
    {
        /// <summary>Null, or absent.</summary>
        Null,

        /// <summary>True or false.</summary>
        Boolean,

        /// <summary>A finite double.</summary>
        Number,

        /// <summary>Text.</summary>
        String,

        /// <summary>Items in order.</summary>
        Array,

        /// <summary>Members by name.</summary>
        Object,
    }

    /// <summary>
    /// A JSON value. Reading never throws: what is absent is <see cref="Null"/>, and a value of
    /// another kind reads as null or as empty.
    /// </summary>
    public sealed class Json
    {
        /// <summary>JSON's null, which also stands for what is absent.</summary>
        public static readonly Json Null = new Json(JsonKind.Null, 0, null);

        private static readonly Json True = new Json(JsonKind.Boolean, 1, null);
        private static readonly Json False = new Json(JsonKind.Boolean, 0, null);
        private static readonly List<Json> NoItems = new List<Json>();
        private static readonly Dictionary<string, Json> NoMembers = new Dictionary<string, Json>();

        private readonly double number;
        private readonly object content;

        private Json(JsonKind kind, double number, object content)
        {
            Kind = kind;
            this.number = number;
            this.content = content;
        }

        /// <summary>Which type it is.</summary>
        public JsonKind Kind { get; }

        /// <summary>Whether it is null or absent.</summary>
        public bool IsNull => Kind == JsonKind.Null;

        /// <summary>The boolean, or null.</summary>
        public bool? AsBool => Kind == JsonKind.Boolean ? number != 0 : (bool?)null;

        /// <summary>The number, or null.</summary>
        public double? AsDouble => Kind == JsonKind.Number ? number : (double?)null;

        /// <summary>The number without its fraction, or null.</summary>
        public long? AsLong => Kind == JsonKind.Number ? (long)number : (long?)null;

        /// <summary>The string, or null.</summary>
        public string AsString => content as string;

        /// <summary>An array's items.</summary>
        public IReadOnlyList<Json> Items => content as List<Json> ?? NoItems;

        /// <summary>An object's members.</summary>
        public IReadOnlyDictionary<string, Json> Members =>
            content as Dictionary<string, Json> ?? NoMembers;

        /// <summary>The typed view of this array or object, kept so that reading allocates once.</summary>
        internal object View { get; set; }

        /// <summary>An object's member. Setting it to C#'s null removes it.</summary>
        /// <exception cref="InvalidOperationException">It is set on what is not an object.</exception>
        public Json this[string name]
        {
            get => Members.TryGetValue(name, out Json member) ? member : Null;
            set
            {
                var members = content as Dictionary<string, Json> ?? throw IsNot("an object");
                if (value == null)
                {
                    members.Remove(name);
                }
                else
                {
                    members[name] = value;
                }
            }
        }

        /// <summary>An array's item.</summary>
        public Json this[int index] => index >= 0 && index < Items.Count ? Items[index] : Null;

        private List<Json> OwnItems => content as List<Json> ?? throw IsNot("an array");

        /// <summary>A boolean.</summary>
        public static implicit operator Json(bool value) => value ? True : False;

        /// <summary>A number.</summary>
        /// <exception cref="ArgumentException">It is infinite or NaN, which JSON cannot hold.</exception>
        public static implicit operator Json(double value)
        {
            if (double.IsNaN(value) || double.IsInfinity(value))
            {
                throw new ArgumentException("A number in a message must be finite.");
            }
            return new Json(JsonKind.Number, value, null);
        }

        /// <summary>A string. C#'s null stays null.</summary>
        public static implicit operator Json(string value) =>
            value == null ? null : new Json(JsonKind.String, 0, value);

        /// <summary>An empty object.</summary>
        public static Json NewObject() => new Json(JsonKind.Object, 0, new Dictionary<string, Json>());

        /// <summary>An empty array.</summary>
        public static Json NewArray() => new Json(JsonKind.Array, 0, new List<Json>());

        /// <summary>Reads one value, of at most 64 levels.</summary>
        /// <exception cref="FormatException">The text is not that.</exception>
        public static Json Parse(string text) => JsonParser.Parse(text);

        /// <summary>Appends to an array.</summary>
        /// <exception cref="InvalidOperationException">This is not an array.</exception>
        public void Add(Json item) => OwnItems.Add(item ?? Null);

        /// <summary>A deep copy.</summary>
        public Json Clone()
        {
            if (Kind == JsonKind.Array)
            {
                return new Json(Kind, 0, OwnItems.ConvertAll(item => item.Clone()));
            }
            if (Kind != JsonKind.Object)
            {
                return this;
            }

            Json copy = NewObject();
            foreach (KeyValuePair<string, Json> member in Members)
            {
                copy[member.Key] = member.Value.Clone();
            }
            return copy;
        }

        /// <summary>The value as JSON, on one line.</summary>
        public override string ToString() => JsonWriter.Write(new StringBuilder(), this).ToString();

        /// <summary>Sets an object's member, or without a name appends to an array.</summary>
        internal void Put(string name, Json value)
        {
            if (name == null)
            {
                Add(value);
            }
            else
            {
                this[name] = value;
            }
        }

        internal void Insert(int index, Json item) => OwnItems.Insert(index, item);

        internal void RemoveAt(int index) => OwnItems.RemoveAt(index);

        private static InvalidOperationException IsNot(string what) =>
            new InvalidOperationException($"This JSON value is not {what}.");
    }
}

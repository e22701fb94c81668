using System;
using System.Collections;
using System.Collections.Generic;

namespace Turnstone
{
    /// <summary>
    /// Typed properties over a JSON object. They read the object as it is now, so a unit that a game
    /// holds follows the battle.
    /// </summary>
    public abstract class JsonView
    {
        /// <summary>Views that object, without copying it.</summary>
        protected JsonView(Json raw)
        {
            Raw = raw ?? throw new ArgumentNullException(nameof(raw));
        }

        /// <summary>The whole object, with any members that this version has no property for.</summary>
        public Json Raw { get; }

        /// <summary>The object as JSON.</summary>
        public override string ToString() => Raw.ToString();
    }

    /// <summary>What the generated properties are made of.</summary>
    internal static class Views
    {
        /// <summary>Null unless the value is an object.</summary>
        public static T Of<T>(Json raw, Func<Json, T> make) where T : JsonView =>
            raw.Kind == JsonKind.Object ? raw.View as T ?? Keep(raw, make(raw)) : null;

        /// <summary>Empty unless the value is an array.</summary>
        public static IReadOnlyList<T> List<T>(Json raw, Func<Json, T> read)
        {
            if (raw.Kind != JsonKind.Array)
            {
                return Array.Empty<T>();
            }
            return raw.View as ListView<T> ?? Keep(raw, new ListView<T>(raw, read));
        }

        /// <summary>Empty unless the value is an object.</summary>
        public static IReadOnlyDictionary<string, T> Map<T>(Json raw, Func<Json, T> read)
        {
            if (raw.Kind != JsonKind.Object)
            {
                return MapView<T>.Empty;
            }
            return raw.View as MapView<T> ?? Keep(raw, new MapView<T>(raw, read));
        }

        /// <summary>Null for no list.</summary>
        public static Json Write<T>(IEnumerable<T> items, Func<T, Json> write)
        {
            if (items == null)
            {
                return null;
            }

            Json array = Json.NewArray();
            foreach (T item in items)
            {
                array.Add(write(item));
            }
            return array;
        }

        private static T Keep<T>(Json raw, T view)
        {
            raw.View = view;
            return view;
        }

        private sealed class ListView<T> : IReadOnlyList<T>
        {
            private readonly IReadOnlyList<Json> items;
            private readonly Func<Json, T> read;

            public ListView(Json raw, Func<Json, T> read)
            {
                items = raw.Items;
                this.read = read;
            }

            public int Count => items.Count;

            public T this[int index] => read(items[index]);

            public IEnumerator<T> GetEnumerator()
            {
                foreach (Json item in items)
                {
                    yield return read(item);
                }
            }

            IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
        }

        private sealed class MapView<T> : IReadOnlyDictionary<string, T>
        {
            public static readonly MapView<T> Empty = new MapView<T>(Json.Null, null);

            private readonly IReadOnlyDictionary<string, Json> members;
            private readonly Func<Json, T> read;

            public MapView(Json raw, Func<Json, T> read)
            {
                members = raw.Members;
                this.read = read;
            }

            public int Count => members.Count;

            public IEnumerable<string> Keys => members.Keys;

            public IEnumerable<T> Values
            {
                get
                {
                    foreach (Json member in members.Values)
                    {
                        yield return read(member);
                    }
                }
            }

            public T this[string key] => read(members[key]);

            public bool ContainsKey(string key) => members.ContainsKey(key);

            public bool TryGetValue(string key, out T value)
            {
                bool found = members.TryGetValue(key, out Json member);
                value = found ? read(member) : default(T);
                return found;
            }

            public IEnumerator<KeyValuePair<string, T>> GetEnumerator()
            {
                foreach (KeyValuePair<string, Json> member in members)
                {
                    yield return new KeyValuePair<string, T>(member.Key, read(member.Value));
                }
            }

            IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
        }
    }
}

using System.Collections.Generic;
using Turnstone.Protocol;

namespace Turnstone
{
    /// <summary>Keeps a state up from the server's messages, with or without a <see cref="Client"/>.</summary>
    public static class Reducer
    {
        /// <summary>Changes a state by one push, which the server sent at <paramref name="nowMs"/>.</summary>
        public static void Reduce(State state, Push message, double nowMs)
        {
            if (message is PartySync || message is PartyDisband)
            {
                state.Party = (message as PartySync)?.Party;
            }
            else if (message is MatchSync match)
            {
                state.Queue = match.State == MatchSyncState.Queued ? match.Queue : null;
            }
            else if (message is BattleStartSync start)
            {
                state.Battle = BattleOf(start);
                state.Result = null;
                state.SetPrompt(null);
            }
            else if (message is BattlePrompt prompt)
            {
                state.SetPrompt(prompt);
                state.Deadline = nowMs + prompt.TimeLeftMs;
            }
            else if (message is BattleReady ready)
            {
                bool isOpen = ready.Battle == state.Prompt?.Battle && ready.Prompt == state.Prompt?.Prompt;
                state.Ready = isOpen ? ready.Players : state.Ready;
            }
            else if (state.Battle != null && message.Raw["battle"].AsString == state.Battle.BattleId)
            {
                ReduceBattle(state, message);
            }
            state.Result = message as BattleEndSync ?? state.Result;
        }

        /// <summary>The battle that a start describes, as a state of its own.</summary>
        public static Battle BattleOf(BattleStartSync start)
        {
            var battle = new Battle(start.Raw.Clone());
            battle.Raw["type"] = null;
            return battle;
        }

        /// <summary>Changes a battle by one event, of any kind, known or not.</summary>
        public static void Apply(BattleState battle, BattleEvent happened)
        {
            Json raw = happened.Raw;
            if (!raw["hp"].IsNull)
            {
                foreach (Json unit in battle.Raw["units"].Items)
                {
                    if (unit.Kind == JsonKind.Object && unit["id"].AsLong == raw["target"].AsLong)
                    {
                        unit["hp"] = raw["hp"];
                    }
                }
            }

            if (happened.List == null)
            {
                Merge(battle.Raw, raw["set"]);
                return;
            }

            Json entries = Member(battle.Raw, happened.List, JsonKind.Array);
            int at = FindOrInsert(entries, happened.Id ?? 0);
            if (happened.Remove)
            {
                entries.RemoveAt(at);
            }
            else
            {
                Merge(entries[at], raw["set"]);
            }
        }

        private static void ReduceBattle(State state, Push message)
        {
            if (message is BattlePresence presence)
            {
                foreach (Fighter fighter in state.Battle.Players)
                {
                    if (fighter != null && fighter.Id == presence.Player)
                    {
                        fighter.Raw["presence"] = presence.Presence;
                    }
                }
            }
            else if (message is BattleTurnResult result)
            {
                foreach (BattleEvent happened in result.Events)
                {
                    if (happened != null)
                    {
                        Apply(state.Battle, happened);
                    }
                }
                state.Battle.Raw["step"] = result.Step;
                state.SetPrompt(null);
            }
            else if (message is BattleEndSync || message is BattleWatchEnd)
            {
                state.Battle = null;
                state.SetPrompt(null);
            }
        }

        private static int FindOrInsert(Json entries, long id)
        {
            int at = 0;
            while (at < entries.Items.Count && entries[at]["id"].AsLong < id)
            {
                at++;
            }
            if (entries[at]["id"].AsLong != id)
            {
                entries.Insert(at, Json.NewObject());
                entries[at]["id"] = id;
            }
            return at;
        }

        // What is merged is copied, so that changing a state never changes a message.
        private static void Merge(Json into, Json patch)
        {
            foreach (KeyValuePair<string, Json> member in patch.Members)
            {
                if (member.Key == "values")
                {
                    Json values = Member(into, "values", JsonKind.Object);
                    foreach (KeyValuePair<string, Json> value in member.Value.Members)
                    {
                        values[value.Key] = value.Value.Clone();
                    }
                }
                else
                {
                    into[member.Key] = member.Value.Clone();
                }
            }
        }

        private static Json Member(Json owner, string name, JsonKind kind)
        {
            if (owner[name].Kind != kind)
            {
                owner[name] = kind == JsonKind.Array ? Json.NewArray() : Json.NewObject();
            }
            return owner[name];
        }
    }
}

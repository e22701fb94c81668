using System.Collections.Generic;
using Turnstone.Protocol;

namespace Turnstone
{
    /// <summary>What accepted requests have set up, and a new connection or a restarted server forgets.</summary>
    internal sealed class Standing
    {
        private readonly List<string> leftChannels = new List<string>();
        private readonly Dictionary<long, Json> commands = new Dictionary<long, Json>();
        private Json commanded = Json.Null;
        private string zone;

        public string Watched { get; set; }

        /// <summary>Whether both messages name one prompt of one battle.</summary>
        public static bool SamePrompt(Json one, Json other) =>
            one["battle"].AsString == other["battle"].AsString && one["prompt"].AsLong == other["prompt"].AsLong;

        /// <summary>Shows in a prompt the commands that a request gives for it, if it is for that prompt.</summary>
        public static void MarkChosen(BattlePrompt prompt, Json request)
        {
            if (prompt == null || !SamePrompt(prompt.Raw, request))
            {
                return;
            }

            foreach (Json command in request["actions"].Items)
            {
                foreach (PromptUnit asked in prompt.Units)
                {
                    if (asked != null && asked.Unit == command["unit"].AsLong)
                    {
                        asked.Raw["chosen"] = command.Clone();
                        asked.Raw["chosen"]["unit"] = null;
                    }
                }
            }
        }

        /// <summary>Notes a request that the server has accepted.</summary>
        public void Remember(Json request, State state)
        {
            switch (request["type"].AsString)
            {
                case "zone_enter":
                    zone = request["zone"].AsString;
                    break;
                case "zone_leave":
                    zone = null;
                    break;
                case "chat_listen":
                    leftChannels.Remove(request["channel"].AsString);
                    if (request["on"].AsBool == false)
                    {
                        leftChannels.Add(request["channel"].AsString);
                    }
                    break;
                case "battle_watch":
                    Watched = request["battle"].AsString;
                    break;
                case "battle_unwatch":
                    state.Battle = state.Battle?.Spectator == true ? null : state.Battle;
                    Watched = null;
                    break;
                case "battle_action_send":
                    RememberCommands(request);
                    MarkChosen(state.Prompt, request);
                    break;
            }
        }

        /// <summary>The requests that follow a login, but for the one that returns to the watched battle.</summary>
        public IEnumerable<Request> AfterLogin()
        {
            foreach (string channel in leftChannels)
            {
                yield return new ChatListenRequest { Channel = channel, On = false };
            }
            if (zone != null)
            {
                yield return new ZoneEnterRequest { Zone = zone };
            }
        }

        /// <summary>The accepted commands that a prompt asks for again, or null.</summary>
        public Request Forgotten(BattlePrompt prompt)
        {
            var actions = new List<Command>();
            foreach (PromptUnit asked in prompt.Units)
            {
                if (asked != null && asked.Chosen == null && commands.TryGetValue(asked.Unit, out Json command))
                {
                    actions.Add(new Command(command));
                }
            }
            return actions.Count > 0 && SamePrompt(commanded, prompt.Raw)
                ? new BattleActionSendRequest { Battle = prompt.Battle, Prompt = prompt.Prompt, Actions = actions }
                : null;
        }

        private void RememberCommands(Json request)
        {
            if (!SamePrompt(commanded, request))
            {
                commands.Clear();
            }
            commanded = request;
            foreach (Json command in request["actions"].Items)
            {
                commands[command["unit"].AsLong ?? 0] = command;
            }
        }
    }
}

using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using Turnstone.Protocol;
using UnityEngine;

namespace Turnstone.Samples
{
    /// <summary>Add it to an empty object, run <c>turnstone serve</c>, and press Play.</summary>
    [RequireComponent(typeof(TurnstoneBehaviour))]
    public sealed class FirstBattle : MonoBehaviour
    {
        private const string TokenKey = "turnstone.token";

        private Client client;
        private Playback playback;
        private string news = "";

        // Unity draws a frame in several passes, which must all find the same controls.
        private readonly Queue<System.Func<Task>> clicks = new Queue<System.Func<Task>>();

        private void Start()
        {
            TurnstoneBehaviour turnstone = GetComponent<TurnstoneBehaviour>();
            client = turnstone.Client;
            playback = turnstone.Playback;
            playback.Shown += Show;
            playback.Ended += Finish;
            Run(LogInAsync());
        }

        private void Update()
        {
            while (clicks.Count > 0)
            {
                Run(clicks.Dequeue()());
            }
        }

        private async Task LogInAsync()
        {
            string token = PlayerPrefs.GetString(TokenKey, "");
            try
            {
                await client.LoginAsync(token == "" ? Credentials.ForGuest("Ann") : Credentials.ForToken(token));
            }
            catch (TurnstoneException failure) when (failure.Code == ErrorCode.BadCredentials)
            {
                await client.LoginAsync(Credentials.ForGuest("Ann"));
            }
            PlayerPrefs.SetString(TokenKey, client.Token);
        }

        private async void Run(Task task)
        {
            try
            {
                await task;
            }
            catch (TurnstoneException failure)
            {
                news = failure.Message;
            }
        }

        // A game would start an animation of shown.DurationMs here.
        private void Show(ShownEvent shown)
        {
            if (shown.Event is DamageEvent damage)
            {
                news = $"{NameOf(playback.State, damage.Target)} takes {damage.Amount}.";
            }
        }

        private void Finish(Push end)
        {
            if (end is BattleEndSync result)
            {
                news = $"{result.Outcome}: {result.Rewards.Gold} gold";
                Run(client.SendAsync(new BattleAckRequest { Battle = result.Battle }));
            }
        }

        private static string NameOf(Battle battle, long id) =>
            battle.Units.FirstOrDefault(unit => unit.Id == id)?.Name;

        private void OnGUI()
        {
            // Players choose their names, which must not be read as markup.
            GUI.skin.label.richText = GUI.skin.button.richText = false;
            GUILayout.Label($"{client.Status}. {news}");
            if (client.Status == ClientStatus.Closed && GUILayout.Button("Log in"))
            {
                clicks.Enqueue(LogInAsync);
            }
            if (client.State.Battle == null && !playback.Busy)
            {
                if (client.Status == ClientStatus.Online && GUILayout.Button("Fight"))
                {
                    clicks.Enqueue(() => client.SendAsync(new BattleStartSendRequest { Stage = "forest" }));
                }
                return;
            }

            // The field shows the playback's state. Commands are for the client's, which is ahead of it.
            foreach (Unit unit in playback.State.Units)
            {
                GUILayout.Label($"{unit.Name}  {unit.Hp} / {unit.MaxHp}");
            }
            PromptUnit asked = client.State.Prompt?.Units.FirstOrDefault(unit => unit.Chosen == null);
            if (asked != null)
            {
                DrawChoices(asked);
            }
        }

        private void DrawChoices(PromptUnit asked)
        {
            GUILayout.Label($"{NameOf(client.State.Battle, asked.Unit)} has {client.TimeLeft.TotalSeconds:F0} s");
            foreach (PromptSkill skill in asked.Skills.Where(each => each.Disabled == null))
            {
                GUILayout.BeginHorizontal();
                var command = new Command { Unit = asked.Unit, Skill = skill.Skill };
                if (skill.Aim == Aim.None && GUILayout.Button(skill.Name))
                {
                    clicks.Enqueue(() => client.ActAsync(command));
                }
                foreach (long target in skill.Targets.Where(each => skill.Aim == Aim.Unit))
                {
                    if (GUILayout.Button($"{skill.Name}: {NameOf(client.State.Battle, target)}"))
                    {
                        command.Target = target;
                        clicks.Enqueue(() => client.ActAsync(command));
                    }
                }
                GUILayout.EndHorizontal();
            }
        }
    }
}

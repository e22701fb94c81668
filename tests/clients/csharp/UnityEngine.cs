using System;
using System.Collections.Generic;
using System.Reflection;

// A stand-in for the parts of Unity that the package and its sample use.
namespace UnityEngine
{
    /// <summary>A component, with the one other that a test gives it.</summary>
    public class MonoBehaviour
    {
        internal MonoBehaviour Sibling { get; set; }

        internal T GetComponent<T>() where T : MonoBehaviour => (T)Sibling;

        internal void Call(string name) =>
            GetType().GetMethod(name, BindingFlags.NonPublic | BindingFlags.Instance).Invoke(this, null);
    }

    internal static class Time
    {
        public static float deltaTime => 10;
    }

    internal static class PlayerPrefs
    {
        private static readonly Dictionary<string, string> Stored = new Dictionary<string, string>();

        public static string GetString(string key, string absent) =>
            Stored.TryGetValue(key, out string value) ? value : absent;

        public static void SetString(string key, string value) => Stored[key] = value;
    }

    internal static class GUI
    {
        public static GUISkin skin { get; } = new GUISkin();
    }

    internal sealed class GUISkin
    {
        public GUIStyle label { get; } = new GUIStyle();

        public GUIStyle button { get; } = new GUIStyle();
    }

    internal sealed class GUIStyle
    {
        public bool richText { get; set; }
    }

    /// <summary>Each frame's first button is pressed.</summary>
    internal static class GUILayout
    {
        private static int buttons;

        public static List<string> Labels { get; } = new List<string>();

        public static void NewFrame()
        {
            buttons = 0;
            Labels.Clear();
        }

        public static void Label(string text) => Labels.Add(text);

        public static bool Button(string text) => buttons++ == 0;

        public static void BeginHorizontal() { }

        public static void EndHorizontal() { }
    }

    /// <summary>A game that uses both namespaces could not name a class of ours that had this name.</summary>
    internal sealed class Grid { }

    internal sealed class DefaultExecutionOrder : Attribute
    {
        public DefaultExecutionOrder(int order) { }
    }

    internal sealed class SerializeField : Attribute { }

    internal sealed class DisallowMultipleComponent : Attribute { }

    internal sealed class AddComponentMenu : Attribute
    {
        public AddComponentMenu(string menu) { }
    }

    internal sealed class TooltipAttribute : Attribute
    {
        public TooltipAttribute(string text) { }
    }

    internal sealed class RequireComponent : Attribute
    {
        public RequireComponent(Type component) { }
    }
}

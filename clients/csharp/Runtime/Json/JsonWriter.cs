using System.Collections.Generic;
using System.Globalization;
using System.Text;

namespace Turnstone
{
    /// <summary>Writes JSON that is the same in every culture.</summary>
    internal static class JsonWriter
    {
        public static StringBuilder Write(StringBuilder text, Json value)
        {
            switch (value.Kind)
            {
                case JsonKind.Boolean: return text.Append(value.AsBool.Value ? "true" : "false");
                case JsonKind.Number: return WriteNumber(text, value.AsDouble.Value);
                case JsonKind.String: return WriteString(text, value.AsString);
                case JsonKind.Array: return WriteArray(text, value);
                case JsonKind.Object: return WriteObject(text, value);
                default: return text.Append("null");
            }
        }

        private static StringBuilder WriteNumber(StringBuilder text, double number) =>
            text.Append(number.ToString("R", CultureInfo.InvariantCulture));

        private static StringBuilder WriteArray(StringBuilder text, Json array)
        {
            string separator = "";
            text.Append('[');
            foreach (Json item in array.Items)
            {
                Write(text.Append(separator), item);
                separator = ",";
            }
            return text.Append(']');
        }

        private static StringBuilder WriteObject(StringBuilder text, Json value)
        {
            string separator = "";
            text.Append('{');
            foreach (KeyValuePair<string, Json> member in value.Members)
            {
                WriteString(text.Append(separator), member.Key).Append(':');
                Write(text, member.Value);
                separator = ",";
            }
            return text.Append('}');
        }

        // Half a character is escaped, so that the server refuses it. UTF-8 would replace it silently.
        private static StringBuilder WriteString(StringBuilder text, string value)
        {
            text.Append('"');
            for (int i = 0; i < value.Length; i++)
            {
                char unit = value[i];
                if (char.IsSurrogatePair(value, i))
                {
                    text.Append(unit).Append(value[++i]);
                }
                else if (unit < ' ' || char.IsSurrogate(unit))
                {
                    text.Append("\\u").Append(((int)unit).ToString("x4", CultureInfo.InvariantCulture));
                }
                else
                {
                    text.Append(unit == '"' || unit == '\\' ? "\\" : "").Append(unit);
                }
            }
            return text.Append('"');
        }
    }
}

using System;
using UnityEngine;

namespace Turnstone
{
    /// <summary>Owns a client and its playback, and updates both every frame, ahead of the game's scripts.</summary>
    [AddComponentMenu("Turnstone/Turnstone Client")]
    [DefaultExecutionOrder(-100)]
    [DisallowMultipleComponent]
    public sealed class TurnstoneBehaviour : MonoBehaviour
    {
        [SerializeField]
        [Tooltip("ws://HOST:PORT/ws or wss://..., on every platform. HOST:PORT or tls://HOST:PORT, except in WebGL.")]
        private string address = "ws://127.0.0.1:7401/ws";

        private Client client;

        /// <summary>The server's address. It cannot change once <see cref="Client"/> has been read.</summary>
        public string Address
        {
            get => address;
            set => address = client == null ? value : throw new InvalidOperationException("The client exists already.");
        }

        /// <summary>Set these before <see cref="Client"/> is first read.</summary>
        public ClientOptions Options { get; } = new ClientOptions();

        /// <summary>Gets every push. It follows <c>Time.timeScale</c>, as animations do.</summary>
        public Playback Playback { get; } = new Playback();

        /// <summary>Made when it is first read, and closed when this component is destroyed.</summary>
        public Client Client
        {
            get
            {
                if (client == null)
                {
#if UNITY_WEBGL && !UNITY_EDITOR
                    Options.Sockets = Options.Sockets ?? new WebGLSockets();
#endif
                    client = new Client(address, Options);
                    client.Received += Playback.Push;
                }
                return client;
            }
        }

        private void Update()
        {
            client?.Update();
            Playback.Update(Time.deltaTime * 1000.0);
        }

        private void OnApplicationPause(bool paused) => OnApplicationFocus(!paused);

        // The connection may have died in the background.
        private void OnApplicationFocus(bool focused)
        {
            if (focused)
            {
                client?.Reconnect();
            }
        }

        private void OnDestroy() => client?.Close();
    }
}

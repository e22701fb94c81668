// The real program, in a child process with a private data folder, reached over loopback.
#pragma once

#include <sys/types.h>

#include "base/memory.h"
#include "tests/support/client.h"

// A list of a program's arguments.
#define ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

// Start from a zeroed server.
typedef struct server {
    char folder[64]; // Temporary. The data is in its `data`, and the log in its `log`.
    char data[80];
    pid_t pid;
    int tcp_port;
    int web_port;
    int admin_port;
    char address[32]; // Of the TCP listener.
    struct server_client *clients;
    cJSON *answers; // What http.h has returned.
    arena pool;
} server;

// Makes the folder, for a test that puts files there first.
void server_prepare(server *self);

// Writes a file in the folder. The path that it returns lasts until server_end.
const char *server_write(server *self, const char *name, const char *text);

// Starts `turnstone serve --rate-limit 0` on free ports, with these further flags (or NULL), and
// waits until it is ready. Starting it again keeps the data and the TCP port.
void server_start(server *self, const char *const *flags);

// Sends the signal, unless it is 0, and waits. Returns the exit status, or 128 plus the signal that
// ended it.
int server_stop(server *self, int signal_number);

// Stops it, failing unless it exits 0, which under the sanitizers means no leak. Removes the
// folder.
void server_end(server *self);

client *server_connect(server *self);
client *server_login(server *self, const char *name);
client *server_return(server *self, const client *earlier);

// The socket of a client of a server.
int server_client_socket(const client *connected);

// Appends the log so far.
void server_read_log(const server *self, buffer *out);

// Waits until the log holds this text.
void server_await_log(const server *self, const char *text);

// Returns a socket that is connected to this port.
int loopback_connect(int port);

// Appends what comes next. Returns false at the end of the stream, or if nothing comes.
bool read_more(int stream, buffer *out);

typedef struct program_result {
    int status;
    buffer output; // Both end with a NUL.
    buffer errors;
} program_result;

// Runs `turnstone` with these arguments to its end. `input` may be NULL.
program_result program_run(const char *const *arguments, const char *input);

typedef struct program {
    pid_t pid;
    int output;
    int errors;
} program;

// The two halves of program_run, for a test that acts meanwhile.
program program_start(const char *const *arguments);
program_result program_finish(program started);

// The same for another program, found on the PATH.
program command_start(const char *name, const char *const *arguments, const char *input);
program_result command_run(const char *name, const char *const *arguments, const char *input);
void program_result_free(program_result *result);

// Makes a new temporary folder; and removes one with all that it holds.
void folder_make(char path[64]);
void folder_remove(const char *path);

// Child processes, each pinned to a core, and what they cost. They die with the benchmark.
#pragma once

#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "base/json_read.h"

#define ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

enum {
    PROCESS_WITH_OUTPUT = -1,
};

typedef enum process_core {
    PROCESS_LOAD_CORE,
    PROCESS_SERVER_CORE,
} process_core;

typedef struct process {
    pid_t pid;
    FILE *input;
    FILE *output;
    char *line;
} process;

// Chooses two of the cores that this process may use, and moves it to the load's.
void process_choose_cores(void);
void process_move_to(process_core core);

// Runs `arguments` followed by `more`, which may be NULL. Its standard error goes to the
// descriptor `errors`, or with its output if that is PROCESS_WITH_OUTPUT.
process process_start(process_core core, const char *const *arguments, const char *const *more,
                      int errors);

// The next line of its output, valid until the next call. Fails the run if there is none.
const char *process_read_line(process *self);

// The next line that holds an object, parsed.
cJSON *process_read_json(process *self);

// Sends the signal, if it is not 0, and waits. Returns whether it exited with 0.
bool process_stop(process *self, int signal_number);

// Of all its threads, in user space and in the kernel.
double process_cpu_seconds(const process *self);

// What it has in RAM, apart from files such as its code.
double process_memory_bytes(const process *self);

double clock_seconds(clockid_t clock);
void sleep_seconds(double seconds);

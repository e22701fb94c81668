// Shares the server between turns and all other work, by what that work costs: its time on the loop
// and in storage, and its bytes, which are priced as time.
//
// A turn runs at once, and so as a rule does the start of a battle. Other requests run in slices
// between turns, and wait in line when the slice is used up, lightest client first. A client who
// has used up their own share joins the background work, which has slices of its own. While anyone
// is playing, both kinds rest between their slices. Nothing is refused here.
#pragma once

#include "server/core/rate.h"
#include "server/core/requests.h"
#include "server/core/timers.h"

// One client's account, inside its owner. Zero it and set `place.fire`, which says that a request
// that had to wait may run now. The owner cancels that timer before freeing it.
typedef struct share {
    timer place;
    rate turns; // Apart, so that reading a catalog or a replay does not delay the reader's turns.
    rate requests;
    share_kind kind; // Of the request that runs, or waits in line.
} share;

// Returns whether the client's next request may run now. If not, the client takes a place in line.
MUST_USE bool shares_admit(struct core *core, share *client, share_kind kind);

// For a client in line, who has now sent a turn behind that request.
void shares_hurry(struct core *core, share *client);

// Bracket work for a client. `storage_us` is what storage has already spent on it.
void shares_begin_work(struct core *core);
void shares_charge(struct core *core, share *client, int64_t storage_us);

// Call just before queueing the operation that a request will wait for. Returns where its time
// will be once the batch has run.
const int64_t *shares_time_storage(struct core *core, const share *client);

// The rest is for core.c. `shares_run` fires one slice of each of the timers' queues.
void shares_run(struct core *core);
int64_t shares_wait_ms(const struct core *core);
bool shares_wait_for_batch(const struct core *core);
void shares_begin_slice(struct core *core);
void shares_batch_taken(struct core *core);
void shares_batch_committed(struct core *core);
void shares_open(struct core *core);
void shares_close(struct core *core);

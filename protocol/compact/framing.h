// How TCP carries frames of the compact encoding among lines of JSON: each after its length.
#pragma once

#include "protocol/frame.h"

// As frame_read, for a stream in which whatever does not begin with a brace is a frame.
MUST_USE frame_progress frame_read_mixed(frame_reader *reader, slice *input, size_t bytes_max,
                                         slice *message);

void frame_write_binary(buffer *out, slice frame);

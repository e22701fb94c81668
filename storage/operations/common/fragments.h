// Pieces of SQL that the queries of several subjects use. Private to storage/.
#pragma once

// How each database reads a column of JSON that SQLite keeps compressed.
#define PACKED(column) "coalesce(unpacked(packed_" column "), " column ")"
#define PLAIN(column) column

// The sum keeps the planner off the index by node, which would read all that this node holds.
#define IN_TRANSFER " parcel = ?1 AND node + 0 = this_node() "

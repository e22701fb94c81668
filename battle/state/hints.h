// Hints to the compiler, for the paths that every action takes.
#pragma once

// Keeps the rarely run half of a busy function from costing the other its registers and stack.
#define OUT_OF_LINE __attribute__((noinline))

// For a function that is only quick once it is compiled for its caller's arguments.
#define IN_LINE __attribute__((always_inline)) inline

// Has the compiler move the paths that call a function out of the way of the others.
#define SELDOM __attribute__((cold))

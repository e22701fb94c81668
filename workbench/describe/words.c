#include "workbench/describe/words.h"

#include <stddef.h>

#define SHAPE                                                                                      \
    "[ in a {shape:w}][ of radius {radius:d}][ {length:d} long][ {width:d} wide]"                  \
    "[ spanning {angle:n}°]"
#define EFFECT(kind, text)                                                                         \
    { "effects", kind, "[If {condition:f}: ]" text "[, as {source:g}]." }
#define MODIFIER(kind, text)                                                                       \
    {                                                                                              \
        "modifiers", kind,                                                                         \
            "[{stat:stats}][{param:params}][ of {skill:skills}][ of {with_tags:w} skills] " text   \
            "[ while {condition:f}]."                                                              \
    }

const words_pattern words_patterns[] = {
    {"skills", NULL,
     "{id:skills}[: {slot:w}].[ {kind:w}.][ Costs {cost:m}.][ Gives {gain:m}.]"
     "[ Cooldown in turns: {cooldown:n}.][ Only if {condition:f}.][ Listed if {available:f}.]"
     "[ {aim:w}.][ Aimed at one of {choices:g}.][ Choose among {squares:g}.][ Works on "
     "{targets:g}.][ Options: {options:w}.][ "
     "Range {range:d}.][ Priority {priority:n}.]"
     "[ Takes no turn.{free:?}][ Can cut in out of turn.{out_of_turn:?}]"
     "[ The wait after it is {wait:%}.][ Winds up for {windup:n}.][ Releases at {releases:w}.]"
     "[ Channels for {channel:n}, releasing every {interval:n}.][ Recovers for {recovery:n}.]"},
    {"selectors", NULL,
     "[{count:n} of ]{pool:g}[ but oneself{self:!}]" SHAPE "[ where {filter:f}][, {order:w}]"
     "[ {by:f}]"},
    {"statuses", NULL,
     "{id:statuses}.[ Lasts {duration:n} {clock:w}.][ Ticks every {interval:w}.][ {merge:w}.]"
     "[ Up to {max_stacks:n} stacks.][ Reaches {affects:w}.][ The unit {restrictions:w}.]"
     "[ It must attack {forced_target:g}.][ Works while {condition:f}.]"
     "[ Ends unless {lasts_while:f}.][ Ends after {max_uses:n} uses.]"
     "[ Rounds between uses: {cooldown:n}.][ Cannot be dispelled.{dispellable:!}]"
     "[ A step onto it costs {move_cost:n}.][ Blocks {blocks:w}.]"},
    {"triggers", NULL,
     "{when:w} {on:w}[ of {stat:stats}][ of {resource:resources}][ of {status:statuses}]"
     "[ {watch:w}][ tagged {with_tags:w}][ not tagged {without_tags:w}][, if {condition:f}]"
     "[, up to {max_uses:n} per {per:w}][, with a cooldown in rounds of {cooldown:n}]:"},
    {"projectiles", NULL,
     "It flies {path:w}[ at speed {speed:n}][ for {range:d}][, through up to {pierce:n} units]"
     "[, following its target{homing:?}]."},
    {"fields", NULL,
     "{id:fields}: affects {affects:g}" SHAPE " for {duration:n}[, ticking every {interval:n}]."},
    MODIFIER("base", "{value:+} before other bonuses"),
    MODIFIER("percent", "{value:+%}"),
    MODIFIER("flat", "{value:+}"),
    MODIFIER("multiply", "× {value:n}"),
    MODIFIER("set", "becomes {value:n}"),
    EFFECT("hit", "Hit {target:g}[ for {amount:n}] as {pipeline:w}[, with {values:m}]"),
    EFFECT("damage", "Deal [{amount:n} ]damage ({pipeline:w}) to {target:g}[, with {values:m}]"),
    EFFECT("heal", "Heal {target:g}[ for {amount:n}][, with {values:m}]"),
    EFFECT("change", "[Change {resource:resources}{holder:h} by {amount:+}]"
                     "[Set {resource:resources}{holder:h} to {to:n}]"),
    EFFECT("apply",
           "Put [{stacks:n} stacks of ][{status:statuses}][a copy of {copy_of:f}] on {target:g}"
           "[, with a duration of {duration:n}][, with a value of {amount:n}]"),
    EFFECT("remove", "Remove [up to {count:n} of the ]statuses[ called {status:statuses}]"
                     "[ tagged {with_tags:w}] from {target:g}"),
    EFFECT("cast", "Use {skill:skills} on {target:g}[, paying its cost{pay:?}]"),
    EFFECT("choose", "[Choose one to use now: {skills:skills}][Pick from {from:g}]"
                     "[, {count:n} of them][, or as few as {at_least:n}][, asking {choosers:g}]"
                     "[, once for each {per:w}][ (the AI goes by {by:f})]"),
    EFFECT("rethink", "Have {target:g} choose its command again"),
    EFFECT("capture", "Capture {target:g}"),
    EFFECT("dismiss", "Dismiss {target:g} from the battle"),
    EFFECT("grant",
           "Give {target:g} [{count:n} × ]{skill:skills}[ at level {level:n}][, in {pile:w}]"),
    EFFECT("revoke", "Take away {target:g}"),
    EFFECT("transform", "Turn {target:g} into a copy of {copy_of:f}"),
    EFFECT("command", "Make {target:g} use {skill:skills} next"),
    EFFECT("draw", "Have {target:g} draw[ {count:n}]"),
    EFFECT("put", "Put {target:g} in {pile:w}"),
    EFFECT("shuffle", "Shuffle the draw pile of {target:g}"),
    EFFECT("stop_cast", "Stop what {target:g} is casting[, by force{force:?}]"),
    EFFECT("grant_turn", "Give {target:g} an extra turn"),
    EFFECT("gauge", "Move the next turn of {target:g}[ nearer by {amount:%}][ later by {time:n}]"),
    EFFECT("alter", "Change the event[: its amount to {amount:n}][: absorb {absorb:n}]"
                    "[: its duration to {duration:n}][: critical if {crit:f}][: a miss if {miss:f}]"
                    "[: send it to {redirect:g}][: {values:m}][: tag it {tags:w}]"),
    EFFECT("cancel", "Cancel the event[ ({text:w})]"),
    EFFECT("summon", "Summon [{count:n} × ]{unit:units}[ at level {level:n}][, with {values:m}]"
                     "[, under the player's command{controlled:?}]"),
    EFFECT("revive", "Revive {target:g}[ with {amount:n} HP]"),
    EFFECT("move", "Move {target:g}[ {distance:d}] toward {at:g}[, stopping {gap:d} short][, "
                   "in one jump{jump:?}]"),
    EFFECT("push", "Move {target:g} {distance:-d} away from {at:g}"),
    EFFECT("shift", "Move {target:g} by {amount:+} slots"),
    EFFECT("swap", "Trade places with {target:g}"),
    EFFECT("flee", "Take {target:g} out of the battle"),
    EFFECT("launch", "Launch a projectile at {target:g}"),
    EFFECT("field", "Lay a field at {at:g}"),
    EFFECT("end_battle", "End the battle in {outcome:w}"),
    EFFECT("cue", "Show \"{text:w}\""),
    EFFECT("signal", "Signal[ {tags:w}][ with {amount:n}]"),
    {"effects", "sequence", "[If {condition:f}, ]On {target:g}:"},
    {"effects", "if", "If {condition:f}:"},
    {"effects", "for_each", "For each of {target:g}[, if {condition:f}]:"},
    {"effects", "repeat", "{count:n} times, on {target:g}[, while {condition:f}]:"},
    {0},
};

const words_default words_defaults[] = {
    {"skills", "slot", "skill"},    {"statuses", "clock", "turn_end"},
    {"triggers", "when", "after"},  {"triggers", "per", "life"},
    {"projectiles", "path", "arc"}, {"fields", "affects", "enemies"},
    {"fields", "shape", "circle"},  {"modifiers", "kind", "flat"},
    {"effects", "at", "point"},     {0},
};

const words_choice words_choices[] = {
    {"slot", "basic", "basic attack"},
    {"slot", "other", "command"},
    {"kind", "sequence", "Runs all of its steps"},
    {"kind", "combo", "Runs the next step at each use"},
    {"kind", "branch", "Runs the first step that it can"},
    {"aim", "position", "Aimed at a place"},
    {"aim", "direction", "Aimed in a direction"},
    {"aim", "option", "Aimed by choosing an option"},
    {"pile", "none", "no pile"},
    {"pile", "hand", "the hand"},
    {"pile", "draw", "the draw pile"},
    {"pile", "discard", "the discard pile"},
    {"order", "last", "from the back"},
    {"order", "nearest", "nearest first"},
    {"order", "farthest", "farthest first"},
    {"order", "lowest", "by lowest"},
    {"order", "highest", "by highest"},
    {"order", "random", "at random"},
    {"clock", "turn_start", "of its holder's turns, counted as they start"},
    {"clock", "turn_end", "of its holder's turns"},
    {"clock", "source_turn_start", "of its source's turns, counted as they start"},
    {"clock", "source_turn_end", "of its source's turns"},
    {"clock", "round_start", "rounds, counted as they start"},
    {"clock", "round_end", "rounds"},
    {"clock", "time", "units of time"},
    {"merge", "stack", "Stacks"},
    {"merge", "extend", "Another extends it"},
    {"merge", "replace", "Another replaces it"},
    {"merge", "ignore", "Another does nothing"},
    {"merge", "independent", "Each runs on its own"},
    {"restrictions", "no_move", "cannot move"},
    {"restrictions", "no_basic", "cannot make basic attacks"},
    {"restrictions", "no_skill", "cannot use skills"},
    {"restrictions", "no_ultimate", "cannot use ultimates"},
    {"restrictions", "no_item", "cannot use items"},
    {"restrictions", "no_action", "cannot act"},
    {"restrictions", "no_targeting", "cannot choose its target"},
    {"restrictions", "no_command", "is run by the AI"},
    {"restrictions", "control_immune", "is immune to control"},
    {"restrictions", "damage_immune", "takes no damage"},
    {"restrictions", "untargetable", "cannot be targeted"},
    {"restrictions", "hidden_from_enemies", "is hidden from enemies"},
    {"restrictions", "hidden_from_allies", "is hidden from allies"},
    {"restrictions", "frozen", "is frozen"},
    {"when", "before", "Before"},
    {"when", "after", "After"},
    {"on", "hit", "a hit"},
    {"on", "heal", "healing"},
    {"on", "crit", "a critical hit"},
    {"on", "dodge", "a dodged hit"},
    {"on", "action", "an action"},
    {"on", "change", "a change"},
    {"on", "stat_change", "a change"},
    {"on", "status_add", "the arrival of a status"},
    {"on", "status_remove", "the end of a status"},
    {"watch", "to_self", "to the holder"},
    {"watch", "to_ally", "to an ally"},
    {"watch", "to_enemy", "to an enemy"},
    {"watch", "by_self", "by the holder"},
    {"watch", "by_ally", "by an ally"},
    {"watch", "by_enemy", "by an enemy"},
    {"watch", "any", "of anyone"},
    {"path", "arc", "in an arc"},
    {"path", "instant", "instantly"},
    {0},
};

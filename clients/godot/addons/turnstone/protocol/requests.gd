# Made from protocol/schema.json by `./dev types`.
extends RefCounted
## A typed function for each request. Its optional fields go in `options`.

@warning_ignore_start("shadowed_global_identifier")

var _send: Callable


func _init(send: Callable) -> void:
	_send = send


func _ask(type: String, fields: Dictionary) -> Dictionary:
	var reply: Turnstone.ApiReply = await _send.call(type, fields)
	return reply.data


## Revokes the token and closes the connection.
func logout() -> Turnstone.ApiOk:
	return Turnstone.ApiOk.new(await _ask("logout", {}))


## Makes a code that moves a guest's account to another device, in place of any earlier one.
func transfer_code_get() -> Turnstone.ApiTransferCodeGetReply:
	return Turnstone.ApiTransferCodeGetReply.new(await _ask("transfer_code_get", {}))


## Joins a guest to the ticket's identity, whose tickets then open this account.
func account_link(ticket: String) -> Turnstone.ApiOk:
	return Turnstone.ApiOk.new(await _ask("account_link", {"ticket": ticket}))


## Deletes the account for good, and closes the connection.
func account_delete() -> Turnstone.ApiOk:
	return Turnstone.ApiOk.new(await _ask("account_delete", {}))


## Keeps the connection alive. It needs no login.
func ping() -> Turnstone.ApiPingReply:
	return Turnstone.ApiPingReply.new(await _ask("ping", {}))


## Reads what the player has.
func profile_get() -> Turnstone.ApiProfileReply:
	return Turnstone.ApiProfileReply.new(await _ask("profile_get", {}))


## Changes the player's name or portrait.
## Options: `name`, `portrait`.
func profile_set(options: Dictionary = {}) -> Turnstone.ApiProfileReply:
	return Turnstone.ApiProfileReply.new(await _ask("profile_set", options))


## Buys a hero or a pet.
## Options: `content`.
func unit_unlock(unit: String, options: Dictionary = {}) -> Turnstone.ApiProfileReply:
	return Turnstone.ApiProfileReply.new(await _ask("unit_unlock", {"unit": unit}.merged(options)))


## Chooses the units that go into battle, in order.
func lineup_set(units: Array) -> Turnstone.ApiProfileReply:
	return Turnstone.ApiProfileReply.new(await _ask("lineup_set", {"units": units}))


## Raises a unit's skill by one level.
## Options: `content`.
func skill_upgrade(unit: String, skill: String, options: Dictionary = {}) -> Turnstone.ApiProfileReply:
	return Turnstone.ApiProfileReply.new(await _ask("skill_upgrade", {"unit": unit, "skill": skill}.merged(options)))


## Puts `item` on a unit, or empties `slot`.
## Options: `item`, `slot`.
func gear_equip(unit: String, options: Dictionary = {}) -> Turnstone.ApiProfileReply:
	return Turnstone.ApiProfileReply.new(await _ask("gear_equip", {"unit": unit}.merged(options)))


## Lists the exchanges that are about an owned unit, or about none.
## Options: `group`, `unit`, `language`, `after`, `limit`.
func exchange_list(options: Dictionary = {}) -> Turnstone.ApiExchangeListReply:
	return Turnstone.ApiExchangeListReply.new(await _ask("exchange_list", options))


## Makes an exchange, once for each `key`. The server needs one, and an SDK makes it if it is left out.
## Options: `key`, `unit`, `times`, `content`.
func exchange_make(exchange: String, options: Dictionary = {}) -> Turnstone.ApiExchangeMakeReply:
	return Turnstone.ApiExchangeMakeReply.new(await _ask("exchange_make", {"exchange": exchange}.merged(options)))


## A page of the player's units and unworn pieces of gear, oldest first.
## Options: `after`, `limit`.
func collection_list(options: Dictionary = {}) -> Turnstone.ApiCollectionListReply:
	return Turnstone.ApiCollectionListReply.new(await _ask("collection_list", options))


## An owned unit, with the stats that it has between battles.
func unit_get(unit: String) -> Turnstone.ApiUnitGetReply:
	return Turnstone.ApiUnitGetReply.new(await _ask("unit_get", {"unit": unit}))


## Gives an owned unit a nickname; without `name`, takes it away.
## Options: `name`.
func unit_rename(unit: String, options: Dictionary = {}) -> Turnstone.ApiProfileReply:
	return Turnstone.ApiProfileReply.new(await _ask("unit_rename", {"unit": unit}.merged(options)))


## Gives up units and pieces of gear for good: all of them, or none.
func collection_release(ids: Array) -> Turnstone.ApiProfileReply:
	return Turnstone.ApiProfileReply.new(await _ask("collection_release", {"ids": ids}))


## Reads the names, descriptions and prices in the game's tables.
## Options: `language`, `after`, `limit`.
func catalog_get(options: Dictionary = {}) -> Turnstone.ApiCatalogGetReply:
	return Turnstone.ApiCatalogGetReply.new(await _ask("catalog_get", options))


## Invites a player.
func party_invite_send(player: String) -> Turnstone.ApiOk:
	return Turnstone.ApiOk.new(await _ask("party_invite_send", {"player": player}))


## Accepts that player's invitation.
func party_accept_send(player: String) -> Turnstone.ApiOk:
	return Turnstone.ApiOk.new(await _ask("party_accept_send", {"player": player}))


## Declines that player's invitation.
func party_decline_send(player: String) -> Turnstone.ApiOk:
	return Turnstone.ApiOk.new(await _ask("party_decline_send", {"player": player}))


## Answers that player's recruit notice.
func party_join_send(player: String) -> Turnstone.ApiOk:
	return Turnstone.ApiOk.new(await _ask("party_join_send", {"player": player}))


## Seats an AI companion.
## Options: `companion`.
func party_add_bot(options: Dictionary = {}) -> Turnstone.ApiOk:
	return Turnstone.ApiOk.new(await _ask("party_add_bot", options))


## Leaves the party.
func party_leave() -> Turnstone.ApiOk:
	return Turnstone.ApiOk.new(await _ask("party_leave", {}))


## Removes a member.
func party_kick(player: String) -> Turnstone.ApiOk:
	return Turnstone.ApiOk.new(await _ask("party_kick", {"player": player}))


## Hands over the lead.
func party_promote(player: String) -> Turnstone.ApiOk:
	return Turnstone.ApiOk.new(await _ask("party_promote", {"player": player}))


## Ends the party.
func party_disband() -> Turnstone.ApiOk:
	return Turnstone.ApiOk.new(await _ask("party_disband", {}))


## Says something to the party.
func party_chat(text: String) -> Turnstone.ApiOk:
	return Turnstone.ApiOk.new(await _ask("party_chat", {"text": text}))


## Lists the stages: in pages with `limit` or `after`, and otherwise all at once.
## Options: `language`, `after`, `limit`.
func stage_list(options: Dictionary = {}) -> Turnstone.ApiStageListReply:
	return Turnstone.ApiStageListReply.new(await _ask("stage_list", options))


## Starts a stage, for the whole party.
## Options: `content`.
func battle_start_send(stage: String, options: Dictionary = {}) -> Turnstone.ApiBattleStartSendReply:
	return Turnstone.ApiBattleStartSendReply.new(await _ask("battle_start_send", {"stage": stage}.merged(options)))


## Answers a prompt, for some or all of the player's units.
func battle_action_send(battle: String, prompt: int, actions: Array) -> Turnstone.ApiOk:
	return Turnstone.ApiOk.new(await _ask("battle_action_send", {"battle": battle, "prompt": prompt, "actions": actions}))


## Holds a command for a unit's next decision, or cuts in with it.
## Options: `instance`, `target`, `position`, `direction`, `option`.
func battle_queue_send(battle: String, unit: int, skill: String, options: Dictionary = {}) -> Turnstone.ApiOk:
	return Turnstone.ApiOk.new(await _ask("battle_queue_send", {"battle": battle, "unit": unit, "skill": skill}.merged(options)))


## Hands the player's units to the AI, or takes them back.
func battle_auto(on: bool) -> Turnstone.ApiOk:
	return Turnstone.ApiOk.new(await _ask("battle_auto", {"on": on}))


## Leaves the battle, with no reward.
func battle_leave() -> Turnstone.ApiOk:
	return Turnstone.ApiOk.new(await _ask("battle_leave", {}))


## Votes for the player's side to give up.
## Options: `on`.
func battle_surrender(options: Dictionary = {}) -> Turnstone.ApiOk:
	return Turnstone.ApiOk.new(await _ask("battle_surrender", options))


## Reads the battle as of now.
func battle_get() -> Turnstone.ApiBattleGetReply:
	return Turnstone.ApiBattleGetReply.new(await _ask("battle_get", {}))


## Stops that battle's `battle_end_sync` from being repeated at each login.
func battle_ack(battle: String) -> Turnstone.ApiOk:
	return Turnstone.ApiOk.new(await _ask("battle_ack", {"battle": battle}))


## Lists the player's past battles, newest first.
## Options: `after`, `limit`.
func battle_history(options: Dictionary = {}) -> Turnstone.ApiBattleHistoryReply:
	return Turnstone.ApiBattleHistoryReply.new(await _ask("battle_history", options))


## Reads a finished battle. The first page has its starting state.
## Options: `after`, `limit`.
func replay_get(battle: String, options: Dictionary = {}) -> Turnstone.ApiReplayGetReply:
	return Turnstone.ApiReplayGetReply.new(await _ask("replay_get", {"battle": battle}.merged(options)))


## Watches a live battle.
func battle_watch(battle: String) -> Turnstone.ApiOk:
	return Turnstone.ApiOk.new(await _ask("battle_watch", {"battle": battle}))


## Stops watching.
func battle_unwatch() -> Turnstone.ApiOk:
	return Turnstone.ApiOk.new(await _ask("battle_unwatch", {}))


## Says whether the player's battles may be watched; without `on`, only asks.
## Options: `on`.
func spectators_allow(options: Dictionary = {}) -> Turnstone.ApiSpectatorsAllowReply:
	return Turnstone.ApiSpectatorsAllowReply.new(await _ask("spectators_allow", options))


## Enters a zone, until going offline.
func zone_enter(zone: String) -> Turnstone.ApiOk:
	return Turnstone.ApiOk.new(await _ask("zone_enter", {"zone": zone}))


## Leaves the zone.
func zone_leave() -> Turnstone.ApiOk:
	return Turnstone.ApiOk.new(await _ask("zone_leave", {}))


## Lists players.
## Options: `search`, `after`, `limit`.
func player_list(scope: String, options: Dictionary = {}) -> Turnstone.ApiPlayerListReply:
	return Turnstone.ApiPlayerListReply.new(await _ask("player_list", {"scope": scope}.merged(options)))


## Asks to be friends, or agrees to.
func friend_add(player: String) -> Turnstone.ApiFriendAddReply:
	return Turnstone.ApiFriendAddReply.new(await _ask("friend_add", {"player": player}))


## Ends a friendship, or refuses or withdraws a request.
func friend_remove(player: String) -> Turnstone.ApiOk:
	return Turnstone.ApiOk.new(await _ask("friend_remove", {"player": player}))


## Blocks or unblocks a player.
func player_block(player: String, on: bool) -> Turnstone.ApiOk:
	return Turnstone.ApiOk.new(await _ask("player_block", {"player": player, "on": on}))


## Reports a player to the operators, with what they have lately said to the sender.
func player_report(player: String, reason: String) -> Turnstone.ApiOk:
	return Turnstone.ApiOk.new(await _ask("player_report", {"player": player, "reason": reason}))


## Says something. The channel `private` needs `player`.
## Options: `player`.
func chat_send(channel: String, text: String, options: Dictionary = {}) -> Turnstone.ApiOk:
	return Turnstone.ApiOk.new(await _ask("chat_send", {"channel": channel, "text": text}.merged(options)))


## Leaves a channel, or returns to it. Every login starts in both.
func chat_listen(channel: String, on: bool) -> Turnstone.ApiOk:
	return Turnstone.ApiOk.new(await _ask("chat_listen", {"channel": channel, "on": on}))


## Lists the matchmaking queues.
## Options: `language`.
func queue_list(options: Dictionary = {}) -> Turnstone.ApiQueueListReply:
	return Turnstone.ApiQueueListReply.new(await _ask("queue_list", options))


## Queues the player, or the whole party.
## Options: `content`.
func match_join(queue: String, options: Dictionary = {}) -> Turnstone.ApiOk:
	return Turnstone.ApiOk.new(await _ask("match_join", {"queue": queue}.merged(options)))


## Leaves the queue.
func match_leave() -> Turnstone.ApiOk:
	return Turnstone.ApiOk.new(await _ask("match_leave", {}))


## Reads a ranked queue's ladder, best first.
## Options: `scope`, `after`, `limit`, `language`.
func leaderboard_get(queue: String, options: Dictionary = {}) -> Turnstone.ApiLeaderboardGetReply:
	return Turnstone.ApiLeaderboardGetReply.new(await _ask("leaderboard_get", {"queue": queue}.merged(options)))


## Challenges a player and their party.
## Options: `stage`, `content`.
func challenge_send(player: String, options: Dictionary = {}) -> Turnstone.ApiOk:
	return Turnstone.ApiOk.new(await _ask("challenge_send", {"player": player}.merged(options)))


## Accepts that player's challenge.
## Options: `content`.
func challenge_accept_send(player: String, options: Dictionary = {}) -> Turnstone.ApiOk:
	return Turnstone.ApiOk.new(await _ask("challenge_accept_send", {"player": player}.merged(options)))


## Declines that player's challenge.
func challenge_decline_send(player: String) -> Turnstone.ApiOk:
	return Turnstone.ApiOk.new(await _ask("challenge_decline_send", {"player": player}))

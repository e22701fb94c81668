# Made from protocol/schema.json by `./dev types`.
extends Node
## A signal for each push from the server.

## The server is closing the connection. `moved` has `tcp` and `web`, `kicked` may have `banned`, and `replaced` may have `transferred`.
signal goodbye(message: Turnstone.ApiGoodbye)
## An invitation.
signal party_invite_recv(message: Turnstone.ApiPartyInviteRecv)
## The player's invitation was accepted.
signal party_accept_recv(message: Turnstone.ApiPartyAcceptRecv)
## The player's invitation came to nothing.
signal party_decline_recv(message: Turnstone.ApiPartyDeclineRecv)
## The whole party, at each change.
signal party_sync(message: Turnstone.ApiPartySync)
## The player is no longer in a party.
signal party_disband(message: Turnstone.ApiPartyDisband)
## A member said something.
signal party_chat(message: Turnstone.ApiPartyChat)
## A battle has begun, or is being resumed or watched.
signal battle_start_sync(message: Turnstone.ApiBattleStartSync)
## The battle waits for commands.
signal battle_prompt(message: Turnstone.ApiBattlePrompt)
## Who has finished choosing.
signal battle_ready(message: Turnstone.ApiBattleReady)
## A player's presence has changed. Spectators are told too.
signal battle_presence(message: Turnstone.ApiBattlePresence)
## What happened. `step` rises by one each time.
signal battle_turn_result(message: Turnstone.ApiBattleTurnResult)
## The battle is over for the player.
signal battle_end_sync(message: Turnstone.ApiBattleEndSync)
## Who on the player's side has voted to give up.
signal battle_surrender_recv(message: Turnstone.ApiBattleSurrenderRecv)
## The player is no longer watching. `winner` is a side.
signal battle_watch_end(message: Turnstone.ApiBattleWatchEnd)
## The player's rating after a ranked battle.
signal rating_sync(message: Turnstone.ApiRatingSync)
## A season in which the player was on the ladder has ended, and they have been paid.
signal season_end_sync(message: Turnstone.ApiSeasonEndSync)
## The player's profile, after the studio's backend or a season's reward has changed it.
signal profile_sync(message: Turnstone.ApiProfileSync)
## A reload has changed the tables. Prices and the profile should be read again.
signal tables_sync(message: Turnstone.ApiTablesSync)
## A friend request, or with `friends` its acceptance.
signal friend_add_recv(message: Turnstone.ApiFriendAddRecv)
## A friendship has ended.
signal friend_remove_recv(message: Turnstone.ApiFriendRemoveRecv)
## A friend came or went.
signal friend_presence(message: Turnstone.ApiFriendPresence)
## Somebody said something. A recruit notice has `size` and `max_size`.
signal chat_recv(message: Turnstone.ApiChatRecv)
## What `player` offered can no longer be taken up, and should leave the screen.
signal approach_end(message: Turnstone.ApiApproachEnd)
## The player's place in a queue.
signal match_sync(message: Turnstone.ApiMatchSync)
## A challenge, from a party of `size`.
signal challenge_recv(message: Turnstone.ApiChallengeRecv)
## The player's challenge came to nothing.
signal challenge_decline_recv(message: Turnstone.ApiChallengeDeclineRecv)


func _emit_push(message: Dictionary) -> void:
	match message.type:
		"goodbye": goodbye.emit(Turnstone.ApiGoodbye.new(message))
		"party_invite_recv": party_invite_recv.emit(Turnstone.ApiPartyInviteRecv.new(message))
		"party_accept_recv": party_accept_recv.emit(Turnstone.ApiPartyAcceptRecv.new(message))
		"party_decline_recv": party_decline_recv.emit(Turnstone.ApiPartyDeclineRecv.new(message))
		"party_sync": party_sync.emit(Turnstone.ApiPartySync.new(message))
		"party_disband": party_disband.emit(Turnstone.ApiPartyDisband.new(message))
		"party_chat": party_chat.emit(Turnstone.ApiPartyChat.new(message))
		"battle_start_sync": battle_start_sync.emit(Turnstone.ApiBattleStartSync.new(message))
		"battle_prompt": battle_prompt.emit(Turnstone.ApiBattlePrompt.new(message))
		"battle_ready": battle_ready.emit(Turnstone.ApiBattleReady.new(message))
		"battle_presence": battle_presence.emit(Turnstone.ApiBattlePresence.new(message))
		"battle_turn_result": battle_turn_result.emit(Turnstone.ApiBattleTurnResult.new(message))
		"battle_end_sync": battle_end_sync.emit(Turnstone.ApiBattleEndSync.new(message))
		"battle_surrender_recv": battle_surrender_recv.emit(Turnstone.ApiBattleSurrenderRecv.new(message))
		"battle_watch_end": battle_watch_end.emit(Turnstone.ApiBattleWatchEnd.new(message))
		"rating_sync": rating_sync.emit(Turnstone.ApiRatingSync.new(message))
		"season_end_sync": season_end_sync.emit(Turnstone.ApiSeasonEndSync.new(message))
		"profile_sync": profile_sync.emit(Turnstone.ApiProfileSync.new(message))
		"tables_sync": tables_sync.emit(Turnstone.ApiTablesSync.new(message))
		"friend_add_recv": friend_add_recv.emit(Turnstone.ApiFriendAddRecv.new(message))
		"friend_remove_recv": friend_remove_recv.emit(Turnstone.ApiFriendRemoveRecv.new(message))
		"friend_presence": friend_presence.emit(Turnstone.ApiFriendPresence.new(message))
		"chat_recv": chat_recv.emit(Turnstone.ApiChatRecv.new(message))
		"approach_end": approach_end.emit(Turnstone.ApiApproachEnd.new(message))
		"match_sync": match_sync.emit(Turnstone.ApiMatchSync.new(message))
		"challenge_recv": challenge_recv.emit(Turnstone.ApiChallengeRecv.new(message))
		"challenge_decline_recv": challenge_decline_recv.emit(Turnstone.ApiChallengeDeclineRecv.new(message))

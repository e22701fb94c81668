# Made from protocol/schema.json by `./dev types`.
class_name Turnstone
## The server's messages, and all that is in them, as typed views of their dictionaries.
##
## The classes' names have a prefix because Godot refuses an inner class that has the name of one
## of the game's own.

const ApiObject := preload("../api_object.gd")

@warning_ignore_start("shadowed_global_identifier")


## The answer to a request.
class ApiReply extends ApiObject:
	## Why the request failed, or null. Beside the server's codes there are `disconnected` and
	## `timeout`, after which a request that had been sent may or may not have taken effect.
	var error: ApiRefusal:
		get: return ApiRefusal.new(data) if data.get("type") == "error" else null


## The server is closing the connection. `moved` has `tcp` and `web`, `kicked` may have `banned`, and `replaced` may have `transferred`.
class ApiGoodbye extends ApiObject:
	var type: String:
		get: return data.get("type", "")
	var reason: String:
		get: return data.get("reason", "")
	var tcp: String:
		get: return data.get("tcp", "")
	var web: String:
		get: return data.get("web", "")
	var banned: bool:
		get: return data.get("banned", false)
	var transferred: bool:
		get: return data.get("transferred", false)


## An invitation.
class ApiPartyInviteRecv extends ApiObject:
	var type: String:
		get: return data.get("type", "")
	var from: ApiPlayer:
		get: return _object("from", ApiPlayer)
	var expires_in_ms: int:
		get: return data.get("expires_in_ms", 0)


class ApiPlayer extends ApiObject:
	var id: String:
		get: return data.get("id", "")
	var name: String:
		get: return data.get("name", "")
	var level: int:
		get: return data.get("level", 0)
	var portrait: String:
		get: return data.get("portrait", "")


## The player's invitation was accepted.
class ApiPartyAcceptRecv extends ApiObject:
	var type: String:
		get: return data.get("type", "")
	var from: ApiPlayer:
		get: return _object("from", ApiPlayer)


## The player's invitation came to nothing.
class ApiPartyDeclineRecv extends ApiObject:
	var type: String:
		get: return data.get("type", "")
	var from: ApiPlayer:
		get: return _object("from", ApiPlayer)
	var reason: String:
		get: return data.get("reason", "")


## The whole party, at each change.
class ApiPartySync extends ApiObject:
	var type: String:
		get: return data.get("type", "")
	var party: ApiParty:
		get: return _object("party", ApiParty)


## Members are in order of joining.
class ApiParty extends ApiObject:
	var id: String:
		get: return data.get("id", "")
	var revision: int:
		get: return data.get("revision", 0)
	var leader: String:
		get: return data.get("leader", "")
	var max_size: int:
		get: return data.get("max_size", 0)
	var members: Array[ApiMember]:
		get: return _list("members", [] as Array[ApiMember], ApiMember)


## `hp` is their lead hero's.
class ApiMember extends ApiObject:
	var id: String:
		get: return data.get("id", "")
	var name: String:
		get: return data.get("name", "")
	var level: int:
		get: return data.get("level", 0)
	var portrait: String:
		get: return data.get("portrait", "")
	var online: bool:
		get: return data.get("online", false)
	var hp: float:
		get: return data.get("hp", 0.0)
	var max_hp: float:
		get: return data.get("max_hp", 0.0)
	var bot: bool:
		get: return data.get("bot", false)


## The player is no longer in a party.
class ApiPartyDisband extends ApiObject:
	var type: String:
		get: return data.get("type", "")
	var reason: String:
		get: return data.get("reason", "")


## A member said something.
class ApiPartyChat extends ApiObject:
	var type: String:
		get: return data.get("type", "")
	var from: ApiPlayer:
		get: return _object("from", ApiPlayer)
	var text: String:
		get: return data.get("text", "")


## A battle has begun, or is being resumed or watched.
class ApiBattleStartSync extends ApiObject:
	var type: String:
		get: return data.get("type", "")
	var stage: String:
		get: return data.get("stage", "")
	var mode: String:
		get: return data.get("mode", "")
	var content: String:
		get: return data.get("content", "")
	var round: int:
		get: return data.get("round", 0)
	var time: float:
		get: return data.get("time", 0.0)
	var wave: int:
		get: return data.get("wave", 0)
	var ended: bool:
		get: return data.get("ended", false)
	var order: Array[int]:
		get: return _list("order", [] as Array[int])
	var order_times: Array[float]:
		get: return _list("order_times", [] as Array[float])
	var grid: ApiGrid:
		get: return _object("grid", ApiGrid)
	var values: Dictionary:
		get: return data.get("values", {})
	var sides: Array[ApiBattleStartSyncSidesEntry]:
		get: return _list("sides", [] as Array[ApiBattleStartSyncSidesEntry], ApiBattleStartSyncSidesEntry)
	var seats: Array[ApiSeat]:
		get: return _list("seats", [] as Array[ApiSeat], ApiSeat)
	var units: Array[ApiUnit]:
		get: return _list("units", [] as Array[ApiUnit], ApiUnit)
	var statuses: Array[ApiHeldStatus]:
		get: return _list("statuses", [] as Array[ApiHeldStatus], ApiHeldStatus)
	var projectiles: Array[ApiProjectile]:
		get: return _list("projectiles", [] as Array[ApiProjectile], ApiProjectile)
	var fields: Array[ApiField]:
		get: return _list("fields", [] as Array[ApiField], ApiField)
	var battle: String:
		get: return data.get("battle", "")
	var resumed: bool:
		get: return data.get("resumed", false)
	var step: int:
		get: return data.get("step", 0)
	var side: int:
		get: return data.get("side", 0)
	var spectator: bool:
		get: return data.get("spectator", false)
	var auto: bool:
		get: return data.get("auto", false)
	var players: Array[ApiFighter]:
		get: return _list("players", [] as Array[ApiFighter], ApiFighter)


## A stage's map, from the top: `.` is a square, `#` a wall and `-` a gap.
class ApiGrid extends ApiObject:
	var shape: String:
		get: return data.get("shape", "")
	var rows: Array[String]:
		get: return _list("rows", [] as Array[String])


class ApiBattleStartSyncSidesEntry extends ApiObject:
	var id: int:
		get: return data.get("id", 0)
	var values: Dictionary:
		get: return data.get("values", {})


class ApiSeat extends ApiObject:
	var id: int:
		get: return data.get("id", 0)
	var player: String:
		get: return data.get("player", "")
	var side: int:
		get: return data.get("side", 0)
	var fled: bool:
		get: return data.get("fled", false)
	var values: Dictionary:
		get: return data.get("values", {})
	var items: Array[ApiItemCount]:
		get: return _list("items", [] as Array[ApiItemCount], ApiItemCount)


class ApiItemCount extends ApiObject:
	var item: String:
		get: return data.get("item", "")
	var count: int:
		get: return data.get("count", 0)


## `owner` is absent for monsters. Slot 0 is the bench.
class ApiUnit extends ApiObject:
	var id: int:
		get: return data.get("id", 0)
	var unit: String:
		get: return data.get("unit", "")
	var name: String:
		get: return data.get("name", "")
	var side: int:
		get: return data.get("side", 0)
	var owner: String:
		get: return data.get("owner", "")
	var summoner: int:
		get: return data.get("summoner", 0)
	var level: int:
		get: return data.get("level", 0)
	var alive: bool:
		get: return data.get("alive", false)
	var hp: float:
		get: return data.get("hp", 0.0)
	var max_hp: float:
		get: return data.get("max_hp", 0.0)
	var slot: int:
		get: return data.get("slot", 0)
	var x: float:
		get: return data.get("x", 0.0)
	var y: float:
		get: return data.get("y", 0.0)
	var values: Dictionary:
		get: return data.get("values", {})
	var restrictions: Array[String]:
		get: return _list("restrictions", [] as Array[String])
	var casting: Variant:
		get: return data.get("casting", null)
	var cooldowns: Array[ApiUnitCooldownsEntry]:
		get: return _list("cooldowns", [] as Array[ApiUnitCooldownsEntry], ApiUnitCooldownsEntry)
	## How many skills lie in each.
	var piles: ApiUnitPiles:
		get: return _object("piles", ApiUnitPiles)
	var area: Variant:
		get: return data.get("area", null)
	var intent: Variant:
		get: return data.get("intent", null)
	var skills: Array[ApiUnitSkillsEntry]:
		get: return _list("skills", [] as Array[ApiUnitSkillsEntry], ApiUnitSkillsEntry)


class ApiUnitCooldownsEntry extends ApiObject:
	var skill: String:
		get: return data.get("skill", "")
	var instance: int:
		get: return data.get("instance", 0)
	var cooldown: float:
		get: return data.get("cooldown", 0.0)


## How many skills lie in each.
class ApiUnitPiles extends ApiObject:
	var draw: int:
		get: return data.get("draw", 0)
	var hand: int:
		get: return data.get("hand", 0)
	var discard: int:
		get: return data.get("discard", 0)


class ApiUnitSkillsEntry extends ApiObject:
	var skill: String:
		get: return data.get("skill", "")
	var instance: int:
		get: return data.get("instance", 0)
	var pile: String:
		get: return data.get("pile", "")
	var name: String:
		get: return data.get("name", "")
	var level: int:
		get: return data.get("level", 0)
	var out_of_turn: bool:
		get: return data.get("out_of_turn", false)
	var values: Dictionary:
		get: return data.get("values", {})


class ApiHeldStatus extends ApiObject:
	var id: int:
		get: return data.get("id", 0)
	var status: String:
		get: return data.get("status", "")
	var name: String:
		get: return data.get("name", "")
	var tags: Array[String]:
		get: return _list("tags", [] as Array[String])
	var holder: String:
		get: return data.get("holder", "")
	var x: float:
		get: return data.get("x", 0.0)
	var y: float:
		get: return data.get("y", 0.0)
	var symbol: String:
		get: return data.get("symbol", "")
	var blocks: Array[String]:
		get: return _list("blocks", [] as Array[String])
	var move_cost: int:
		get: return data.get("move_cost", 0)
	var target: int:
		get: return data.get("target", 0)
	var side: int:
		get: return data.get("side", 0)
	var slot: int:
		get: return data.get("slot", 0)
	var seat: int:
		get: return data.get("seat", 0)
	var source: int:
		get: return data.get("source", 0)
	var passive: bool:
		get: return data.get("passive", false)
	var stacks: float:
		get: return data.get("stacks", 0.0)
	var value: float:
		get: return data.get("value", 0.0)
	var values: Dictionary:
		get: return data.get("values", {})
	var duration: float:
		get: return data.get("duration", 0.0)
	var ends_at: float:
		get: return data.get("ends_at", 0.0)


class ApiProjectile extends ApiObject:
	var id: int:
		get: return data.get("id", 0)
	var projectile: String:
		get: return data.get("projectile", "")
	var path: String:
		get: return data.get("path", "")
	var source: int:
		get: return data.get("source", 0)
	var x: float:
		get: return data.get("x", 0.0)
	var y: float:
		get: return data.get("y", 0.0)
	var to_x: float:
		get: return data.get("to_x", 0.0)
	var to_y: float:
		get: return data.get("to_y", 0.0)
	var starts_at: float:
		get: return data.get("starts_at", 0.0)
	var ends_at: float:
		get: return data.get("ends_at", 0.0)


## It lies at `x, y` and faces `to_x, to_y`.
class ApiField extends ApiObject:
	var id: int:
		get: return data.get("id", 0)
	var field: String:
		get: return data.get("field", "")
	var name: String:
		get: return data.get("name", "")
	var source: int:
		get: return data.get("source", 0)
	var shape: String:
		get: return data.get("shape", "")
	var x: float:
		get: return data.get("x", 0.0)
	var y: float:
		get: return data.get("y", 0.0)
	var to_x: float:
		get: return data.get("to_x", 0.0)
	var to_y: float:
		get: return data.get("to_y", 0.0)
	var radius: float:
		get: return data.get("radius", 0.0)
	var length: float:
		get: return data.get("length", 0.0)
	var width: float:
		get: return data.get("width", 0.0)
	var angle: float:
		get: return data.get("angle", 0.0)
	var starts_at: float:
		get: return data.get("starts_at", 0.0)
	var ends_at: float:
		get: return data.get("ends_at", 0.0)


class ApiFighter extends ApiObject:
	var id: String:
		get: return data.get("id", "")
	var name: String:
		get: return data.get("name", "")
	var level: int:
		get: return data.get("level", 0)
	var portrait: String:
		get: return data.get("portrait", "")
	var side: int:
		get: return data.get("side", 0)
	var bot: bool:
		get: return data.get("bot", false)
	var presence: String:
		get: return data.get("presence", "")


## The battle waits for commands.
class ApiBattlePrompt extends ApiObject:
	var type: String:
		get: return data.get("type", "")
	var battle: String:
		get: return data.get("battle", "")
	var prompt: int:
		get: return data.get("prompt", 0)
	var kind: String:
		get: return data.get("kind", "")
	var round: int:
		get: return data.get("round", 0)
	var time_left_ms: int:
		get: return data.get("time_left_ms", 0)
	## What is left of the player's time for the whole battle, if the stage limits it.
	var bank_ms: int:
		get: return data.get("bank_ms", 0)
	var units: Array[ApiPromptUnit]:
		get: return _list("units", [] as Array[ApiPromptUnit], ApiPromptUnit)
	## The skills that can be queued to cut in, whoever's turn it is.
	var cut_ins: Array[ApiPromptUnit]:
		get: return _list("cut_ins", [] as Array[ApiPromptUnit], ApiPromptUnit)


## The basic attack comes first.
class ApiPromptUnit extends ApiObject:
	var unit: int:
		get: return data.get("unit", 0)
	var skills: Array[ApiPromptSkill]:
		get: return _list("skills", [] as Array[ApiPromptSkill], ApiPromptSkill)
	var pick: ApiPromptPick:
		get: return _object("pick", ApiPromptPick)
	var chosen: ApiChoice:
		get: return _object("chosen", ApiChoice)


class ApiPromptSkill extends ApiObject:
	var skill: String:
		get: return data.get("skill", "")
	var instance: int:
		get: return data.get("instance", 0)
	var pile: String:
		get: return data.get("pile", "")
	var name: String:
		get: return data.get("name", "")
	var slot: String:
		get: return data.get("slot", "")
	var aim: String:
		get: return data.get("aim", "")
	var targets: Array[int]:
		get: return _list("targets", [] as Array[int])
	## The ground, and how far from `x, y` the aim may be.
	var position: ApiPromptSkillPosition:
		get: return _object("position", ApiPromptSkillPosition)
	var options: Array[String]:
		get: return _list("options", [] as Array[String])
	var area: ApiSkillArea:
		get: return _object("area", ApiSkillArea)
	var disabled: String:
		get: return data.get("disabled", "")
	var cost: Dictionary:
		get: return data.get("cost", {})
	var cooldown: float:
		get: return data.get("cooldown", 0.0)
	var item: String:
		get: return data.get("item", "")
	var count: int:
		get: return data.get("count", 0)
	var shared: bool:
		get: return data.get("shared", false)
	var free_: bool:
		get: return data.get("free", false)
	var values: Dictionary:
		get: return data.get("values", {})


## The ground, and how far from `x, y` the aim may be.
class ApiPromptSkillPosition extends ApiObject:
	var x: float:
		get: return data.get("x", 0.0)
	var y: float:
		get: return data.get("y", 0.0)
	var range: float:
		get: return data.get("range", 0.0)
	var width: float:
		get: return data.get("width", 0.0)
	var height: float:
		get: return data.get("height", 0.0)
	## On a grid, the only positions that are legal.
	var squares: Array[ApiPosition]:
		get: return _list("squares", [] as Array[ApiPosition], ApiPosition)


## In metres.
class ApiPosition extends ApiObject:
	var x: float:
		get: return data.get("x", 0.0)
	var y: float:
		get: return data.get("y", 0.0)


## The ground that a skill will cover. A rectangle or sector faces the aim.
class ApiSkillArea extends ApiObject:
	var shape: String:
		get: return data.get("shape", "")
	var at: String:
		get: return data.get("at", "")
	var radius: float:
		get: return data.get("radius", 0.0)
	var length: float:
		get: return data.get("length", 0.0)
	var width: float:
		get: return data.get("width", 0.0)
	var angle: float:
		get: return data.get("angle", 0.0)
	var distance: float:
		get: return data.get("distance", 0.0)


## Asks for `at_least` to `count` of the candidates, in place of a skill.
class ApiPromptPick extends ApiObject:
	var text: String:
		get: return data.get("text", "")
	var at_least: int:
		get: return data.get("at_least", 0)
	var count: int:
		get: return data.get("count", 0)
	var from: Array[ApiCandidate]:
		get: return _list("from", [] as Array[ApiCandidate], ApiCandidate)


## A `skill` or `status`, with the `unit` that has it; a `unit`; a `slot` of a `side`; a `side`; a `seat`; or a `position`.
class ApiCandidate extends ApiObject:
	var name: String:
		get: return data.get("name", "")
	var unit: int:
		get: return data.get("unit", 0)
	var skill: String:
		get: return data.get("skill", "")
	var level: int:
		get: return data.get("level", 0)
	var instance: int:
		get: return data.get("instance", 0)
	var status: String:
		get: return data.get("status", "")
	var seat: int:
		get: return data.get("seat", 0)
	var side: int:
		get: return data.get("side", 0)
	var slot: int:
		get: return data.get("slot", 0)
	var position: ApiPosition:
		get: return _object("position", ApiPosition)


## A skill, and what its `aim` asks for. A direction is in degrees. Or, to answer a `pick`, only `picks`: places in its `from`, counted from 0.
class ApiChoice extends ApiObject:
	var skill: String:
		get: return data.get("skill", "")
	var instance: int:
		get: return data.get("instance", 0)
	var target: int:
		get: return data.get("target", 0)
	var position: ApiPosition:
		get: return _object("position", ApiPosition)
	var direction: float:
		get: return data.get("direction", 0.0)
	var option: String:
		get: return data.get("option", "")
	var picks: Array[int]:
		get: return _list("picks", [] as Array[int])


## Who has finished choosing.
class ApiBattleReady extends ApiObject:
	var type: String:
		get: return data.get("type", "")
	var battle: String:
		get: return data.get("battle", "")
	var prompt: int:
		get: return data.get("prompt", 0)
	var players: Array[String]:
		get: return _list("players", [] as Array[String])


## A player's presence has changed. Spectators are told too.
class ApiBattlePresence extends ApiObject:
	var type: String:
		get: return data.get("type", "")
	var battle: String:
		get: return data.get("battle", "")
	var player: String:
		get: return data.get("player", "")
	var presence: String:
		get: return data.get("presence", "")


## What happened. `step` rises by one each time.
class ApiBattleTurnResult extends ApiObject:
	var type: String:
		get: return data.get("type", "")
	var battle: String:
		get: return data.get("battle", "")
	var step: int:
		get: return data.get("step", 0)
	var round: int:
		get: return data.get("round", 0)
	var events: Array[ApiBattleEvent]:
		get: return _list("events", [] as Array[ApiBattleEvent], ApiBattleEvent)


## Clients apply kinds that they do not know, and show nothing for them.
class ApiBattleEvent extends ApiObject:
	var action: int:
		get: return data.get("action", 0)
	var hit: int:
		get: return data.get("hit", 0)
	var cause: ApiCause:
		get: return _object("cause", ApiCause)
	var list: String:
		get: return data.get("list", "")
	var id: int:
		get: return data.get("id", 0)
	var set_: Dictionary:
		get: return data.get("set", {})
	var remove: bool:
		get: return data.get("remove", false)
	var kind: String:
		get: return data.get("kind", "")
	var round: int:
		get: return data.get("round", 0)
	var wave: int:
		get: return data.get("wave", 0)
	var unit: int:
		get: return data.get("unit", 0)
	var extra: bool:
		get: return data.get("extra", false)
	var skill: String:
		get: return data.get("skill", "")
	var targets: Array[int]:
		get: return _list("targets", [] as Array[int])
	var by: String:
		get: return data.get("by", "")
	var position: ApiPosition:
		get: return _object("position", ApiPosition)
	var option: String:
		get: return data.get("option", "")
	var reason: String:
		get: return data.get("reason", "")
	var restriction: String:
		get: return data.get("restriction", "")
	var status: String:
		get: return data.get("status", "")
	var phase: String:
		get: return data.get("phase", "")
	var duration: float:
		get: return data.get("duration", 0.0)
	var source: int:
		get: return data.get("source", 0)
	var target: int:
		get: return data.get("target", 0)
	var amount: float:
		get: return data.get("amount", 0.0)
	var absorbed: float:
		get: return data.get("absorbed", 0.0)
	var crit: bool:
		get: return data.get("crit", false)
	var tags: Array[String]:
		get: return _list("tags", [] as Array[String])
	var hp: float:
		get: return data.get("hp", 0.0)
	var immune: bool:
		get: return data.get("immune", false)
	var resource: String:
		get: return data.get("resource", "")
	var value: float:
		get: return data.get("value", 0.0)
	var seat: int:
		get: return data.get("seat", 0)
	var side: int:
		get: return data.get("side", 0)
	var item: String:
		get: return data.get("item", "")
	var event: String:
		get: return data.get("event", "")
	var pile: String:
		get: return data.get("pile", "")
	var count: int:
		get: return data.get("count", 0)
	var projectile: String:
		get: return data.get("projectile", "")
	var x: float:
		get: return data.get("x", 0.0)
	var y: float:
		get: return data.get("y", 0.0)
	var field: String:
		get: return data.get("field", "")
	var cue: String:
		get: return data.get("cue", "")
	var winner: int:
		get: return data.get("winner", 0)


## The status, projectile, field or delayed skill whose doing an event is.
class ApiCause extends ApiObject:
	var unit: int:
		get: return data.get("unit", 0)
	var skill: String:
		get: return data.get("skill", "")
	var status: String:
		get: return data.get("status", "")
	var projectile: String:
		get: return data.get("projectile", "")
	var field: String:
		get: return data.get("field", "")


## The battle is over for the player.
class ApiBattleEndSync extends ApiObject:
	var type: String:
		get: return data.get("type", "")
	var battle: String:
		get: return data.get("battle", "")
	var outcome: String:
		get: return data.get("outcome", "")
	var rewards: ApiRewards:
		get: return _object("rewards", ApiRewards)
	var rating: ApiRatingChange:
		get: return _object("rating", ApiRatingChange)
	var spent: ApiSpent:
		get: return _object("spent", ApiSpent)


## What a battle left to a player.
class ApiRewards extends ApiObject:
	var exp: int:
		get: return data.get("exp", 0)
	var gold: int:
		get: return data.get("gold", 0)
	var items: Array[ApiItemCount]:
		get: return _list("items", [] as Array[ApiItemCount], ApiItemCount)
	var made: Array[ApiInstance]:
		get: return _list("made", [] as Array[ApiInstance], ApiInstance)
	var changed: Array[ApiInstance]:
		get: return _list("changed", [] as Array[ApiInstance], ApiInstance)
	var released: Array[String]:
		get: return _list("released", [] as Array[String])
	var variables: Dictionary:
		get: return data.get("variables", {})


## An owned unit, which has `unit`; or a piece of gear, which has `item`.
class ApiInstance extends ApiObject:
	## What requests name it by.
	var id: String:
		get: return data.get("id", "")
	var exp: int:
		get: return data.get("exp", 0)
	## The `exp` of its next level.
	var next_exp: int:
		get: return data.get("next_exp", 0)
	var variables: Dictionary:
		get: return data.get("variables", {})
	var learned: Array[String]:
		get: return _list("learned", [] as Array[String])
	## By slot: those of `gear` that have rolled values.
	var pieces: Dictionary:
		get: return data.get("pieces", {})
	var level: int:
		get: return data.get("level", 0)
	var name: String:
		get: return data.get("name", "")
	var hp: float:
		get: return data.get("hp", 0.0)
	## Levels by skill; 1 if absent.
	var skills: Dictionary:
		get: return data.get("skills", {})
	## Items by slot.
	var gear: Dictionary:
		get: return data.get("gear", {})
	var stats: Dictionary:
		get: return data.get("stats", {})
	var unit: String:
		get: return data.get("unit", "")
	var item: String:
		get: return data.get("item", "")


## What a ranked battle did to the player's rating.
class ApiRatingChange extends ApiObject:
	var queue: String:
		get: return data.get("queue", "")
	var rating: int:
		get: return data.get("rating", 0)
	var change: int:
		get: return data.get("change", 0)
	## Why the result did not move it.
	var reason: String:
		get: return data.get("reason", "")


## What a battle took from a player.
class ApiSpent extends ApiObject:
	var exp: int:
		get: return data.get("exp", 0)
	var gold: int:
		get: return data.get("gold", 0)
	var items: Array[ApiItemCount]:
		get: return _list("items", [] as Array[ApiItemCount], ApiItemCount)
	var variables: Dictionary:
		get: return data.get("variables", {})


## Who on the player's side has voted to give up.
class ApiBattleSurrenderRecv extends ApiObject:
	var type: String:
		get: return data.get("type", "")
	var battle: String:
		get: return data.get("battle", "")
	var players: Array[String]:
		get: return _list("players", [] as Array[String])


## The player is no longer watching. `winner` is a side.
class ApiBattleWatchEnd extends ApiObject:
	var type: String:
		get: return data.get("type", "")
	var battle: String:
		get: return data.get("battle", "")
	var reason: String:
		get: return data.get("reason", "")
	var winner: int:
		get: return data.get("winner", 0)


## The player's rating after a ranked battle.
class ApiRatingSync extends ApiObject:
	var type: String:
		get: return data.get("type", "")
	var battle: String:
		get: return data.get("battle", "")
	var queue: String:
		get: return data.get("queue", "")
	var rating: int:
		get: return data.get("rating", 0)
	var change: int:
		get: return data.get("change", 0)
	## Why the result did not move it.
	var reason: String:
		get: return data.get("reason", "")


## A season in which the player was on the ladder has ended, and they have been paid.
class ApiSeasonEndSync extends ApiObject:
	var type: String:
		get: return data.get("type", "")
	var queue: String:
		get: return data.get("queue", "")
	var season: String:
		get: return data.get("season", "")
	var rank: int:
		get: return data.get("rank", 0)
	var rating: int:
		get: return data.get("rating", 0)
	var rewards: ApiAssets:
		get: return _object("rewards", ApiAssets)


## A balance, a price or a reward.
class ApiAssets extends ApiObject:
	var exp: int:
		get: return data.get("exp", 0)
	var gold: int:
		get: return data.get("gold", 0)
	var items: Array[ApiItemCount]:
		get: return _list("items", [] as Array[ApiItemCount], ApiItemCount)


## The player's profile, after the studio's backend or a season's reward has changed it.
class ApiProfileSync extends ApiObject:
	var type: String:
		get: return data.get("type", "")
	var reason: String:
		get: return data.get("reason", "")
	var profile: ApiProfile:
		get: return _object("profile", ApiProfile)


## `exp` is the lifetime total.
class ApiProfile extends ApiObject:
	var id: String:
		get: return data.get("id", "")
	var name: String:
		get: return data.get("name", "")
	var level: int:
		get: return data.get("level", 0)
	var portrait: String:
		get: return data.get("portrait", "")
	var exp: int:
		get: return data.get("exp", 0)
	var gold: int:
		get: return data.get("gold", 0)
	var items: Array[ApiItemCount]:
		get: return _list("items", [] as Array[ApiItemCount], ApiItemCount)
	var units: Array[ApiBuild]:
		get: return _list("units", [] as Array[ApiBuild], ApiBuild)
	var pieces: Array[ApiPiece]:
		get: return _list("pieces", [] as Array[ApiPiece], ApiPiece)
	## If there are more: the `after` of `collection_list`.
	var collection_next: String:
		get: return data.get("collection_next", "")
	var variables: Dictionary:
		get: return data.get("variables", {})
	var lineup: Array[String]:
		get: return _list("lineup", [] as Array[String])


## A unit as its owner has built it. `unit` is its kind.
class ApiBuild extends ApiObject:
	## What requests name it by.
	var id: String:
		get: return data.get("id", "")
	var exp: int:
		get: return data.get("exp", 0)
	## The `exp` of its next level.
	var next_exp: int:
		get: return data.get("next_exp", 0)
	var variables: Dictionary:
		get: return data.get("variables", {})
	var learned: Array[String]:
		get: return _list("learned", [] as Array[String])
	## By slot: those of `gear` that have rolled values.
	var pieces: Dictionary:
		get: return data.get("pieces", {})
	var level: int:
		get: return data.get("level", 0)
	var name: String:
		get: return data.get("name", "")
	var hp: float:
		get: return data.get("hp", 0.0)
	## Levels by skill; 1 if absent.
	var skills: Dictionary:
		get: return data.get("skills", {})
	## Items by slot.
	var gear: Dictionary:
		get: return data.get("gear", {})
	var stats: Dictionary:
		get: return data.get("stats", {})
	var unit: String:
		get: return data.get("unit", "")


## Gear with rolled values. One that is worn has no `item`: see `gear`.
class ApiPiece extends ApiObject:
	var id: String:
		get: return data.get("id", "")
	var item: String:
		get: return data.get("item", "")
	var stats: Dictionary:
		get: return data.get("stats", {})


## A reload has changed the tables. Prices and the profile should be read again.
class ApiTablesSync extends ApiObject:
	var type: String:
		get: return data.get("type", "")
	var content: String:
		get: return data.get("content", "")


## A friend request, or with `friends` its acceptance.
class ApiFriendAddRecv extends ApiObject:
	var type: String:
		get: return data.get("type", "")
	var from: ApiPlayer:
		get: return _object("from", ApiPlayer)
	var friends: bool:
		get: return data.get("friends", false)


## A friendship has ended.
class ApiFriendRemoveRecv extends ApiObject:
	var type: String:
		get: return data.get("type", "")
	var from: ApiPlayer:
		get: return _object("from", ApiPlayer)


## A friend came or went.
class ApiFriendPresence extends ApiObject:
	var type: String:
		get: return data.get("type", "")
	var player: ApiPlayer:
		get: return _object("player", ApiPlayer)
	var online: bool:
		get: return data.get("online", false)


## Somebody said something. A recruit notice has `size` and `max_size`.
class ApiChatRecv extends ApiObject:
	var type: String:
		get: return data.get("type", "")
	var channel: String:
		get: return data.get("channel", "")
	var from: ApiPlayer:
		get: return _object("from", ApiPlayer)
	var text: String:
		get: return data.get("text", "")
	var zone: String:
		get: return data.get("zone", "")
	var to: String:
		get: return data.get("to", "")
	var recipient: ApiPlayer:
		get: return _object("recipient", ApiPlayer)
	var size: int:
		get: return data.get("size", 0)
	var max_size: int:
		get: return data.get("max_size", 0)


## What `player` offered can no longer be taken up, and should leave the screen.
class ApiApproachEnd extends ApiObject:
	var type: String:
		get: return data.get("type", "")
	var kind: String:
		get: return data.get("kind", "")
	var player: String:
		get: return data.get("player", "")


## The player's place in a queue.
class ApiMatchSync extends ApiObject:
	var type: String:
		get: return data.get("type", "")
	var queue: String:
		get: return data.get("queue", "")
	var state: String:
		get: return data.get("state", "")
	var reason: String:
		get: return data.get("reason", "")


## A challenge, from a party of `size`.
class ApiChallengeRecv extends ApiObject:
	var type: String:
		get: return data.get("type", "")
	var from: ApiPlayer:
		get: return _object("from", ApiPlayer)
	var stage: String:
		get: return data.get("stage", "")
	var size: int:
		get: return data.get("size", 0)
	var expires_in_ms: int:
		get: return data.get("expires_in_ms", 0)


## The player's challenge came to nothing.
class ApiChallengeDeclineRecv extends ApiObject:
	var type: String:
		get: return data.get("type", "")
	var from: ApiPlayer:
		get: return _object("from", ApiPlayer)
	var reason: String:
		get: return data.get("reason", "")


## The request has taken effect.
class ApiOk extends ApiReply:
	var type: String:
		get: return data.get("type", "")
	var id: int:
		get: return data.get("id", 0)


class ApiTransferCodeGetReply extends ApiReply:
	var type: String:
		get: return data.get("type", "")
	var id: int:
		get: return data.get("id", 0)
	var transfer_code: String:
		get: return data.get("transfer_code", "")


## In a battle, it says how long the open prompt has left.
class ApiPingReply extends ApiReply:
	var type: String:
		get: return data.get("type", "")
	var id: int:
		get: return data.get("id", 0)
	var battle: String:
		get: return data.get("battle", "")
	var prompt: int:
		get: return data.get("prompt", 0)
	var time_left_ms: int:
		get: return data.get("time_left_ms", 0)


class ApiProfileReply extends ApiReply:
	var type: String:
		get: return data.get("type", "")
	var id: int:
		get: return data.get("id", 0)
	var made: Array[ApiInstance]:
		get: return _list("made", [] as Array[ApiInstance], ApiInstance)
	var changed: Array[ApiInstance]:
		get: return _list("changed", [] as Array[ApiInstance], ApiInstance)
	var released: Array[String]:
		get: return _list("released", [] as Array[String])
	var profile: ApiProfile:
		get: return _object("profile", ApiProfile)


class ApiExchangeListReply extends ApiReply:
	var type: String:
		get: return data.get("type", "")
	var id: int:
		get: return data.get("id", 0)
	var content: String:
		get: return data.get("content", "")
	var next: String:
		get: return data.get("next", "")
	var exchanges: Array[ApiExchange]:
		get: return _list("exchanges", [] as Array[ApiExchange], ApiExchange)


## An exchange, as it stands for this player now.
class ApiExchange extends ApiObject:
	var id: String:
		get: return data.get("id", "")
	var name: String:
		get: return data.get("name", "")
	var description: String:
		get: return data.get("description", "")
	var cue: String:
		get: return data.get("cue", "")
	var group: String:
		get: return data.get("group", "")
	var cost: ApiAssets:
		get: return _object("cost", ApiAssets)
	var spends: Dictionary:
		get: return data.get("spends", {})
	var gives: Array[ApiWare]:
		get: return _list("gives", [] as Array[ApiWare], ApiWare)
	var odds: Array[ApiOdds]:
		get: return _list("odds", [] as Array[ApiOdds], ApiOdds)
	var unit_exp: int:
		get: return data.get("unit_exp", 0)
	var becomes: String:
		get: return data.get("becomes", "")
	var teaches: String:
		get: return data.get("teaches", "")
	var raises: String:
		get: return data.get("raises", "")
	var releases: bool:
		get: return data.get("releases", false)
	var variables: Dictionary:
		get: return data.get("variables", {})
	var locked: ApiLock:
		get: return _object("locked", ApiLock)


class ApiWare extends ApiObject:
	var asset: String:
		get: return data.get("asset", "")
	var count: int:
		get: return data.get("count", 0)
	var name: String:
		get: return data.get("name", "")


## In how many of a billion tries a row of drops comes up.
class ApiOdds extends ApiObject:
	var asset: String:
		get: return data.get("asset", "")
	var count: int:
		get: return data.get("count", 0)
	var name: String:
		get: return data.get("name", "")
	var drop: String:
		get: return data.get("drop", "")
	var per_billion: int:
		get: return data.get("per_billion", 0)


## The refusal that the player would get if they tried now.
class ApiLock extends ApiObject:
	var reason: String:
		get: return data.get("reason", "")
	var message: String:
		get: return data.get("message", "")
	var lacking: ApiAssets:
		get: return _object("lacking", ApiAssets)
	var needs: Array[ApiNeed]:
		get: return _list("needs", [] as Array[ApiNeed], ApiNeed)


## What the player `has` of something, and how that `must` compare with `value`. `of` is a stage or an exchange, or `*` for the sum over all.
class ApiNeed extends ApiObject:
	var kind: String:
		get: return data.get("kind", "")
	var id: String:
		get: return data.get("id", "")
	var of: String:
		get: return data.get("of", "")
	var must: String:
		get: return data.get("must", "")
	var value: float:
		get: return data.get("value", 0.0)
	var has_: float:
		get: return data.get("has", 0.0)


class ApiExchangeMakeReply extends ApiReply:
	var type: String:
		get: return data.get("type", "")
	var id: int:
		get: return data.get("id", 0)
	var made: Array[ApiInstance]:
		get: return _list("made", [] as Array[ApiInstance], ApiInstance)
	var changed: Array[ApiInstance]:
		get: return _list("changed", [] as Array[ApiInstance], ApiInstance)
	var released: Array[String]:
		get: return _list("released", [] as Array[String])
	var key: String:
		get: return data.get("key", "")
	var exchange: String:
		get: return data.get("exchange", "")
	var times: int:
		get: return data.get("times", 0)
	var spent: ApiAssets:
		get: return _object("spent", ApiAssets)
	var gained: Array[ApiAssetCount]:
		get: return _list("gained", [] as Array[ApiAssetCount], ApiAssetCount)
	var dropped: Array[ApiDropped]:
		get: return _list("dropped", [] as Array[ApiDropped], ApiDropped)
	var profile: ApiProfile:
		get: return _object("profile", ApiProfile)


## `asset` is `gold`, `exp`, or the id of an item or of a kind of unit.
class ApiAssetCount extends ApiObject:
	var asset: String:
		get: return data.get("asset", "")
	var count: int:
		get: return data.get("count", 0)


## A row of drops that came up. `time` counts from 1.
class ApiDropped extends ApiObject:
	var asset: String:
		get: return data.get("asset", "")
	var count: int:
		get: return data.get("count", 0)
	var time: int:
		get: return data.get("time", 0)
	var drop: String:
		get: return data.get("drop", "")


class ApiCollectionListReply extends ApiReply:
	var type: String:
		get: return data.get("type", "")
	var id: int:
		get: return data.get("id", 0)
	var units: Array[ApiBuild]:
		get: return _list("units", [] as Array[ApiBuild], ApiBuild)
	var pieces: Array[ApiPiece]:
		get: return _list("pieces", [] as Array[ApiPiece], ApiPiece)
	var next: String:
		get: return data.get("next", "")


class ApiUnitGetReply extends ApiReply:
	var type: String:
		get: return data.get("type", "")
	var id: int:
		get: return data.get("id", 0)
	var unit: ApiBuild:
		get: return _object("unit", ApiBuild)
	var level: int:
		get: return data.get("level", 0)
	var stats: Dictionary:
		get: return data.get("stats", {})


class ApiCatalogGetReply extends ApiReply:
	var type: String:
		get: return data.get("type", "")
	var id: int:
		get: return data.get("id", 0)
	var turned_off: Array[String]:
		get: return _list("turned_off", [] as Array[String])
	var content: String:
		get: return data.get("content", "")
	var languages: Array[String]:
		get: return _list("languages", [] as Array[String])
	var tables: ApiCatalog:
		get: return _object("tables", ApiCatalog)
	var next: String:
		get: return data.get("next", "")


## Rows by table. Later pages add to them.
class ApiCatalog extends ApiObject:
	var game: Array[ApiGameRow]:
		get: return _list("game", [] as Array[ApiGameRow], ApiGameRow)
	var stats: Array[ApiStatRow]:
		get: return _list("stats", [] as Array[ApiStatRow], ApiStatRow)
	var resources: Array[ApiResourceRow]:
		get: return _list("resources", [] as Array[ApiResourceRow], ApiResourceRow)
	var elements: Array[ApiRow]:
		get: return _list("elements", [] as Array[ApiRow], ApiRow)
	var units: Array[ApiUnitRow]:
		get: return _list("units", [] as Array[ApiUnitRow], ApiUnitRow)
	var skills: Array[ApiSkillRow]:
		get: return _list("skills", [] as Array[ApiSkillRow], ApiSkillRow)
	var statuses: Array[ApiStatusRow]:
		get: return _list("statuses", [] as Array[ApiStatusRow], ApiStatusRow)
	var items: Array[ApiItemRow]:
		get: return _list("items", [] as Array[ApiItemRow], ApiItemRow)
	var companions: Array[ApiRow]:
		get: return _list("companions", [] as Array[ApiRow], ApiRow)
	## What picks ask. A pick's `text` is the `original_name` of one, or its `name`.
	var questions: Array[ApiRow]:
		get: return _list("questions", [] as Array[ApiRow], ApiRow)
	var gear_slots: Array[ApiRow]:
		get: return _list("gear_slots", [] as Array[ApiRow], ApiRow)
	var projectiles: Array[ApiRow]:
		get: return _list("projectiles", [] as Array[ApiRow], ApiRow)
	var fields: Array[ApiRow]:
		get: return _list("fields", [] as Array[ApiRow], ApiRow)
	var stages: Array[ApiStageRow]:
		get: return _list("stages", [] as Array[ApiStageRow], ApiStageRow)
	var queues: Array[ApiQueueRow]:
		get: return _list("queues", [] as Array[ApiQueueRow], ApiQueueRow)
	var variables: Array[ApiVariableRow]:
		get: return _list("variables", [] as Array[ApiVariableRow], ApiVariableRow)
	var levels: Array[ApiLevelRow]:
		get: return _list("levels", [] as Array[ApiLevelRow], ApiLevelRow)


class ApiGameRow extends ApiObject:
	var id: String:
		get: return data.get("id", "")
	var name: String:
		get: return data.get("name", "")
	## Where `name` is a translation: the name that battles and parties carry.
	var original_name: String:
		get: return data.get("original_name", "")
	var description: String:
		get: return data.get("description", "")
	var cue: String:
		get: return data.get("cue", "")
	var max_heroes: int:
		get: return data.get("max_heroes", 0)
	var max_pets: int:
		get: return data.get("max_pets", 0)
	var common_skills: Array[String]:
		get: return _list("common_skills", [] as Array[String])


class ApiStatRow extends ApiObject:
	var id: String:
		get: return data.get("id", "")
	var name: String:
		get: return data.get("name", "")
	## Where `name` is a translation: the name that battles and parties carry.
	var original_name: String:
		get: return data.get("original_name", "")
	var description: String:
		get: return data.get("description", "")
	var cue: String:
		get: return data.get("cue", "")
	## Show 0.25 as 25%.
	var percent: bool:
		get: return data.get("percent", false)


class ApiResourceRow extends ApiObject:
	var id: String:
		get: return data.get("id", "")
	var name: String:
		get: return data.get("name", "")
	## Where `name` is a translation: the name that battles and parties carry.
	var original_name: String:
		get: return data.get("original_name", "")
	var description: String:
		get: return data.get("description", "")
	var cue: String:
		get: return data.get("cue", "")
	var scope: String:
		get: return data.get("scope", "")


## A row of one of the game's tables.
class ApiRow extends ApiObject:
	var id: String:
		get: return data.get("id", "")
	var name: String:
		get: return data.get("name", "")
	## Where `name` is a translation: the name that battles and parties carry.
	var original_name: String:
		get: return data.get("original_name", "")
	var description: String:
		get: return data.get("description", "")
	var cue: String:
		get: return data.get("cue", "")


class ApiUnitRow extends ApiObject:
	var id: String:
		get: return data.get("id", "")
	var name: String:
		get: return data.get("name", "")
	## Where `name` is a translation: the name that battles and parties carry.
	var original_name: String:
		get: return data.get("original_name", "")
	var description: String:
		get: return data.get("description", "")
	var cue: String:
		get: return data.get("cue", "")
	var kind: String:
		get: return data.get("kind", "")
	var tags: Array[String]:
		get: return _list("tags", [] as Array[String])
	var skills: Array[String]:
		get: return _list("skills", [] as Array[String])
	var deck: Array[String]:
		get: return _list("deck", [] as Array[String])
	var unlock_cost: ApiAssets:
		get: return _object("unlock_cost", ApiAssets)


class ApiSkillRow extends ApiObject:
	var id: String:
		get: return data.get("id", "")
	var name: String:
		get: return data.get("name", "")
	## Where `name` is a translation: the name that battles and parties carry.
	var original_name: String:
		get: return data.get("original_name", "")
	var description: String:
		get: return data.get("description", "")
	var cue: String:
		get: return data.get("cue", "")
	var slot: String:
		get: return data.get("slot", "")
	var aim: String:
		get: return data.get("aim", "")
	var max_level: int:
		get: return data.get("max_level", 0)
	## One for each level, if they differ.
	var descriptions: Array[String]:
		get: return _list("descriptions", [] as Array[String])
	var flees: bool:
		get: return data.get("flees", false)
	var upgrade_costs: Array[ApiAssets]:
		get: return _list("upgrade_costs", [] as Array[ApiAssets], ApiAssets)


class ApiStatusRow extends ApiObject:
	var id: String:
		get: return data.get("id", "")
	var name: String:
		get: return data.get("name", "")
	## Where `name` is a translation: the name that battles and parties carry.
	var original_name: String:
		get: return data.get("original_name", "")
	var description: String:
		get: return data.get("description", "")
	var cue: String:
		get: return data.get("cue", "")
	var tags: Array[String]:
		get: return _list("tags", [] as Array[String])


class ApiItemRow extends ApiObject:
	var id: String:
		get: return data.get("id", "")
	var name: String:
		get: return data.get("name", "")
	## Where `name` is a translation: the name that battles and parties carry.
	var original_name: String:
		get: return data.get("original_name", "")
	var description: String:
		get: return data.get("description", "")
	var cue: String:
		get: return data.get("cue", "")
	var skill: String:
		get: return data.get("skill", "")
	var gear_slot: String:
		get: return data.get("gear_slot", "")


class ApiStageRow extends ApiObject:
	var id: String:
		get: return data.get("id", "")
	var name: String:
		get: return data.get("name", "")
	## Where `name` is a translation: the name that battles and parties carry.
	var original_name: String:
		get: return data.get("original_name", "")
	var description: String:
		get: return data.get("description", "")
	var cue: String:
		get: return data.get("cue", "")
	var mode: String:
		get: return data.get("mode", "")
	## Its place in a list of stages.
	var order: int:
		get: return data.get("order", 0)
	var max_players: int:
		get: return data.get("max_players", 0)
	var versus: bool:
		get: return data.get("versus", false)
	var backend_only: bool:
		get: return data.get("backend_only", false)
	## A challenge, too, pays `cost`.
	var challenge_stakes: bool:
		get: return data.get("challenge_stakes", false)
	var cost: ApiAssets:
		get: return _object("cost", ApiAssets)


class ApiQueueRow extends ApiObject:
	var id: String:
		get: return data.get("id", "")
	var name: String:
		get: return data.get("name", "")
	## Where `name` is a translation: the name that battles and parties carry.
	var original_name: String:
		get: return data.get("original_name", "")
	var description: String:
		get: return data.get("description", "")
	var cue: String:
		get: return data.get("cue", "")
	var stage: String:
		get: return data.get("stage", "")
	var seats: int:
		get: return data.get("seats", 0)
	var ranked: bool:
		get: return data.get("ranked", false)


class ApiVariableRow extends ApiObject:
	var id: String:
		get: return data.get("id", "")
	var name: String:
		get: return data.get("name", "")
	## Where `name` is a translation: the name that battles and parties carry.
	var original_name: String:
		get: return data.get("original_name", "")
	var description: String:
		get: return data.get("description", "")
	var cue: String:
		get: return data.get("cue", "")
	var scope: String:
		get: return data.get("scope", "")
	var reset: String:
		get: return data.get("reset", "")
	var refill_seconds: int:
		get: return data.get("refill_seconds", 0)
	var refill_amount: int:
		get: return data.get("refill_amount", 0)


class ApiLevelRow extends ApiObject:
	var id: String:
		get: return data.get("id", "")
	var name: String:
		get: return data.get("name", "")
	## Where `name` is a translation: the name that battles and parties carry.
	var original_name: String:
		get: return data.get("original_name", "")
	var description: String:
		get: return data.get("description", "")
	var cue: String:
		get: return data.get("cue", "")
	var exp: int:
		get: return data.get("exp", 0)


class ApiStageListReply extends ApiReply:
	var type: String:
		get: return data.get("type", "")
	var id: int:
		get: return data.get("id", 0)
	var content: String:
		get: return data.get("content", "")
	var next: String:
		get: return data.get("next", "")
	var stages: Array[ApiStageListReplyStagesEntry]:
		get: return _list("stages", [] as Array[ApiStageListReplyStagesEntry], ApiStageListReplyStagesEntry)


class ApiStageListReplyStagesEntry extends ApiObject:
	var id: String:
		get: return data.get("id", "")
	var name: String:
		get: return data.get("name", "")
	var mode: String:
		get: return data.get("mode", "")
	var seats: int:
		get: return data.get("seats", 0)
	var cost: ApiAssets:
		get: return _object("cost", ApiAssets)
	var spends: Dictionary:
		get: return data.get("spends", {})
	var variables: Dictionary:
		get: return data.get("variables", {})
	var locked: ApiLock:
		get: return _object("locked", ApiLock)


class ApiBattleStartSendReply extends ApiReply:
	var type: String:
		get: return data.get("type", "")
	var id: int:
		get: return data.get("id", 0)
	var battle: String:
		get: return data.get("battle", "")


class ApiBattleGetReply extends ApiReply:
	var type: String:
		get: return data.get("type", "")
	var id: int:
		get: return data.get("id", 0)
	var state: ApiBattle:
		get: return _object("state", ApiBattle)


## A state, with what the server adds. Spectators have no `side`.
class ApiBattle extends ApiObject:
	var stage: String:
		get: return data.get("stage", "")
	var mode: String:
		get: return data.get("mode", "")
	var content: String:
		get: return data.get("content", "")
	var round: int:
		get: return data.get("round", 0)
	var time: float:
		get: return data.get("time", 0.0)
	var wave: int:
		get: return data.get("wave", 0)
	var ended: bool:
		get: return data.get("ended", false)
	var order: Array[int]:
		get: return _list("order", [] as Array[int])
	var order_times: Array[float]:
		get: return _list("order_times", [] as Array[float])
	var grid: ApiGrid:
		get: return _object("grid", ApiGrid)
	var values: Dictionary:
		get: return data.get("values", {})
	var sides: Array[ApiBattleSidesEntry]:
		get: return _list("sides", [] as Array[ApiBattleSidesEntry], ApiBattleSidesEntry)
	var seats: Array[ApiSeat]:
		get: return _list("seats", [] as Array[ApiSeat], ApiSeat)
	var units: Array[ApiUnit]:
		get: return _list("units", [] as Array[ApiUnit], ApiUnit)
	var statuses: Array[ApiHeldStatus]:
		get: return _list("statuses", [] as Array[ApiHeldStatus], ApiHeldStatus)
	var projectiles: Array[ApiProjectile]:
		get: return _list("projectiles", [] as Array[ApiProjectile], ApiProjectile)
	var fields: Array[ApiField]:
		get: return _list("fields", [] as Array[ApiField], ApiField)
	var battle: String:
		get: return data.get("battle", "")
	var resumed: bool:
		get: return data.get("resumed", false)
	var step: int:
		get: return data.get("step", 0)
	var side: int:
		get: return data.get("side", 0)
	var spectator: bool:
		get: return data.get("spectator", false)
	var auto: bool:
		get: return data.get("auto", false)
	var players: Array[ApiFighter]:
		get: return _list("players", [] as Array[ApiFighter], ApiFighter)


class ApiBattleSidesEntry extends ApiObject:
	var id: int:
		get: return data.get("id", 0)
	var values: Dictionary:
		get: return data.get("values", {})


class ApiBattleHistoryReply extends ApiReply:
	var type: String:
		get: return data.get("type", "")
	var id: int:
		get: return data.get("id", 0)
	var battles: Array[ApiPastBattle]:
		get: return _list("battles", [] as Array[ApiPastBattle], ApiPastBattle)
	var next: String:
		get: return data.get("next", "")


class ApiPastBattle extends ApiObject:
	var battle: String:
		get: return data.get("battle", "")
	var stage: String:
		get: return data.get("stage", "")
	var outcome: String:
		get: return data.get("outcome", "")
	var rounds: int:
		get: return data.get("rounds", 0)
	var ended_at: int:
		get: return data.get("ended_at", 0)
	var rewards: ApiRewards:
		get: return _object("rewards", ApiRewards)
	var rating: ApiRatingChange:
		get: return _object("rating", ApiRatingChange)
	var spent: ApiSpent:
		get: return _object("spent", ApiSpent)


class ApiReplayGetReply extends ApiReply:
	var type: String:
		get: return data.get("type", "")
	var id: int:
		get: return data.get("id", 0)
	var state: ApiBattle:
		get: return _object("state", ApiBattle)
	var steps: Array[ApiReplayGetReplyStepsEntry]:
		get: return _list("steps", [] as Array[ApiReplayGetReplyStepsEntry], ApiReplayGetReplyStepsEntry)
	## For side 0, whoever asks.
	var outcome: String:
		get: return data.get("outcome", "")
	## How many steps the whole replay has.
	var last_step: int:
		get: return data.get("last_step", 0)
	var next: String:
		get: return data.get("next", "")


class ApiReplayGetReplyStepsEntry extends ApiObject:
	var step: int:
		get: return data.get("step", 0)
	var round: int:
		get: return data.get("round", 0)
	var events: Array[ApiBattleEvent]:
		get: return _list("events", [] as Array[ApiBattleEvent], ApiBattleEvent)


class ApiSpectatorsAllowReply extends ApiReply:
	var type: String:
		get: return data.get("type", "")
	var id: int:
		get: return data.get("id", 0)
	var on: bool:
		get: return data.get("on", false)


class ApiPlayerListReply extends ApiReply:
	var type: String:
		get: return data.get("type", "")
	var id: int:
		get: return data.get("id", 0)
	var players: Array[ApiListedPlayer]:
		get: return _list("players", [] as Array[ApiListedPlayer], ApiListedPlayer)
	var next: String:
		get: return data.get("next", "")


## `battle` is the one that they are in.
class ApiListedPlayer extends ApiObject:
	var id: String:
		get: return data.get("id", "")
	var name: String:
		get: return data.get("name", "")
	var level: int:
		get: return data.get("level", 0)
	var portrait: String:
		get: return data.get("portrait", "")
	var online: bool:
		get: return data.get("online", false)
	var in_party: bool:
		get: return data.get("in_party", false)
	var battle: String:
		get: return data.get("battle", "")


class ApiFriendAddReply extends ApiReply:
	var type: String:
		get: return data.get("type", "")
	var id: int:
		get: return data.get("id", 0)
	var friends: bool:
		get: return data.get("friends", false)


class ApiQueueListReply extends ApiReply:
	var type: String:
		get: return data.get("type", "")
	var id: int:
		get: return data.get("id", 0)
	var content: String:
		get: return data.get("content", "")
	var queues: Array[ApiQueue]:
		get: return _list("queues", [] as Array[ApiQueue], ApiQueue)


class ApiQueue extends ApiObject:
	var id: String:
		get: return data.get("id", "")
	var name: String:
		get: return data.get("name", "")
	var stage: String:
		get: return data.get("stage", "")
	var mode: String:
		get: return data.get("mode", "")
	var seats: int:
		get: return data.get("seats", 0)
	var cost: ApiAssets:
		get: return _object("cost", ApiAssets)
	var ranked: bool:
		get: return data.get("ranked", false)
	var waiting: int:
		get: return data.get("waiting", 0)
	var rating: int:
		get: return data.get("rating", 0)
	## How long the player must still wait, for having left a ranked battle.
	var wait_ms: int:
		get: return data.get("wait_ms", 0)


class ApiLeaderboardGetReply extends ApiReply:
	var type: String:
		get: return data.get("type", "")
	var id: int:
		get: return data.get("id", 0)
	var queue: String:
		get: return data.get("queue", "")
	var total: int:
		get: return data.get("total", 0)
	var players: Array[ApiRankedPlayer]:
		get: return _list("players", [] as Array[ApiRankedPlayer], ApiRankedPlayer)
	var next: String:
		get: return data.get("next", "")
	var own: ApiRankedPlayer:
		get: return _object("own", ApiRankedPlayer)
	var season: ApiSeason:
		get: return _object("season", ApiSeason)
	var last_season: ApiSeasonFinish:
		get: return _object("last_season", ApiSeasonFinish)


## Players with one rating share a rank. `battles` counts this season's.
class ApiRankedPlayer extends ApiObject:
	var id: String:
		get: return data.get("id", "")
	var name: String:
		get: return data.get("name", "")
	var level: int:
		get: return data.get("level", 0)
	var portrait: String:
		get: return data.get("portrait", "")
	var rank: int:
		get: return data.get("rank", 0)
	var rating: int:
		get: return data.get("rating", 0)
	var battles: int:
		get: return data.get("battles", 0)


class ApiSeason extends ApiObject:
	var id: String:
		get: return data.get("id", "")
	var name: String:
		get: return data.get("name", "")
	var ends_at: int:
		get: return data.get("ends_at", 0)
	var rewards: Array[ApiSeasonReward]:
		get: return _list("rewards", [] as Array[ApiSeasonReward], ApiSeasonReward)


## A player gets the first whose `rank` or `top_percent` reaches them, and whose `min_battles` they have fought.
class ApiSeasonReward extends ApiObject:
	var rank: int:
		get: return data.get("rank", 0)
	var top_percent: float:
		get: return data.get("top_percent", 0.0)
	var min_battles: int:
		get: return data.get("min_battles", 0)
	var assets: ApiAssets:
		get: return _object("assets", ApiAssets)


## How a season ended for the player.
class ApiSeasonFinish extends ApiObject:
	var season: String:
		get: return data.get("season", "")
	var rank: int:
		get: return data.get("rank", 0)
	var rating: int:
		get: return data.get("rating", 0)
	var rewards: ApiAssets:
		get: return _object("rewards", ApiAssets)


class ApiLoginReply extends ApiReply:
	var type: String:
		get: return data.get("type", "")
	var id: int:
		get: return data.get("id", 0)
	var player: ApiPlayer:
		get: return _object("player", ApiPlayer)
	var token: String:
		get: return data.get("token", "")
	var content: String:
		get: return data.get("content", "")
	var key_prefix: String:
		get: return data.get("key_prefix", "")
	var queue: String:
		get: return data.get("queue", "")


## The request changed nothing.
class ApiRefusal extends ApiObject:
	var type: String:
		get: return data.get("type", "")
	var id: int:
		get: return data.get("id", 0)
	var code: String:
		get: return data.get("code", "")
	var message: String:
		get: return data.get("message", "")
	var field: String:
		get: return data.get("field", "")
	var reason: String:
		get: return data.get("reason", "")
	var player: String:
		get: return data.get("player", "")
	var lacking: ApiAssets:
		get: return _object("lacking", ApiAssets)
	var needs: Array[ApiNeed]:
		get: return _list("needs", [] as Array[ApiNeed], ApiNeed)
	var retry_after_ms: int:
		get: return data.get("retry_after_ms", 0)

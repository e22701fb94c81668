// Made from protocol/schema.json by `./dev types`.

/**
 * Every message of Turnstone's protocol 1. Both sides ignore members that they do not know.
 */
export type Message = Request | ServerMessage | Replies;
/**
 * From a client. With an `id` it gets exactly one reply; without, only if it fails.
 */
export type Request =
  | LoginRequest
  | LogoutRequest
  | TransferCodeGetRequest
  | AccountLinkRequest
  | AccountDeleteRequest
  | PingRequest
  | ProfileGetRequest
  | ProfileSetRequest
  | UnitUnlockRequest
  | LineupSetRequest
  | SkillUpgradeRequest
  | GearEquipRequest
  | ExchangeListRequest
  | ExchangeMakeRequest
  | CollectionListRequest
  | UnitGetRequest
  | UnitRenameRequest
  | CollectionReleaseRequest
  | CatalogGetRequest
  | PartyInviteSendRequest
  | PartyAcceptSendRequest
  | PartyDeclineSendRequest
  | PartyJoinSendRequest
  | PartyAddBotRequest
  | PartyLeaveRequest
  | PartyKickRequest
  | PartyPromoteRequest
  | PartyDisbandRequest
  | PartyChatRequest
  | StageListRequest
  | BattleStartSendRequest
  | BattleActionSendRequest
  | BattleQueueSendRequest
  | BattleAutoRequest
  | BattleLeaveRequest
  | BattleSurrenderRequest
  | BattleGetRequest
  | BattleAckRequest
  | BattleHistoryRequest
  | ReplayGetRequest
  | BattleWatchRequest
  | BattleUnwatchRequest
  | SpectatorsAllowRequest
  | ZoneEnterRequest
  | ZoneLeaveRequest
  | PlayerListRequest
  | FriendAddRequest
  | FriendRemoveRequest
  | PlayerBlockRequest
  | PlayerReportRequest
  | ChatSendRequest
  | ChatListenRequest
  | QueueListRequest
  | MatchJoinRequest
  | MatchLeaveRequest
  | LeaderboardGetRequest
  | ChallengeSendRequest
  | ChallengeAcceptSendRequest
  | ChallengeDeclineSendRequest;
/**
 * A tag such as zh or pt-BR.
 */
export type Language = string;
export type PlayerId = string;
export type Command = Choice & {
  unit: number;
};
export type Channel = "world" | "zone" | "private" | "recruit";
/**
 * From the server.
 */
export type ServerMessage = Ok | Refusal | Push;
export type ErrorCode =
  | "bad_json"
  | "bad_request"
  | "unknown_type"
  | "unsupported_protocol"
  | "not_logged_in"
  | "bad_credentials"
  | "banned"
  | "forbidden"
  | "rate_limited"
  | "not_found"
  | "player_offline"
  | "not_in_party"
  | "not_leader"
  | "party_full"
  | "already_in_party"
  | "no_invite"
  | "in_battle"
  | "not_in_battle"
  | "stale_prompt"
  | "not_your_unit"
  | "illegal_skill"
  | "illegal_target"
  | "unavailable"
  | "stale_tables";
/**
 * Narrows a refusal's code. Later releases may add more.
 */
export type RefusalReason =
  | "price"
  | "condition"
  | "variable"
  | "fallen"
  | "party_too_large"
  | "key_reused"
  | "full"
  | "owned"
  | "lineup"
  | "muted"
  | "name_fixed"
  | "transferred"
  | "deleted"
  | "not_guest"
  | "identity_taken"
  | "linked"
  | "blocked"
  | "kicked"
  | "friends_full"
  | "requests_full"
  | "blocks_full"
  | "no_zone"
  | "chat"
  | "channel_busy"
  | "words"
  | "report"
  | "turned_off"
  | "left_ranked"
  | "approach";
/**
 * From the server, unasked. Clients ignore types that they do not know.
 */
export type Push =
  | Goodbye
  | PartyInviteRecv
  | PartyAcceptRecv
  | PartyDeclineRecv
  | PartySync
  | PartyDisband
  | PartyChat
  | BattleStartSync
  | BattlePrompt
  | BattleReady
  | BattlePresence
  | BattleTurnResult
  | BattleEndSync
  | BattleSurrenderRecv
  | BattleWatchEnd
  | RatingSync
  | SeasonEndSync
  | ProfileSync
  | TablesSync
  | FriendAddRecv
  | FriendRemoveRecv
  | FriendPresence
  | ChatRecv
  | ApproachEnd
  | MatchSync
  | ChallengeRecv
  | ChallengeDeclineRecv;
/**
 * `hp` is their lead hero's.
 */
export type Member = Player & {
  online: boolean;
  hp: number;
  max_hp: number;
  bot?: boolean;
};
/**
 * A battle has begun, or is being resumed or watched.
 */
export type BattleStartSync = {
  type: "battle_start_sync";
} & Battle;
/**
 * A state, with what the server adds. Spectators have no `side`.
 */
export type Battle = BattleState & {
  battle: string;
  resumed: boolean;
  step: number;
  side?: number;
  spectator?: boolean;
  auto?: boolean;
  players: Fighter[];
};
export type Mode = "rounds" | "turns" | "timeline";
export type Fighter = Player & {
  side: number;
  bot?: boolean;
  presence?: Presence;
};
export type Presence = "playing" | "auto" | "idle" | "offline" | "gone";
export type Slot = "basic" | "skill" | "ultimate" | "item" | "move" | "other";
export type Aim = "unit" | "position" | "direction" | "option" | "none";
/**
 * Clients apply kinds that they do not know, and show nothing for them.
 */
export type BattleEvent =
  | RoundEvent
  | WaveEvent
  | TimeEvent
  | TurnEvent
  | OrderEvent
  | ActionEvent
  | SkipEvent
  | CastEvent
  | AreaEvent
  | IntentEvent
  | DamageEvent
  | HealEvent
  | DodgeEvent
  | DeathEvent
  | ReviveEvent
  | ResourceEvent
  | ItemEvent
  | StatsEvent
  | StatusAddEvent
  | StatusChangeEvent
  | StatusRemoveEvent
  | CancelEvent
  | SkillsEvent
  | TransformEvent
  | GaugeEvent
  | MoveEvent
  | PlaceEvent
  | EnterEvent
  | LeaveEvent
  | RevealEvent
  | HideEvent
  | FleeEvent
  | CaptureEvent
  | LaunchEvent
  | ProjectileEndEvent
  | ImpactEvent
  | FieldStartEvent
  | FieldEndEvent
  | CueEvent
  | LimitEvent
  | EndEvent;
export type RoundEvent = EventBase & {
  kind: "round";
  round: number;
};
export type WaveEvent = EventBase & {
  kind: "wave";
  wave: number;
};
export type TimeEvent = EventBase & {
  kind: "time";
};
export type TurnEvent = EventBase & {
  kind: "turn";
  unit: number;
  extra?: boolean;
};
export type OrderEvent = EventBase & {
  kind: "order";
};
export type ActionEvent = EventBase & {
  kind: "action";
  unit: number;
  skill: string;
  targets: number[];
  by: "player" | "timeout" | "ai" | "trigger";
  position?: Position;
  option?: string;
};
export type SkipEvent = EventBase & {
  kind: "skip";
  unit: number;
  reason: string;
  skill?: string;
  restriction?: string;
  status?: string;
};
export type CastEvent = EventBase & {
  kind: "cast";
  unit: number;
  skill: string;
  phase: "step" | "windup" | "channel" | "recovery" | "release" | "end" | "interrupted";
  duration?: number;
};
export type AreaEvent = EventBase & {
  kind: "area";
  unit: number;
};
export type IntentEvent = EventBase & {
  kind: "intent";
  unit: number;
};
export type DamageEvent = EventBase & {
  kind: "damage";
  source?: number;
  target: number;
  amount: number;
  absorbed: number;
  crit: boolean;
  tags?: string[];
  hp: number;
  skill?: string;
  status?: string;
  immune?: boolean;
};
export type HealEvent = EventBase & {
  kind: "heal";
  source?: number;
  target: number;
  amount: number;
  crit?: boolean;
  hp: number;
  skill?: string;
  status?: string;
};
export type DodgeEvent = EventBase & {
  kind: "dodge";
  source?: number;
  target?: number;
};
export type DeathEvent = EventBase & {
  kind: "death";
  source?: number;
  target: number;
};
export type ReviveEvent = EventBase & {
  kind: "revive";
  source?: number;
  target: number;
  hp: number;
};
export type ResourceEvent = EventBase & {
  kind: "resource";
  resource: string;
  amount: number;
  value: number;
  target?: number;
  seat?: number;
  side?: number;
  skill?: string;
  hp?: number;
};
export type ItemEvent = EventBase & {
  kind: "item";
  unit?: number;
  item?: string;
};
export type StatsEvent = EventBase & {
  kind: "stats";
  target: number;
  hp?: number;
};
export type StatusAddEvent = EventBase & {
  kind: "status_add";
  status: string;
  source?: number;
  target?: number;
};
export type StatusChangeEvent = EventBase & {
  kind: "status_change";
  status: string;
  target?: number;
};
export type StatusRemoveEvent = EventBase & {
  kind: "status_remove";
  status: string;
  target?: number;
  reason:
    "expired" | "dispelled" | "removed" | "broken" | "spent" | "replaced" | "death" | "hidden";
};
export type CancelEvent = EventBase & {
  kind: "cancel";
  event: string;
  target?: number;
  reason?: string;
  status?: string;
};
export type SkillsEvent = EventBase & {
  kind: "skills";
  target: number;
  reason: "granted" | "revoked" | "drawn" | "played" | "moved" | "shuffled" | "cooldown";
  skill?: string;
  pile?: "hand" | "draw" | "discard";
  count?: number;
};
export type TransformEvent = EventBase & {
  kind: "transform";
  target: number;
};
export type GaugeEvent = EventBase & {
  kind: "gauge";
  source?: number;
  target: number;
  amount: number;
};
export type MoveEvent = EventBase & {
  kind: "move";
  source?: number;
  target: number;
};
export type PlaceEvent = EventBase & {
  kind: "place";
  target: number;
};
export type EnterEvent = EventBase & {
  kind: "enter";
  target: number;
};
export type LeaveEvent = EventBase & {
  kind: "leave";
  target: number;
};
export type RevealEvent = EventBase & {
  kind: "reveal";
  target: number;
};
export type HideEvent = EventBase & {
  kind: "hide";
  target: number;
};
export type FleeEvent = EventBase & {
  kind: "flee";
  seat: number;
};
export type CaptureEvent = EventBase & {
  kind: "capture";
  source?: number;
  target: number;
  seat: number;
};
export type LaunchEvent = EventBase & {
  kind: "launch";
  projectile: string;
};
export type ProjectileEndEvent = EventBase & {
  kind: "projectile_end";
  projectile: string;
};
export type ImpactEvent = EventBase & {
  kind: "impact";
  projectile: string;
  target?: number;
  x: number;
  y: number;
};
export type FieldStartEvent = EventBase & {
  kind: "field_start";
  field: string;
};
export type FieldEndEvent = EventBase & {
  kind: "field_end";
  field: string;
};
export type CueEvent = EventBase & {
  kind: "cue";
  cue: string;
  source?: number;
  target?: number;
  amount?: number;
};
export type LimitEvent = EventBase & {
  kind: "limit";
  reason:
    | "depth"
    | "budget"
    | "turns"
    | "statuses"
    | "units"
    | "objects"
    | "free_actions"
    | "skills"
    | "extra_turns"
    | "repeats"
    | "releases"
    | "group"
    | "choice"
    | "stats"
    | "number";
};
export type EndEvent = EventBase & {
  kind: "end";
  winner?: number;
  reason: "defeated" | "condition" | "effect" | "round_cap" | "surrender";
};
export type Outcome = "victory" | "defeat" | "draw" | "fled" | "aborted";
/**
 * What a battle left to a player.
 */
export type Rewards = Assets &
  InstanceChanges & {
    variables?: VariableAmounts;
  };
/**
 * An owned unit, which has `unit`; or a piece of gear, which has `item`.
 */
export type Instance = InstanceBase & {
  unit?: string;
  item?: string;
};
/**
 * What a battle took from a player.
 */
export type Spent = Assets & {
  variables?: VariableAmounts;
};
/**
 * `exp` is the lifetime total.
 */
export type Profile = Player &
  Assets & {
    units: Build[];
    pieces?: Piece[];
    /**
     * If there are more: the `after` of `collection_list`.
     */
    collection_next?: string;
    variables?: Variables;
    lineup: string[];
  };
/**
 * A unit as its owner has built it. `unit` is its kind.
 */
export type Build = InstanceBase & {
  unit: string;
};
export type LoginReply = Ok & {
  player: Player;
  token?: string;
  content: string;
  key_prefix?: string;
  queue?: string;
};
export type TransferCodeGetReply = Ok & {
  transfer_code: string;
};
/**
 * In a battle, it says how long the open prompt has left.
 */
export type PingReply = Ok & {
  battle?: string;
  prompt?: number;
  time_left_ms?: number;
};
export type ProfileReply = Ok &
  InstanceChanges & {
    profile: Profile;
  };
export type CollectionListReply = Ok & {
  units: Build[];
  pieces?: Piece[];
  next?: string;
};
export type UnitGetReply = Ok & {
  unit: Build;
  level: number;
  stats: Values;
};
export type ExchangeListReply = Ok & {
  content: string;
  next?: string;
  exchanges: Exchange[];
};
export type Ware = AssetCount & {
  name: string;
};
/**
 * In how many of a billion tries a row of drops comes up.
 */
export type Odds = Ware & {
  drop: string;
  per_billion: number;
};
export type ExchangeMakeReply = Ok &
  InstanceChanges & {
    key: string;
    exchange: string;
    times: number;
    spent: Assets;
    gained: AssetCount[];
    dropped: Dropped[];
    profile: Profile;
  };
/**
 * A row of drops that came up. `time` counts from 1.
 */
export type Dropped = AssetCount & {
  time: number;
  drop: string;
};
export type CatalogGetReply = Ok & {
  turned_off: ("battles" | "matchmaking" | "chat" | "renaming" | "purchases" | "deletion")[];
  content: string;
  languages: Language[];
  tables: Catalog;
  next?: string;
};
export type GameRow = Row & {
  max_heroes: number;
  max_pets: number;
  common_skills: string[];
};
export type StatRow = Row & {
  /**
   * Show 0.25 as 25%.
   */
  percent: boolean;
};
export type ResourceRow = Row & {
  scope: string;
};
export type UnitRow = Row & {
  kind: "hero" | "pet" | "monster" | "summon";
  tags?: string[];
  skills?: string[];
  deck?: string[];
  unlock_cost?: Assets;
};
export type SkillRow = Row & {
  slot: Slot;
  aim: Aim;
  max_level: number;
  /**
   * One for each level, if they differ.
   */
  descriptions?: string[];
  flees?: boolean;
  upgrade_costs: Assets[];
};
export type StatusRow = Row & {
  tags: string[];
};
export type ItemRow = Row & {
  skill?: string;
  gear_slot?: string;
};
export type StageRow = Row & {
  mode: Mode;
  /**
   * Its place in a list of stages.
   */
  order: number;
  max_players: number;
  versus: boolean;
  backend_only: boolean;
  /**
   * A challenge, too, pays `cost`.
   */
  challenge_stakes?: boolean;
  cost: Assets;
};
export type QueueRow = Row & {
  stage: string;
  seats: number;
  ranked: boolean;
};
export type VariableRow = Row & {
  scope: "player" | "unit" | "stage" | "exchange";
  reset: "never" | "daily" | "weekly";
  refill_seconds?: number;
  refill_amount?: number;
};
export type LevelRow = Row & {
  exp: number;
};
export type StageListReply = Ok & {
  content: string;
  next?: string;
  stages: {
    id: string;
    name: string;
    mode: Mode;
    seats: number;
    cost: Assets;
    spends?: VariableAmounts;
    variables?: Variables;
    locked?: Lock;
  }[];
};
export type BattleStartSendReply = Ok & {
  battle: string;
};
export type BattleGetReply = Ok & {
  state: Battle;
};
export type BattleHistoryReply = Ok & {
  battles: PastBattle[];
  next?: string;
};
export type ReplayGetReply = Ok & {
  state?: Battle;
  steps: {
    step: number;
    round: number;
    events: BattleEvent[];
  }[];
  /**
   * For side 0, whoever asks.
   */
  outcome: "victory" | "defeat" | "draw" | "fled" | "aborted";
  /**
   * How many steps the whole replay has.
   */
  last_step: number;
  next?: string;
};
export type PlayerListReply = Ok & {
  players: ListedPlayer[];
  next?: string;
};
/**
 * `battle` is the one that they are in.
 */
export type ListedPlayer = Player & {
  online: boolean;
  in_party?: boolean;
  battle?: string;
};
export type FriendAddReply = Ok & {
  friends: boolean;
};
export type LeaderboardGetReply = Ok & {
  queue: string;
  total: number;
  players: RankedPlayer[];
  next?: string;
  own?: RankedPlayer;
  season?: Season;
  last_season?: SeasonFinish;
};
/**
 * Players with one rating share a rank. `battles` counts this season's.
 */
export type RankedPlayer = Player & {
  rank: number;
  rating: number;
  battles: number;
};
export type SpectatorsAllowReply = Ok & {
  on: boolean;
};
export type QueueListReply = Ok & {
  content: string;
  queues: Queue[];
};

/**
 * Logs in with one of `name` (a new guest), `token`, `ticket` and `transfer_code`.
 */
export interface LoginRequest {
  type: "login";
  id?: number;
  protocol: 1;
  encoding?: string;
  name?: string;
  portrait?: string;
  token?: string;
  ticket?: string;
  transfer_code?: string;
  transfer_key?: string;
}
/**
 * Revokes the token and closes the connection.
 */
export interface LogoutRequest {
  type: "logout";
  id?: number;
}
/**
 * Makes a code that moves a guest's account to another device, in place of any earlier one.
 */
export interface TransferCodeGetRequest {
  type: "transfer_code_get";
  id?: number;
}
/**
 * Joins a guest to the ticket's identity, whose tickets then open this account.
 */
export interface AccountLinkRequest {
  type: "account_link";
  id?: number;
  ticket: string;
}
/**
 * Deletes the account for good, and closes the connection.
 */
export interface AccountDeleteRequest {
  type: "account_delete";
  id?: number;
}
/**
 * Keeps the connection alive. It needs no login.
 */
export interface PingRequest {
  type: "ping";
  id?: number;
}
/**
 * Reads what the player has.
 */
export interface ProfileGetRequest {
  type: "profile_get";
  id?: number;
}
/**
 * Changes the player's name or portrait.
 */
export interface ProfileSetRequest {
  type: "profile_set";
  id?: number;
  name?: string;
  portrait?: string;
}
/**
 * Buys a hero or a pet.
 */
export interface UnitUnlockRequest {
  type: "unit_unlock";
  id?: number;
  unit: string;
  content?: string;
}
/**
 * Chooses the units that go into battle, in order.
 */
export interface LineupSetRequest {
  type: "lineup_set";
  id?: number;
  units: string[];
}
/**
 * Raises a unit's skill by one level.
 */
export interface SkillUpgradeRequest {
  type: "skill_upgrade";
  id?: number;
  unit: string;
  skill: string;
  content?: string;
}
/**
 * Puts `item` on a unit, or empties `slot`.
 */
export interface GearEquipRequest {
  type: "gear_equip";
  id?: number;
  unit: string;
  item?: string;
  slot?: string;
}
/**
 * Lists the exchanges that are about an owned unit, or about none.
 */
export interface ExchangeListRequest {
  type: "exchange_list";
  id?: number;
  group?: string;
  unit?: string;
  language?: Language;
  after?: string;
  limit?: number;
}
/**
 * Makes an exchange, once for each `key`. The server needs one, and an SDK makes it if it is left out.
 */
export interface ExchangeMakeRequest {
  type: "exchange_make";
  id?: number;
  exchange: string;
  key?: string;
  unit?: string;
  times?: number;
  content?: string;
}
/**
 * A page of the player's units and unworn pieces of gear, oldest first.
 */
export interface CollectionListRequest {
  type: "collection_list";
  id?: number;
  after?: string;
  limit?: number;
}
/**
 * An owned unit, with the stats that it has between battles.
 */
export interface UnitGetRequest {
  type: "unit_get";
  id?: number;
  unit: string;
}
/**
 * Gives an owned unit a nickname; without `name`, takes it away.
 */
export interface UnitRenameRequest {
  type: "unit_rename";
  id?: number;
  unit: string;
  name?: string;
}
/**
 * Gives up units and pieces of gear for good: all of them, or none.
 */
export interface CollectionReleaseRequest {
  type: "collection_release";
  id?: number;
  /**
   * @maxItems 100
   */
  ids: string[];
}
/**
 * Reads the names, descriptions and prices in the game's tables.
 */
export interface CatalogGetRequest {
  type: "catalog_get";
  id?: number;
  language?: Language;
  after?: string;
  limit?: number;
}
/**
 * Invites a player.
 */
export interface PartyInviteSendRequest {
  type: "party_invite_send";
  id?: number;
  player: PlayerId;
}
/**
 * Accepts that player's invitation.
 */
export interface PartyAcceptSendRequest {
  type: "party_accept_send";
  id?: number;
  player: PlayerId;
}
/**
 * Declines that player's invitation.
 */
export interface PartyDeclineSendRequest {
  type: "party_decline_send";
  id?: number;
  player: PlayerId;
}
/**
 * Answers that player's recruit notice.
 */
export interface PartyJoinSendRequest {
  type: "party_join_send";
  id?: number;
  player: PlayerId;
}
/**
 * Seats an AI companion.
 */
export interface PartyAddBotRequest {
  type: "party_add_bot";
  id?: number;
  companion?: string;
}
/**
 * Leaves the party.
 */
export interface PartyLeaveRequest {
  type: "party_leave";
  id?: number;
}
/**
 * Removes a member.
 */
export interface PartyKickRequest {
  type: "party_kick";
  id?: number;
  player: PlayerId;
}
/**
 * Hands over the lead.
 */
export interface PartyPromoteRequest {
  type: "party_promote";
  id?: number;
  player: PlayerId;
}
/**
 * Ends the party.
 */
export interface PartyDisbandRequest {
  type: "party_disband";
  id?: number;
}
/**
 * Says something to the party.
 */
export interface PartyChatRequest {
  type: "party_chat";
  id?: number;
  text: string;
}
/**
 * Lists the stages: in pages with `limit` or `after`, and otherwise all at once.
 */
export interface StageListRequest {
  type: "stage_list";
  id?: number;
  language?: Language;
  after?: string;
  limit?: number;
}
/**
 * Starts a stage, for the whole party.
 */
export interface BattleStartSendRequest {
  type: "battle_start_send";
  id?: number;
  stage: string;
  content?: string;
}
/**
 * Answers a prompt, for some or all of the player's units.
 */
export interface BattleActionSendRequest {
  type: "battle_action_send";
  id?: number;
  battle: string;
  prompt: number;
  actions: Command[];
}
/**
 * A skill, and what its `aim` asks for. A direction is in degrees. Or, to answer a `pick`, only `picks`: places in its `from`, counted from 0.
 */
export interface Choice {
  skill?: string;
  instance?: number;
  target?: number;
  position?: Position;
  direction?: number;
  option?: string;
  picks?: number[];
}
/**
 * In metres.
 */
export interface Position {
  x: number;
  y: number;
}
/**
 * Holds a command for a unit's next decision, or cuts in with it.
 */
export interface BattleQueueSendRequest {
  type: "battle_queue_send";
  id?: number;
  battle: string;
  unit: number;
  skill: string;
  instance?: number;
  target?: number;
  position?: Position;
  direction?: number;
  option?: string;
}
/**
 * Hands the player's units to the AI, or takes them back.
 */
export interface BattleAutoRequest {
  type: "battle_auto";
  id?: number;
  on: boolean;
}
/**
 * Leaves the battle, with no reward.
 */
export interface BattleLeaveRequest {
  type: "battle_leave";
  id?: number;
}
/**
 * Votes for the player's side to give up.
 */
export interface BattleSurrenderRequest {
  type: "battle_surrender";
  id?: number;
  /**
   * `false` takes the vote back.
   */
  on?: boolean;
}
/**
 * Reads the battle as of now.
 */
export interface BattleGetRequest {
  type: "battle_get";
  id?: number;
}
/**
 * Stops that battle's `battle_end_sync` from being repeated at each login.
 */
export interface BattleAckRequest {
  type: "battle_ack";
  id?: number;
  battle: string;
}
/**
 * Lists the player's past battles, newest first.
 */
export interface BattleHistoryRequest {
  type: "battle_history";
  id?: number;
  after?: string;
  limit?: number;
}
/**
 * Reads a finished battle. The first page has its starting state.
 */
export interface ReplayGetRequest {
  type: "replay_get";
  id?: number;
  battle: string;
  after?: string;
  limit?: number;
}
/**
 * Watches a live battle.
 */
export interface BattleWatchRequest {
  type: "battle_watch";
  id?: number;
  battle: string;
}
/**
 * Stops watching.
 */
export interface BattleUnwatchRequest {
  type: "battle_unwatch";
  id?: number;
}
/**
 * Says whether the player's battles may be watched; without `on`, only asks.
 */
export interface SpectatorsAllowRequest {
  type: "spectators_allow";
  id?: number;
  on?: boolean;
}
/**
 * Enters a zone, until going offline.
 */
export interface ZoneEnterRequest {
  type: "zone_enter";
  id?: number;
  zone: string;
}
/**
 * Leaves the zone.
 */
export interface ZoneLeaveRequest {
  type: "zone_leave";
  id?: number;
}
/**
 * Lists players.
 */
export interface PlayerListRequest {
  type: "player_list";
  id?: number;
  scope: "zone" | "friends" | "requests" | "requests_sent" | "blocked";
  search?: string;
  after?: string;
  limit?: number;
}
/**
 * Asks to be friends, or agrees to.
 */
export interface FriendAddRequest {
  type: "friend_add";
  id?: number;
  player: PlayerId;
}
/**
 * Ends a friendship, or refuses or withdraws a request.
 */
export interface FriendRemoveRequest {
  type: "friend_remove";
  id?: number;
  player: PlayerId;
}
/**
 * Blocks or unblocks a player.
 */
export interface PlayerBlockRequest {
  type: "player_block";
  id?: number;
  player: PlayerId;
  on: boolean;
}
/**
 * Reports a player to the operators, with what they have lately said to the sender.
 */
export interface PlayerReportRequest {
  type: "player_report";
  id?: number;
  player: PlayerId;
  reason: string;
}
/**
 * Says something. The channel `private` needs `player`.
 */
export interface ChatSendRequest {
  type: "chat_send";
  id?: number;
  channel: Channel;
  text: string;
  player?: PlayerId;
}
/**
 * Leaves a channel, or returns to it. Every login starts in both.
 */
export interface ChatListenRequest {
  type: "chat_listen";
  id?: number;
  channel: "world" | "recruit";
  on: boolean;
}
/**
 * Lists the matchmaking queues.
 */
export interface QueueListRequest {
  type: "queue_list";
  id?: number;
  language?: Language;
}
/**
 * Queues the player, or the whole party.
 */
export interface MatchJoinRequest {
  type: "match_join";
  id?: number;
  queue: string;
  content?: string;
}
/**
 * Leaves the queue.
 */
export interface MatchLeaveRequest {
  type: "match_leave";
  id?: number;
}
/**
 * Reads a ranked queue's ladder, best first.
 */
export interface LeaderboardGetRequest {
  type: "leaderboard_get";
  id?: number;
  queue: string;
  scope?: "top" | "around" | "friends";
  after?: string;
  limit?: number;
  language?: Language;
}
/**
 * Challenges a player and their party.
 */
export interface ChallengeSendRequest {
  type: "challenge_send";
  id?: number;
  player: PlayerId;
  stage?: string;
  content?: string;
}
/**
 * Accepts that player's challenge.
 */
export interface ChallengeAcceptSendRequest {
  type: "challenge_accept_send";
  id?: number;
  player: PlayerId;
  content?: string;
}
/**
 * Declines that player's challenge.
 */
export interface ChallengeDeclineSendRequest {
  type: "challenge_decline_send";
  id?: number;
  player: PlayerId;
}
/**
 * The request has taken effect.
 */
export interface Ok {
  type: "ok";
  id: number;
}
/**
 * The request changed nothing.
 */
export interface Refusal {
  type: "error";
  id?: number;
  code: ErrorCode;
  message: string;
  field?: string;
  reason?: RefusalReason;
  player?: PlayerId;
  lacking?: Assets;
  needs?: Need[];
  retry_after_ms?: number;
}
/**
 * A balance, a price or a reward.
 */
export interface Assets {
  exp: number;
  gold: number;
  items: ItemCount[];
}
export interface ItemCount {
  item: string;
  count: number;
}
/**
 * What the player `has` of something, and how that `must` compare with `value`. `of` is a stage or an exchange, or `*` for the sum over all.
 */
export interface Need {
  kind: "level" | "asset" | "variable";
  id?: string;
  of?: string;
  must: string;
  value: number;
  has: number;
}
/**
 * The server is closing the connection. `moved` has `tcp` and `web`, `kicked` may have `banned`, and `replaced` may have `transferred`.
 */
export interface Goodbye {
  type: "goodbye";
  reason:
    | "replaced"
    | "kicked"
    | "logout"
    | "idle"
    | "login_timeout"
    | "too_large"
    | "slow_reader"
    | "rate_limited"
    | "full"
    | "shutdown"
    | "moved";
  tcp?: string;
  web?: string;
  banned?: true;
  transferred?: true;
}
/**
 * An invitation.
 */
export interface PartyInviteRecv {
  type: "party_invite_recv";
  from: Player;
  expires_in_ms: number;
}
export interface Player {
  id: PlayerId;
  name: string;
  level: number;
  portrait: string;
}
/**
 * The player's invitation was accepted.
 */
export interface PartyAcceptRecv {
  type: "party_accept_recv";
  from: Player;
}
/**
 * The player's invitation came to nothing.
 */
export interface PartyDeclineRecv {
  type: "party_decline_recv";
  from: Player;
  reason: "declined" | "expired";
}
/**
 * The whole party, at each change.
 */
export interface PartySync {
  type: "party_sync";
  party: Party;
}
/**
 * Members are in order of joining.
 */
export interface Party {
  id: string;
  revision: number;
  leader: PlayerId;
  max_size: number;
  members: Member[];
}
/**
 * The player is no longer in a party.
 */
export interface PartyDisband {
  type: "party_disband";
  reason: "left" | "kicked" | "disbanded";
}
/**
 * A member said something.
 */
export interface PartyChat {
  type: "party_chat";
  from: Player;
  text: string;
}
/**
 * What events change. Each list is sorted by id.
 */
export interface BattleState {
  stage: string;
  mode: Mode;
  content: string;
  round: number;
  time: number;
  wave: number;
  ended: boolean;
  order: number[];
  order_times?: number[];
  grid?: Grid;
  values: Values;
  sides: {
    id: number;
    values: Values;
  }[];
  seats: Seat[];
  units: Unit[];
  statuses: HeldStatus[];
  projectiles: Projectile[];
  fields: Field[];
}
/**
 * A stage's map, from the top: `.` is a square, `#` a wall and `-` a gap.
 */
export interface Grid {
  shape: "square" | "diagonal" | "hexagonal";
  rows: string[];
}
/**
 * Stats and resources, by id.
 */
export interface Values {
  [k: string]: number;
}
export interface Seat {
  id: number;
  player: PlayerId;
  side: number;
  fled: boolean;
  values: Values;
  items?: ItemCount[];
}
/**
 * `owner` is absent for monsters. Slot 0 is the bench.
 */
export interface Unit {
  id: number;
  unit: string;
  name: string;
  side: number;
  owner?: PlayerId;
  summoner?: number;
  level: number;
  alive: boolean;
  hp: number;
  max_hp: number;
  slot: number;
  x: number;
  y: number;
  values: Values;
  restrictions: string[];
  casting: string | false;
  cooldowns?: {
    skill: string;
    instance?: number;
    cooldown: number;
  }[];
  /**
   * How many skills lie in each.
   */
  piles?: {
    draw: number;
    hand: number;
    discard: number;
  };
  area?: Area | false;
  intent?: Intent | false;
  skills: {
    skill: string;
    instance?: number;
    pile?: "hand";
    name: string;
    level?: number;
    out_of_turn?: boolean;
    values?: Values;
  }[];
}
/**
 * It lies at `x, y` and faces `to_x, to_y`.
 */
export interface Area {
  shape: "circle" | "rectangle" | "sector";
  x: number;
  y: number;
  to_x: number;
  to_y: number;
  radius: number;
  length: number;
  width: number;
  angle: number;
}
/**
 * What a unit has shown that it will do with its next turn.
 */
export interface Intent {
  skill: string;
  target?: number;
  position?: Position;
  option?: string;
}
export interface HeldStatus {
  id: number;
  status: string;
  name: string;
  tags: string[];
  holder: "unit" | "slot" | "square" | "player" | "side" | "battle";
  x?: number;
  y?: number;
  symbol?: string;
  blocks?: ("movement" | "sight")[];
  move_cost?: number;
  target?: number;
  side?: number;
  slot?: number;
  seat?: number;
  source: number;
  passive?: boolean;
  stacks: number;
  value: number;
  values?: Values;
  duration?: number;
  ends_at?: number;
}
export interface Projectile {
  id: number;
  projectile: string;
  path: "instant" | "arc" | "straight";
  source?: number;
  x: number;
  y: number;
  to_x: number;
  to_y: number;
  starts_at: number;
  ends_at: number;
}
/**
 * It lies at `x, y` and faces `to_x, to_y`.
 */
export interface Field {
  id: number;
  field: string;
  name: string;
  source?: number;
  shape: "none" | "circle" | "rectangle" | "sector";
  x: number;
  y: number;
  to_x: number;
  to_y: number;
  radius?: number;
  length?: number;
  width?: number;
  angle?: number;
  starts_at: number;
  ends_at: number;
}
/**
 * The battle waits for commands.
 */
export interface BattlePrompt {
  type: "battle_prompt";
  battle: string;
  prompt: number;
  kind: "turn" | "choice";
  round: number;
  time_left_ms: number;
  /**
   * What is left of the player's time for the whole battle, if the stage limits it.
   */
  bank_ms?: number;
  units: PromptUnit[];
  /**
   * The skills that can be queued to cut in, whoever's turn it is.
   */
  cut_ins?: PromptUnit[];
}
/**
 * The basic attack comes first.
 */
export interface PromptUnit {
  unit: number;
  skills: PromptSkill[];
  pick?: PromptPick;
  chosen?: Choice;
}
export interface PromptSkill {
  skill: string;
  instance?: number;
  pile?: "hand";
  name: string;
  slot: Slot;
  aim: Aim;
  targets: number[];
  /**
   * The ground, and how far from `x, y` the aim may be.
   */
  position?: {
    x: number;
    y: number;
    range?: number;
    width: number;
    height: number;
    /**
     * On a grid, the only positions that are legal.
     */
    squares?: Position[];
  };
  options?: string[];
  area?: SkillArea;
  disabled?: "restricted" | "casting" | "cooldown" | "cost" | "item" | "condition" | "no_target";
  cost?: Values;
  cooldown?: number;
  item?: string;
  count?: number;
  shared?: boolean;
  free?: boolean;
  values?: Values;
}
/**
 * The ground that a skill will cover. A rectangle or sector faces the aim.
 */
export interface SkillArea {
  shape: "circle" | "rectangle" | "sector";
  at: "aim" | "unit";
  radius?: number;
  length?: number;
  width?: number;
  angle?: number;
  distance?: number;
}
/**
 * Asks for `at_least` to `count` of the candidates, in place of a skill.
 */
export interface PromptPick {
  text?: string;
  at_least: number;
  count: number;
  from: Candidate[];
}
/**
 * A `skill` or `status`, with the `unit` that has it; a `unit`; a `slot` of a `side`; a `side`; a `seat`; or a `position`.
 */
export interface Candidate {
  name?: string;
  unit?: number;
  skill?: string;
  level?: number;
  instance?: number;
  status?: string;
  seat?: number;
  side?: number;
  slot?: number;
  position?: Position;
}
/**
 * Who has finished choosing.
 */
export interface BattleReady {
  type: "battle_ready";
  battle: string;
  prompt: number;
  players: PlayerId[];
}
/**
 * A player's presence has changed. Spectators are told too.
 */
export interface BattlePresence {
  type: "battle_presence";
  battle: string;
  player: PlayerId;
  presence: Presence;
}
/**
 * What happened. `step` rises by one each time.
 */
export interface BattleTurnResult {
  type: "battle_turn_result";
  battle: string;
  step: number;
  round: number;
  events: BattleEvent[];
}
/**
 * The action and hit that an event belongs to, and its change to the state.
 */
export interface EventBase {
  action?: number;
  hit?: number;
  cause?: Cause;
  list?: "sides" | "seats" | "units" | "statuses" | "projectiles" | "fields";
  id?: number;
  set?: {
    [k: string]: unknown;
  };
  remove?: boolean;
}
/**
 * The status, projectile, field or delayed skill whose doing an event is.
 */
export interface Cause {
  unit?: number;
  skill?: string;
  status?: string;
  projectile?: string;
  field?: string;
}
/**
 * The battle is over for the player.
 */
export interface BattleEndSync {
  type: "battle_end_sync";
  battle: string;
  outcome: Outcome;
  rewards: Rewards;
  rating?: RatingChange;
  spent: Spent;
}
/**
 * What became of the player's units and pieces of gear.
 */
export interface InstanceChanges {
  made?: Instance[];
  changed?: Instance[];
  released?: string[];
}
export interface InstanceBase {
  /**
   * What requests name it by.
   */
  id: string;
  exp?: number;
  /**
   * The `exp` of its next level.
   */
  next_exp?: number;
  variables?: Variables;
  learned?: string[];
  /**
   * By slot: those of `gear` that have rolled values.
   */
  pieces?: {
    [k: string]: Piece;
  };
  level?: number;
  name?: string;
  hp?: number;
  /**
   * Levels by skill; 1 if absent.
   */
  skills?: {
    [k: string]: number;
  };
  /**
   * Items by slot.
   */
  gear?: {
    [k: string]: string;
  };
  stats?: Values;
}
/**
 * Lasting variables, by id.
 */
export interface Variables {
  [k: string]: Variable;
}
/**
 * A lasting variable as it stands. `next_at` is its next refill or reset, in Unix milliseconds.
 */
export interface Variable {
  value: number;
  max?: number;
  refill_to?: number;
  next_at?: number;
}
/**
 * Gear with rolled values. One that is worn has no `item`: see `gear`.
 */
export interface Piece {
  id: string;
  item?: string;
  stats?: Values;
}
/**
 * Amounts of lasting variables, by key, such as `stamina` or `stars:forest`.
 */
export interface VariableAmounts {
  [k: string]: number;
}
/**
 * What a ranked battle did to the player's rating.
 */
export interface RatingChange {
  queue: string;
  rating: number;
  change: number;
  /**
   * Why the result did not move it.
   */
  reason?: "rematch" | "absence";
}
/**
 * Who on the player's side has voted to give up.
 */
export interface BattleSurrenderRecv {
  type: "battle_surrender_recv";
  battle: string;
  players: PlayerId[];
}
/**
 * The player is no longer watching. `winner` is a side.
 */
export interface BattleWatchEnd {
  type: "battle_watch_end";
  battle: string;
  reason: "ended" | "aborted" | "forbidden" | "in_battle" | "unavailable";
  winner?: number;
}
/**
 * The player's rating after a ranked battle.
 */
export interface RatingSync {
  type: "rating_sync";
  battle: string;
  queue: string;
  rating: number;
  change: number;
  /**
   * Why the result did not move it.
   */
  reason?: "rematch" | "absence";
}
/**
 * A season in which the player was on the ladder has ended, and they have been paid.
 */
export interface SeasonEndSync {
  type: "season_end_sync";
  queue: string;
  season: string;
  rank: number;
  rating: number;
  rewards: Assets;
}
/**
 * The player's profile, after the studio's backend or a season's reward has changed it.
 */
export interface ProfileSync {
  type: "profile_sync";
  reason: "grant" | "deduction" | "roster" | "season" | "variables" | "resolve" | "renamed";
  profile: Profile;
}
/**
 * A reload has changed the tables. Prices and the profile should be read again.
 */
export interface TablesSync {
  type: "tables_sync";
  content: string;
}
/**
 * A friend request, or with `friends` its acceptance.
 */
export interface FriendAddRecv {
  type: "friend_add_recv";
  from: Player;
  friends: boolean;
}
/**
 * A friendship has ended.
 */
export interface FriendRemoveRecv {
  type: "friend_remove_recv";
  from: Player;
}
/**
 * A friend came or went.
 */
export interface FriendPresence {
  type: "friend_presence";
  player: Player;
  online: boolean;
}
/**
 * Somebody said something. A recruit notice has `size` and `max_size`.
 */
export interface ChatRecv {
  type: "chat_recv";
  channel: Channel;
  from: Player;
  text: string;
  zone?: string;
  to?: PlayerId;
  recipient?: Player;
  size?: number;
  max_size?: number;
}
/**
 * What `player` offered can no longer be taken up, and should leave the screen.
 */
export interface ApproachEnd {
  type: "approach_end";
  kind: "invite" | "challenge" | "friend" | "recruit";
  player: PlayerId;
}
/**
 * The player's place in a queue.
 */
export interface MatchSync {
  type: "match_sync";
  queue: string;
  state: "queued" | "matched" | "left";
  reason?: "cancelled" | "party_changed" | "offline" | "in_battle" | "unavailable";
}
/**
 * A challenge, from a party of `size`.
 */
export interface ChallengeRecv {
  type: "challenge_recv";
  from: Player;
  stage: string;
  size: number;
  expires_in_ms: number;
}
/**
 * The player's challenge came to nothing.
 */
export interface ChallengeDeclineRecv {
  type: "challenge_decline_recv";
  from: Player;
  reason: "declined" | "expired";
}
/**
 * The `ok` of each request whose reply has more than `Ok`, by the request's type.
 */
export interface Replies {
  login: LoginReply;
  transfer_code_get?: TransferCodeGetReply;
  ping: PingReply;
  profile_get: ProfileReply;
  profile_set: ProfileReply;
  unit_unlock: ProfileReply;
  lineup_set: ProfileReply;
  skill_upgrade: ProfileReply;
  gear_equip: ProfileReply;
  collection_list: CollectionListReply;
  unit_get: UnitGetReply;
  unit_rename: ProfileReply;
  collection_release: ProfileReply;
  exchange_list: ExchangeListReply;
  exchange_make: ExchangeMakeReply;
  catalog_get: CatalogGetReply;
  stage_list: StageListReply;
  battle_start_send: BattleStartSendReply;
  battle_get: BattleGetReply;
  battle_history: BattleHistoryReply;
  replay_get: ReplayGetReply;
  player_list: PlayerListReply;
  friend_add: FriendAddReply;
  leaderboard_get: LeaderboardGetReply;
  spectators_allow: SpectatorsAllowReply;
  queue_list: QueueListReply;
}
/**
 * An exchange, as it stands for this player now.
 */
export interface Exchange {
  id: string;
  name: string;
  description?: string;
  cue?: string;
  group?: string;
  cost: Assets;
  spends?: VariableAmounts;
  gives: Ware[];
  odds: Odds[];
  unit_exp?: number;
  becomes?: string;
  teaches?: string;
  raises?: string;
  releases?: boolean;
  variables?: Variables;
  locked?: Lock;
}
/**
 * `asset` is `gold`, `exp`, or the id of an item or of a kind of unit.
 */
export interface AssetCount {
  asset: string;
  count: number;
}
/**
 * The refusal that the player would get if they tried now.
 */
export interface Lock {
  reason?: RefusalReason;
  message: string;
  lacking?: Assets;
  needs?: Need[];
}
/**
 * Rows by table. Later pages add to them.
 */
export interface Catalog {
  game?: GameRow[];
  stats?: StatRow[];
  resources?: ResourceRow[];
  elements?: Row[];
  units?: UnitRow[];
  skills?: SkillRow[];
  statuses?: StatusRow[];
  items?: ItemRow[];
  companions?: Row[];
  /**
   * What picks ask. A pick's `text` is the `original_name` of one, or its `name`.
   */
  questions?: Row[];
  gear_slots?: Row[];
  projectiles?: Row[];
  fields?: Row[];
  stages?: StageRow[];
  queues?: QueueRow[];
  variables?: VariableRow[];
  levels?: LevelRow[];
}
/**
 * A row of one of the game's tables.
 */
export interface Row {
  id: string;
  name: string;
  /**
   * Where `name` is a translation: the name that battles and parties carry.
   */
  original_name?: string;
  description?: string;
  cue?: string;
}
export interface PastBattle {
  battle: string;
  stage: string;
  outcome: Outcome;
  rounds: number;
  ended_at: number;
  rewards: Rewards;
  rating?: RatingChange;
  spent: Spent;
}
export interface Season {
  id: string;
  name: string;
  ends_at: number;
  rewards: SeasonReward[];
}
/**
 * A player gets the first whose `rank` or `top_percent` reaches them, and whose `min_battles` they have fought.
 */
export interface SeasonReward {
  rank?: number;
  top_percent?: number;
  min_battles: number;
  assets: Assets;
}
/**
 * How a season ended for the player.
 */
export interface SeasonFinish {
  season: string;
  rank: number;
  rating: number;
  rewards: Assets;
}
export interface Queue {
  id: string;
  name: string;
  stage: string;
  mode: Mode;
  seats: number;
  cost: Assets;
  ranked: boolean;
  waiting: number;
  rating?: number;
  /**
   * How long the player must still wait, for having left a ranked battle.
   */
  wait_ms?: number;
}

/** @import { ErrorCode, Refusal } from "../types/protocol.js" */

/**
 * Why a request failed. Beside the server's codes there are two of the SDK's own: `disconnected`
 * and `timeout`. After those, a request that had been sent may or may not have taken effect.
 */
export class TurnstoneError extends Error {
  /** @param {Omit<Refusal, "type" | "code"> & {code: ErrorCode | "disconnected" | "timeout"}} cause */
  constructor({ code, message, field, reason, player, lacking, needs, retry_after_ms }) {
    super(message);
    this.name = "TurnstoneError";
    this.code = code;
    /** With `bad_request`, the field at fault. */
    this.field = field;
    /** A stable word that narrows the code, such as `price` or `muted`. */
    this.reason = reason;
    /** The id of the player whom it is about. */
    this.player = player;
    /** With the reason `price`, how much more that player needs. */
    this.lacking = lacking;
    /** With the reason `condition` or `variable`, what that player falls short of. */
    this.needs = needs;
    /** How long until a limit, a mute or a ban allows the request. */
    this.retry_after_ms = retry_after_ms;
  }
}

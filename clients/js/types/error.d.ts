// Made from the JSDoc in src/ by `./dev types`.
/** @import { ErrorCode, Refusal } from "../types/protocol.js" */
/**
 * Why a request failed. Beside the server's codes there are two of the SDK's own: `disconnected`
 * and `timeout`. After those, a request that had been sent may or may not have taken effect.
 */
export class TurnstoneError extends Error {
    /** @param {Omit<Refusal, "type" | "code"> & {code: ErrorCode | "disconnected" | "timeout"}} cause */
    constructor({ code, message, field, reason, player, lacking, needs, retry_after_ms }: Omit<Refusal, "type" | "code"> & {
        code: ErrorCode | "disconnected" | "timeout";
    });
    code: ErrorCode | "timeout" | "disconnected";
    /** With `bad_request`, the field at fault. */
    field: string | undefined;
    /** A stable word that narrows the code, such as `price` or `muted`. */
    reason: import("../types/protocol.js").RefusalReason | undefined;
    /** The id of the player whom it is about. */
    player: string | undefined;
    /** With the reason `price`, how much more that player needs. */
    lacking: import("../types/protocol.js").Assets | undefined;
    /** With the reason `condition` or `variable`, what that player falls short of. */
    needs: import("../types/protocol.js").Need[] | undefined;
    /** How long until a limit, a mute or a ban allows the request. */
    retry_after_ms: number | undefined;
}
import type { ErrorCode } from "../types/protocol.js";
import type { Refusal } from "../types/protocol.js";

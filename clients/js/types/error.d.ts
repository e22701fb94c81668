// Made from the JSDoc in src/ by `npm run types` in tests/clients.
/** @import { ErrorCode } from "../types/protocol.js" */
/**
 * Why a request failed. Beside the server's codes there are two of the SDK's own: `disconnected`
 * and `timeout`. After those, a request that had been sent may or may not have taken effect.
 */
export class TurnstoneError extends Error {
    /** @param {{code: ErrorCode | "disconnected" | "timeout", message: string, field?: string}} cause */
    constructor({ code, message, field }: {
        code: ErrorCode | "disconnected" | "timeout";
        message: string;
        field?: string;
    });
    code: ErrorCode | "timeout" | "disconnected";
    /** With `bad_request`, the field at fault. */
    field: string | undefined;
}
import type { ErrorCode } from "../types/protocol.js";

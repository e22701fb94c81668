// Made from the JSDoc in src/ by `./dev types`.
/**
 * Named events, each with one value.
 * @template Events Maps each event's name to the type of its value.
 */
export class Emitter<Events> {
    /**
     * Calls the listener at each such event.
     * @template {keyof Events} Name
     * @param {Name} name
     * @param {(value: Events[Name]) => void} listener
     * @returns {() => void} Removes the listener.
     */
    on<Name extends keyof Events>(name: Name, listener: (value: Events[Name]) => void): () => void;
    /**
     * Waits for the next such event.
     * @template {keyof Events} Name
     * @param {Name} name
     * @returns {Promise<Events[Name]>}
     */
    next<Name extends keyof Events>(name: Name): Promise<Events[Name]>;
    /**
     * @protected
     * @template {keyof Events} Name
     * @param {Name} name
     * @param {Events[Name]} value
     */
    protected emit<Name extends keyof Events>(name: Name, value: Events[Name]): void;
    #private;
}

/**
 * A call was refused, and the world is as it was. The message names the value and says what would do.
 *
 * A value of the wrong type, or an option that does not exist, throws a `TypeError` instead.
 */
export class JostleError extends Error {
  override readonly name = "JostleError";
}

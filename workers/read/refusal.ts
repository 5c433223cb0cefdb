/** Why a file cannot be opened, and what to do about it. The message is for the user and quotes nothing. */
export class Refusal extends Error {
  override name = 'Refusal';
}

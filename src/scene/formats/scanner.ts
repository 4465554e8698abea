import type { RaycostError } from "../../runtime/errors.js";
import { fileError, type Input } from "./input.js";

const LF = 0x0a;
const CR = 0x0d;
const SPACE = 0x20;
const HASH = 0x23;
const PLUS = 0x2b;
const MINUS = 0x2d;
const DOT = 0x2e;
const SLASH = 0x2f;
const ZERO = 0x30;
const BACKSLASH = 0x5c;
const LOWER_E = 0x65;
const LOWER_CASE_BIT = 0x20;
const MAX_LINE_BYTES = 2 ** 26;
const POWERS_OF_TEN = Float64Array.from({ length: 64 }, (_, power) => Number(`1e${power}`));

/** A decimal of at most this many characters gathers under `ROUNDING_ERROR`, relatively, in doubles. */
const MAX_QUICK_LENGTH = 64;
const ROUNDING_ERROR = 2 ** -44;

/** Reads words and numbers from lines of text, straight from their bytes: making strings is what is slow. */
export class Scanner {
  /** Whole lines. The last byte is a line break, so no loop needs to test for the end. */
  bytes: Buffer = Buffer.alloc(0);
  position = 0;
  line = 1;
  private wordStart = 0;

  constructor(readonly path: string) {}

  /**
   * Calls `readLine` at the first word of each line, other than blank lines and comments, until the file
   * ends or it returns false. What it leaves of a line is skipped.
   */
  async eachLine(input: Input, readLine: () => boolean): Promise<void> {
    if (input.bytes.toString("utf8", input.position, input.position + 3) === "\ufeff") input.position += 3;
    for (let more = true; ; more = await input.more()) {
      const unread = input.bytes.subarray(input.position);
      this.bytes = more
        ? unread.subarray(0, endOfWholeLines(unread))
        : Buffer.concat([unread, Buffer.of(SPACE, LF)]);
      if (this.bytes.length === 0 && unread.length > MAX_LINE_BYTES)
        throw this.error("the line is over 64 MiB long");
      const goOn = this.readLines(readLine);
      input.position += Math.min(this.position, unread.length);
      if (!goOn || !more) return;
    }
  }

  private readLines(readLine: () => boolean): boolean {
    let goOn = true;
    for (this.position = 0; goOn && this.position < this.bytes.length; this.line++) {
      if (this.hasWord()) goOn = readLine();
      this.skipLine();
    }
    return goOn;
  }

  private skipLine(): void {
    const { bytes } = this;
    let at = this.position;
    while (bytes[at] !== LF && bytes[at] !== CR) at++;
    this.position = at + (bytes[at] === CR && bytes[at + 1] === LF ? 2 : 1);
  }

  /** Moves to the next word, past blanks and backslash continuations. False if the line has no more. */
  hasWord(): boolean {
    const { bytes } = this;
    let at = this.position;
    let byte = bytes[at];
    while (byte <= SPACE && byte !== LF && byte !== CR) byte = bytes[++at];
    this.position = this.wordStart = at;
    if (byte === BACKSLASH) return this.continueLine();
    return byte > SPACE && byte !== HASH;
  }

  private continueLine(): boolean {
    const { bytes } = this;
    while (bytes[this.position] === BACKSLASH) {
      const lineBreak = this.skipBlanks(this.position + 1);
      if (bytes[lineBreak] > SPACE) return true;
      this.position = lineBreak;
      this.skipLine();
      if (this.position === bytes.length) this.position = lineBreak;
      else this.line++;
      this.position = this.wordStart = this.skipBlanks(this.position);
    }
    return bytes[this.position] > SPACE && bytes[this.position] !== HASH;
  }

  private skipBlanks(from: number): number {
    const { bytes } = this;
    let at = from;
    while (bytes[at] <= SPACE && bytes[at] !== LF && bytes[at] !== CR) at++;
    return at;
  }

  /** Takes the next word if it is `keyword`, which is in lower case. The file's may be in either. */
  take(keyword: string): boolean {
    const { bytes, position } = this;
    for (let i = 0; i < keyword.length; i++) {
      if ((bytes[position + i] | LOWER_CASE_BIT) !== keyword.charCodeAt(i)) return false;
    }
    if (!endsWord(bytes[position + keyword.length])) return false;
    this.position += keyword.length;
    return true;
  }

  /** Moves past what is left of the present word. */
  skipWord(): void {
    const { bytes } = this;
    let at = this.position;
    if (at === this.wordStart && bytes[at] === BACKSLASH) at++;
    while (!endsWord(bytes[at])) at++;
    this.position = at;
  }

  /** The next word, or "" at the end of the line. */
  word(): string {
    if (!this.hasWord()) return "";
    this.skipWord();
    return this.lastWord();
  }

  /** What is left of the line, as it is written. */
  rest(): string {
    const { bytes, position } = this;
    while (bytes[this.position] !== LF && bytes[this.position] !== CR) this.position++;
    return bytes.toString("utf8", position, this.position).trim();
  }

  /** The next word as `Math.fround(Number(word))` gives it, or NaN if it is missing or not a decimal. */
  float(): number {
    if (!this.hasWord()) return NaN;
    const { bytes, position: start } = this;
    const sign = bytes[start] === MINUS ? -1 : 1;
    const firstDigit = sign < 0 || bytes[start] === PLUS ? start + 1 : start;
    let at = firstDigit;
    let digits = 0;
    let exponent = 0;
    for (; isDigit(bytes[at]); at++) digits = digits * 10 + (bytes[at] - ZERO);
    const hasWholePart = at > firstDigit;
    if (bytes[at] === DOT) {
      for (at++; isDigit(bytes[at]); at++, exponent--) digits = digits * 10 + (bytes[at] - ZERO);
    }
    const hasDigits = hasWholePart || exponent < 0;
    this.position = at;
    if ((bytes[at] | LOWER_CASE_BIT) === LOWER_E) {
      this.position++;
      exponent += this.signedDigits();
    }
    if (!hasDigits || !endsWord(bytes[this.position]) || Number.isNaN(exponent)) {
      this.skipWord();
      return NaN;
    }

    // The double is a little off, which matters only if it lies next to the midpoint of two floats.
    if (this.position - start <= MAX_QUICK_LENGTH && Math.abs(exponent) < POWERS_OF_TEN.length) {
      const value = exponent < 0 ? digits / POWERS_OF_TEN[-exponent] : digits * POWERS_OF_TEN[exponent];
      const below = Math.fround(value * (1 - ROUNDING_ERROR));
      if (below === Math.fround(value * (1 + ROUNDING_ERROR))) return sign * below;
    }
    return Math.fround(Number(this.lastWord()));
  }

  /** The whole number that the next word holds, or holds before a slash. */
  integer(): number {
    const value = this.hasWord() ? this.signedDigits() : NaN;
    const next = this.bytes[this.position];
    const complete = endsWord(next) || next === SLASH;
    if (next > SPACE) this.skipWord();
    if (!complete || Number.isNaN(value)) throw this.error(this.describeBadNumber("a whole number"));
    return value;
  }

  private signedDigits(): number {
    const { bytes, position } = this;
    const negative = bytes[position] === MINUS;
    const firstDigit = negative || bytes[position] === PLUS ? position + 1 : position;
    let at = firstDigit;
    let value = 0;
    for (; isDigit(bytes[at]); at++) value = value * 10 + (bytes[at] - ZERO);
    this.position = at;
    if (at === firstDigit) return NaN;
    return negative ? 0 - value : value;
  }

  private lastWord(): string {
    return this.bytes.toString("utf8", this.wordStart, this.position);
  }

  /** Why the last word is no number. A missing one, or a decimal comma, is thrown: it spoils the whole file. */
  describeBadNumber(expected = "a finite number"): string {
    const word = this.lastWord();
    if (word === "") throw this.error("a number is missing. Is the file truncated?");
    if (/^[-+]?\d*,\d+(e[-+]?\d+)?$/i.test(word)) {
      throw this.error(`${quote(word)} has a decimal comma. Export the file again with decimal points`);
    }
    return `${quote(word)} is not ${expected}`;
  }

  error(cause: string): RaycostError {
    return fileError(this.path, `line ${this.line}`, cause);
  }
}

/** A word of a file, made fit for a message. */
export function quote(word: string): string {
  return JSON.stringify(word.length > 40 ? `${word.slice(0, 40)}...` : word);
}

function isDigit(byte: number): boolean {
  return (byte - ZERO) >>> 0 <= 9;
}

function endsWord(byte: number): boolean {
  return byte <= SPACE || byte === HASH || byte === BACKSLASH;
}

/** Where the last whole line ends. It is not continued by a backslash, nor cut between CR and LF. */
function endOfWholeLines(bytes: Buffer): number {
  for (let at = bytes.length - 1; at >= 0; at--) {
    const endsLine = bytes[at] === LF || (bytes[at] === CR && at + 1 < bytes.length);
    if (!endsLine) continue;
    const end = at + 1;
    if (bytes[at] === LF && bytes[at - 1] === CR) at--;
    while (bytes[at - 1] <= SPACE && bytes[at - 1] !== LF && bytes[at - 1] !== CR) at--;
    if (bytes[at - 1] !== BACKSLASH) return end;
  }
  return 0;
}

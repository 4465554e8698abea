import { fileError, type Input } from "../input.js";
import { MAX_FILE_ELEMENTS } from "../mesh-builder.js";
import { quote } from "../scanner.js";
import { Statement } from "./statement.js";

const [LF, CR, SPACE, QUOTE, HASH, PLUS, MINUS, DOT, ZERO, OPEN, BACKSLASH, CLOSE] =
  Buffer.from('\n\r "#+-.0[\\]');

/** 1 for each byte that ends a word. */
const ENDS_WORD = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number(byte <= SPACE || [QUOTE, HASH, OPEN, BACKSLASH, CLOSE].includes(byte)),
);
const POWERS_OF_TEN = Float64Array.from({ length: 16 }, (_, power) => Number(`1e${power}`));
const DECIMAL = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i;
const BARE_VALUES = new Set(["true", "false", "All", "StartTime", "EndTime"]);
const MAX_TOKEN_BYTES = 2 ** 24;

/** Splits a pbrt file into statements as it streams by. A statement ends where the next directive begins. */
export class Lexer {
  private line = 1;
  private statement?: Statement;
  private finished: Statement[] = [];

  /** The list whose bracket is open. It holds numbers or strings, not both. */
  private list?: { readonly line: number; readonly strings: string[] };
  private numbers = new Float64Array(1024);
  private numberCount = 0;

  constructor(private readonly input: Input) {}

  /** The statements that end in what the input holds now. A token that may go on in the next chunk is left. */
  read(isLast: boolean): Statement[] {
    const { input } = this;
    const bytes = isLast ? Buffer.concat([input.bytes, Buffer.of(LF)]) : input.bytes;
    let at = input.position;
    while (at < bytes.length) {
      const next = this.readToken(bytes, at);
      if (next < 0) break;
      at = next;
    }
    input.position = at;
    if (input.unread > MAX_TOKEN_BYTES) throw this.error("a word, string or comment is over 16 MiB long");
    if (isLast) {
      if (this.list) throw this.error('a "[" is never closed. Is the file truncated?', this.list.line);
      if (this.statement) this.finished.push(this.statement);
    }
    return this.finished.splice(0);
  }

  /** Returns where the token ends, or -1 if the bytes end first. */
  private readToken(bytes: Buffer, at: number): number {
    const byte = bytes[at];
    if (!ENDS_WORD[byte]) return this.readWord(bytes, at);
    if (byte === QUOTE) return this.readString(bytes, at);
    if (byte === HASH) {
      for (let end = at; end < bytes.length; end++) if (bytes[end] === LF || bytes[end] === CR) return end;
      return -1;
    }
    if (byte === CR && at + 1 === bytes.length) return -1;
    if (byte === LF || (byte === CR && bytes[at + 1] !== LF)) this.line++;
    else if (byte === OPEN) this.openList();
    else if (byte === CLOSE) this.closeList();
    return at + 1;
  }

  private readWord(bytes: Buffer, start: number): number {
    // Nearly every word is a short decimal. With at most 15 digits, one division rounds it correctly.
    const first = bytes[start] === MINUS || bytes[start] === PLUS ? start + 1 : start;
    let digits = 0;
    let point = -1;
    let isPlain = true;
    let end = first;
    for (; end < bytes.length && !ENDS_WORD[bytes[end]]; end++) {
      const digit = bytes[end] - ZERO;
      if (digit >= 0 && digit <= 9) digits = 10 * digits + digit;
      else if (bytes[end] === DOT && point < 0) point = end;
      else isPlain = false;
    }
    if (end === bytes.length) return -1;

    const digitCount = end - first - (point < 0 ? 0 : 1);
    if (isPlain && digitCount > 0 && digitCount <= 15) {
      const value = point < 0 ? digits : digits / POWERS_OF_TEN[end - point - 1];
      this.addNumber(bytes[start] === MINUS ? -value : value);
    } else {
      // Unicode has more spaces, among them a web page's no-break space and the byte-order mark.
      for (const word of bytes.toString("utf8", start, end).match(/\S+/g) ?? []) this.addWord(word);
    }
    return end;
  }

  private addWord(word: string): void {
    if (DECIMAL.test(word)) {
      this.addNumber(Number(word));
    } else if (BARE_VALUES.has(word)) {
      this.addString(word);
    } else if (/^[-+]?\d*,\d/.test(word)) {
      throw this.error(`${quote(word)} has a decimal comma. Export the file again with decimal points`);
    } else if (/^[-+.\d]|^(nan|inf|infinity)$/i.test(word)) {
      this.addNonFinite(word);
    } else if (this.list) {
      throw this.error(
        `${quote(word)} is not a number. Is the "]" of the list from line ${this.list.line} missing?`,
      );
    } else {
      if (this.statement) this.finished.push(this.statement);
      this.statement = new Statement(word, this.input.path, this.line);
    }
  }

  /** Exporters write NaN for the normals of flat triangles. It is an error only in a value that is used. */
  private addNonFinite(word: string): void {
    if (!/^[-+]?(nan(\(ind\))?|inf|infinity)$/i.test(word))
      throw this.error(`${quote(word)} is not a number`);
    this.addNumber(NaN);
  }

  private readString(bytes: Buffer, start: number): number {
    for (let at = start + 1; at < bytes.length; at++) {
      const byte = bytes[at];
      if (byte === LF || byte === CR) throw this.error("a string has no closing quote");
      if (byte === BACKSLASH && (bytes[at + 1] === QUOTE || bytes[at + 1] === BACKSLASH)) at++;
      if (byte !== QUOTE) continue;
      this.addString(bytes.toString("utf8", start + 1, at).replace(/\\(["\\])/g, "$1"));
      return at + 1;
    }
    return -1;
  }

  private addNumber(value: number): void {
    if (!this.list) {
      this.current().values.push(value);
      return;
    }
    if (this.numberCount === this.numbers.length) {
      if (this.numberCount > 2 * MAX_FILE_ELEMENTS) throw this.error("the list is too long", this.list.line);
      const larger = new Float64Array(2 * this.numberCount);
      larger.set(this.numbers);
      this.numbers = larger;
    }
    this.numbers[this.numberCount++] = value;
  }

  private addString(text: string): void {
    if (!this.list) this.current().values.push(text);
    else this.list.strings.push(text);
  }

  private openList(): void {
    if (this.list) throw this.error(`the list from line ${this.list.line} has no "]" before this "["`);
    this.list = { line: this.line, strings: [] };
    this.numberCount = 0;
  }

  private closeList(): void {
    if (!this.list) throw this.error('this "]" has no "["');
    const { strings, line } = this.list;
    if (strings.length > 0 && this.numberCount > 0)
      throw this.error("the list mixes numbers and strings", line);
    this.current().values.push(strings.length > 0 ? strings : this.numbers.slice(0, this.numberCount));
    this.list = undefined;
  }

  private current(): Statement {
    if (!this.statement) throw this.error("a pbrt file begins with a directive, such as LookAt or Shape");
    return this.statement;
  }

  private error(cause: string, line: number = this.line): Error {
    return fileError(this.input.path, `line ${line}`, cause);
  }
}

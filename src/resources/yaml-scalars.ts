// What an unquoted YAML scalar means to kubectl, which reads YAML 1.1 without its times and base-60 numbers.

export type Scalar = string | number | bigint | boolean | null;

const NULL = /^(|~|null|Null|NULL)$/;
const TRUE = /^(y|Y|yes|Yes|YES|on|On|ON|true|True|TRUE)$/;
const FALSE = /^(n|N|no|No|NO|off|Off|OFF|false|False|FALSE)$/;
const NOT_FINITE = /^([-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$/;
const INTEGER = /^([-+]?)(?:0o?([0-7]+)|(0x[\da-f]+|0b[01]+|0|[1-9]\d*))$/i;
const FLOAT = /^[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i;
/** No int64 is longer, even in binary. */
const NUMBER_LENGTH_MAX = 100;

export function plainScalar(text: string): Scalar {
  if (NULL.test(text)) return null;
  if (TRUE.test(text)) return true;
  if (FALSE.test(text)) return false;
  if (NOT_FINITE.test(text)) return Number.NaN;
  if (!/^[-+.\d]/.test(text) || text.length > NUMBER_LENGTH_MAX) return text;

  const digits = text.replaceAll("_", "");
  const [, sign, octal, other] = INTEGER.exec(digits) ?? [];
  if (sign === undefined)
    return FLOAT.test(digits) && Number.isFinite(Number(digits)) ? Number(digits) : text;
  const value = BigInt(other ?? `0o${octal}`) * (sign === "-" ? -1n : 1n);
  return Number.isSafeInteger(Number(value)) ? Number(value) : value;
}

/** Words for a reading that the author may not have meant. */
export function surprise(text: string, value: Scalar): string | undefined {
  if (typeof value === "boolean" && text.toLowerCase() !== String(value)) {
    return `${text} is read as ${value}; write ${value}, or "${text}" for the text`;
  }
  if (typeof value === "number" && /^[-+]?0\d+$/.test(text) && value !== Number(text)) {
    return `${text} is read as octal, which is ${value}; drop the leading zero if you mean ${Number(text)}`;
  }
  return undefined;
}

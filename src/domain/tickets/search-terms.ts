// Turns text into terms that Postgres can stem. Its own parser keeps `jwt.service.ts` and `JwtService` whole, finds
// no words in Chinese or Thai, and depends on the database's locale for everything beyond ASCII.

const UNSPACED =
  "\\p{scx=Han}\\p{scx=Hiragana}\\p{scx=Katakana}\\p{sc=Hangul}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}";
const IN_WORD = "[\\p{L}\\p{N}\\p{M}]";
const TOKEN = new RegExp(
  `(?<unspaced>(?:(?=${IN_WORD})[${UNSPACED}]){1,1000})|(?:(?![${UNSPACED}])${IN_WORD}){1,100}|\\p{Extended_Pictographic}`,
  "gu",
);
const CASE_BOUNDARY = /(?<=[\p{Ll}\p{N}])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})/u;
const ACCENTS = /[\u0300-\u036f]/g;

/** Postgres refuses a tsvector over 1 MB. */
const MOST_TERM_BYTES = 500_000;
const MOST_QUERY_WORDS = 64;

interface Word {
  typed?: string;
  whole?: string;
  /** The pieces of an identifier, or each two neighbouring characters of unspaced text. */
  parts: string[];
  characters: string[];
}

function term(text: string): string {
  const lower = text.toLowerCase();
  return /^[a-z0-9]+$/.test(lower) ? lower : `u${Buffer.from(lower).toString("hex")}`;
}

function* wordsIn(text: string): Generator<Word> {
  for (const match of text.normalize("NFKD").replace(ACCENTS, "").normalize("NFC").matchAll(TOKEN)) {
    if (match.groups?.unspaced) {
      const characters = [...match[0]];
      const pairs = characters.slice(1).map((second, index) => term(characters[index] + second));
      yield { parts: pairs, characters: characters.map(term) };
    } else {
      const parts = match[0].split(CASE_BOUNDARY);
      yield { typed: match[0], whole: term(match[0]), parts: parts.length > 1 ? parts.map(term) : [], characters: [] };
    }
  }
}

/** The input of `to_tsvector`. */
export function termsOf(text: string): string {
  const terms = new Set<string>();
  for (const { whole, parts, characters } of wordsIn(text)) {
    if (whole !== undefined) terms.add(whole);
    for (const each of [...parts, ...characters]) terms.add(each);
  }
  return [...terms].join(" ").slice(0, MOST_TERM_BYTES);
}

/** A word may stop past its stem, as "authentica" does. One of these endings then makes it a word that has that stem. */
const ENDINGS = ["e", "te", "ate", "n", "on", "g", "ng", "ing", "d", "ed", "y"];

const MAY_STOP_PAST_ITS_STEM = /^[a-z]{7,}$|^[a-z]+([bdgmnprt])\1(i|in)?$/i;

/** Postgres drops these from a query. With an ending it would not, and no ticket would match. */
const LONG_STOP_WORD = /^(against|because|between|further|through|(her|him|your|my)self|(our|your|them)selves)$/i;

/** The terms that a word matches: itself, and the longer words that it starts. */
function formsOf({ whole, typed = "" }: Word): string[] {
  if (whole === undefined) return [];
  if (!/^\p{L}{3,}$/u.test(typed)) return [whole];
  const endings = MAY_STOP_PAST_ITS_STEM.test(typed) && !LONG_STOP_WORD.test(typed) ? ENDINGS : [];
  return [whole, `${whole}:*`, ...endings.map((ending) => whole + ending)];
}

/** The input of `to_tsquery`: every word must match. Terms are letters and digits, so none is taken for syntax. */
export function queryOf(text: string, { wholeWords = false } = {}): string {
  const clauses = [...wordsIn(text)].slice(0, MOST_QUERY_WORDS).map((word) => {
    const allParts = (word.parts.length > 0 ? word.parts : word.characters).slice(0, MOST_QUERY_WORDS).join(" & ");
    return `(${[...(wholeWords ? [word.whole] : formsOf(word)), allParts].filter(Boolean).join(" | ")})`;
  });
  return clauses.join(" & ");
}

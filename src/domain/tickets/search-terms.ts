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
      yield { whole: term(match[0]), parts: parts.length > 1 ? parts.map(term) : [], characters: [] };
    }
  }
}

/** The input of `to_tsvector`. */
export function termsOf(text: string): string {
  const terms = new Set<string>();
  for (const { whole, parts, characters } of wordsIn(text)) {
    for (const each of [whole ?? [], parts, characters].flat()) terms.add(each);
  }
  return [...terms].join(" ").slice(0, MOST_TERM_BYTES);
}

/** The input of `to_tsquery`: every word must match. Terms are letters and digits, so none is taken for syntax. */
export function queryOf(text: string): string {
  const clauses = [...wordsIn(text)].slice(0, MOST_QUERY_WORDS).map(({ whole, parts, characters }) => {
    const allParts = (parts.length > 0 ? parts : characters).slice(0, MOST_QUERY_WORDS).join(" & ");
    return `(${[whole, allParts].filter(Boolean).join(" | ")})`;
  });
  return clauses.join(" & ");
}

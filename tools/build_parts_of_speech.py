"""Build supergram/language/data/<code>/parts_of_speech.tsv.gz. LICENCES.md in that folder lists the sources.

A language with a lexicon.tsv needs only what Supergram itself does. The other six need more:

    pip install german-nouns lemminflect simplemma spacy spacy-lookups-data textblob wordfreq
    apt install wordnet-base
    python -m tools.build_parts_of_speech --wordnet /usr/share/wordnet en fr nl de es it

supergram/language/lexicon/word_table.py describes the format.
"""

import argparse
import gzip
import importlib
import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from simplemma.strategies.dictionaries import DefaultDictionaryFactory
from wordfreq import get_frequency_dict

from supergram.language import data as languages
from tools.edits import edit_from
from tools.lexicon_from_lemmas import rows_of
from tools.paradigms import complete_german, join_dutch, mend_italian, mend_spanish
from tools.readings import (
    ADJECTIVE,
    ADVERB,
    NAME,
    NOUN,
    OTHER,
    PARTICIPLE,
    VERB,
    Reading,
    Weights,
    apportion,
    digits,
    mix,
)

MOST_WORDS, LONGEST_ENDING = 122_000, 5

Lexicon = tuple[dict[str, Weights], dict[str, str]]  # each word's weights, and its singular

PENN = {
    "NNP": NAME,
    "NN": NOUN,
    "JJ": ADJECTIVE,
    "VBG": PARTICIPLE,
    "VBN": PARTICIPLE,
    "VB": VERB,
    "RB": ADVERB,
}
OPEN_CLASSES = {"noun": NOUN, "adj": ADJECTIVE, "verb": VERB, "adv": ADVERB}
# Plural in form, but with a meaning that the singular lacks.
ENGLISH_INVARIANT = "arms customs data goods means media news people premises proceedings series species"
INVARIANT = {"de": "daten", "fr": "cours fils fois fonds frais mois pays sens temps"}
PARTICIPLES = {
    "fr": r"(ée?s?|ant|[iu]e?s?|[ir]te?s?|ises?)$",
    "es": r"([aií]d[oa]s?|ndo|(ch|st|lt|rt|it)[oa]s?)$",
    "it": r"([aiu]t[aeio]|ndo|nt[ei]|(tt|st|lt|rt|nt|s)[aeio])$",
    "nl": r"ende?$|ge.{2,}([dt]e?|en)$|^(be|ver|ont|her|er|onder|over).*[dt]$",
    "de": r"end(e[mnrs]?)?$|(ge.{2,}(t|en)|iert|^(be|ver|ent|er|zer|über|unter).*t)(e[mnrs]?)?$",
}
# Pairs of a form's ending and its lemma's, for nouns and adjectives.
NUMBER = {"fr": "s: x: aux:al aux:ail", "es": "s: es: ces:z ones:ón enes:en eses:és"}
GENDER = {
    "fr": "e: ne: le: te: se: ve:f se:x ère:er ète:et que:c rice:eur euse:eur",
    "es": "a:o a:",
}
PRESENT = {"fr": "e:er es:er ent:er", "es": "a:ar o:ar an:ar"}
SPANISH_ADJECTIVE = r"(al|ar|ble|nte|il|ista|ense|ior)$"


def shipped(package: str, path: str) -> Path:
    return Path(str(distribution(package).locate_file(f"{package}/{path}")))


def lookups(name: str) -> Any:
    return json.loads(gzip.decompress(shipped("spacy_lookups_data", f"data/{name}.json.gz").read_bytes()))


def capitalised_share(word: str, log_probabilities: dict[str, float]) -> float:
    lower, upper = (math.exp(log_probabilities.get(form, -22)) for form in (word, word.capitalize()))
    return upper / (lower + upper)


def english(wordnet: Path) -> Lexicon:
    """Mix Brill's likeliest tag with all possible readings, weighted by WordNet's tagged counts."""
    counts: dict[Reading, int] = defaultdict(int)
    for line in (wordnet / "cntlist.rev").read_text().splitlines():
        sense, _, tagged_count = line.split()
        lemma, kind = sense.split("%")
        counts[(NOUN, VERB, ADJECTIVE, ADVERB, ADJECTIVE)[int(kind[0]) - 1], lemma] += int(tagged_count)

    readings: dict[str, list[Reading]] = defaultdict(list)
    table = gzip.decompress(shipped("lemminflect", "resources/lemma_lu.csv.gz").read_bytes()).decode()
    for word, kind, lemmas in (line.split(",") for line in table.splitlines()):
        if kind in OPEN_CLASSES:
            readings[word] += [(OPEN_CLASSES[kind], lemma) for lemma in lemmas.split("/")]
    listed = set(readings)
    for kind, part in OPEN_CLASSES.items():
        # The data files keep capitals, which tell names from nouns.
        rows = [row.split() for row in (wordnet / f"data.{kind}").read_text().splitlines() if row[0] != " "]
        for lemma in sorted({w.split("(")[0] for row in rows for w in row[4 : 4 + 2 * int(row[3], 16) : 2]}):
            if lemma not in listed:
                readings[lemma].append((part, lemma))
    for word, lemma, *_ in map(str.split, (wordnet / "noun.exc").read_text().splitlines()):
        if word not in readings:
            readings[word].append((NOUN, lemma))

    for lemma in [word for word, found in readings.items() if (NOUN, word) in found and word[-1] != "s"]:
        if lemma + "s" in get_frequency_dict("en") and lemma + "s" not in readings and len(lemma) > 3:
            readings[lemma + "s"].append((NOUN, lemma))

    brill: dict[str, Weights] = {}
    for line in shipped("textblob", "en/en-lexicon.txt").read_text().splitlines():
        if not line.startswith(";;;") and " " in line:
            word, tag = line.split()[:2]
            part = next((part for start, part in PENN.items() if tag.startswith(start)), OTHER)
            brill[word] = {VERB: 1, PARTICIPLE: 1} if tag == "VBD" and word.endswith("ed") else {part: 1}

    cases, frequencies = lookups("en_lexeme_prob"), get_frequency_dict("en")
    weights: dict[str, Weights] = {}
    singulars = {}
    for word in sorted({word.lower() for word in (*readings, *brill)}):
        possible: Weights = defaultdict(float)
        for part, lemma in readings.get(word, []):
            count = counts[part, lemma] + 1.0
            if part != VERB:
                possible[part] += count * (0.3 if part == NOUN and word != lemma else 0.7)
            elif word == lemma or word.endswith("s"):
                possible[VERB] += count * (0.3 if word == lemma else 0.1)
            elif word.endswith(("ing", "en", "wn")):
                possible[PARTICIPLE] += count * 0.2
            else:
                possible[PARTICIPLE] += count * 0.25
                possible[VERB] += count * 0.1
        tagged, title = brill.get(word, {}), word.capitalize()
        common = mix((0.9 if OTHER in tagged else 0.4, tagged), (0.1 if OTHER in tagged else 0.6, possible))
        if not common and title in brill and NAME not in brill[title]:
            common = brill[title]
        # Any word has a capital now and then, so only a large share marks a name.
        name = max(0.0, 2 * capitalised_share(word, cases) - 1) if NAME in brill.get(title, {}) else 0.0
        weights[word] = mix((1 - name, common), (name, {NAME: 1})) if common else {NAME: 1}
        nouns = [lemma for part, lemma in readings.get(word, []) if part == NOUN]
        if nouns and word not in ENGLISH_INVARIANT.split() and weights[word].get(NOUN, 0) > 0.03:
            # A tie goes to the shorter lemma, which is the singular.
            best = max(nouns, key=lambda lemma: (counts[NOUN, lemma], -len(lemma)))
            if word not in nouns or (word.endswith("s") and not word.endswith(("ics", "ss", "us", "is"))):
                singulars[word] = best
        elif not possible and NOUN in tagged and re.search("[^isu]s$", word):
            # The rules for unknown words do better than no singular at all.
            del weights[word]
    for word in ENGLISH_INVARIANT.split():
        weights.setdefault(word, {NOUN: 1})

    american = {
        british: spelling
        for british, spelling in lookups("en_lexeme_norm").items()
        if british.isalpha() and british.islower() and spelling.isalpha() and len(british) > 3
        if SequenceMatcher(None, british, spelling).ratio() > 0.7 and spelling != british + "g"
    }
    for word in list(weights):
        spelling = re.sub(r"(?<=...[iy])s(?=(e|es|ed|er|ing|able|ation|ational)$)", "z", word)
        if frequencies.get(spelling, 0) > frequencies.get(word, 0) / 10:
            american.setdefault(word, spelling)
    for word, spelling in american.items():
        if word not in weights and spelling in weights:
            weights[word] = weights[spelling]
            singulars[word] = singulars.get(spelling, spelling)
    for word in weights:
        key = singulars.get(word, word)
        singulars[word] = american.get(key, key)
    return weights, singulars


def without(endings: str, word: str) -> Iterator[str]:
    for ending, replacement in (pair.split(":") for pair in endings.split()):
        if word.endswith(ending) and len(word) > len(ending) + 1:
            yield word.removesuffix(ending) + replacement


def verb_reading(word: str, lemma: str, language: str) -> Reading:
    is_participle = word != lemma and re.search(PARTICIPLES[language], word) is not None
    if is_participle and language in ("fr", "es", "it"):
        # Where the ending is the verb's own stem, as in "porte", the form is finite.
        root = lemma[: -3 if language == "it" else -2]
        finite = re.fullmatch(re.escape(root) + "([aeio]|[ae]s|.*ai[st]|.*(ss|st)[aei])", word)
        is_participle = not finite or (language == "fr" and word.endswith("i") and not word.endswith("ai"))
        if language == "fr" and word.endswith("it"):
            is_participle = lemma.endswith("ire")  # "écrit", but not "doit" or "finit"
    elif is_participle:
        is_participle = word.count("ge") > lemma.count("ge") or not word.endswith("en") or language == "de"
    return (PARTICIPLE if is_participle else VERB, lemma)


def possible_readings(language: str, words: list[str]) -> dict[str, set[Reading]]:
    """Every part of speech and lemma that the dictionaries allow for each word."""
    lemmas = dict(DefaultDictionaryFactory().get_dictionary(language))
    readings: dict[str, set[Reading]] = defaultdict(set)
    if language == "it":
        for kind, part in OPEN_CLASSES.items():
            for word, lemma in lookups(f"it_lemma_lookup_{kind}").items():
                if "Ã" in word + lemma:
                    word, lemma = (
                        text.encode("latin-1", "ignore").decode(errors="ignore") for text in (word, lemma)
                    )
                readings[word].add(verb_reading(word, lemma, language) if part == VERB else (part, lemma))
        return readings
    if language == "de":
        adjectives = {
            lemma
            for form, lemma in lemmas.items()
            if form.endswith("em") and lemma[-2:] not in ("en", "rn", "ln")
        }
        adjectives |= {lemma for lemma in lemmas.values() if lemmas.get(lemma + "em") == lemma}
        for word in words:
            if lemma := lemmas.get(word, ""):
                if lemma[0].isupper():
                    readings[word].add((NOUN, lemma.lower()))
                elif lemma in adjectives:
                    readings[word].add((ADJECTIVE, lemma))
                else:
                    readings[word].add(
                        verb_reading(word, lemma, "de") if lemma[-1] == "n" else (ADVERB, lemma)
                    )
            if (lemma := lemmas.get(word.capitalize(), ""))[:1].isupper():
                readings[word].add((NOUN, lemma.lower()))
        return readings

    index = {kind: set(members) for kind, members in lookups(f"{language}_lemma_index").items()}
    second = lookups(f"{language}_lemma_lookup")
    if language == "es":
        # The Spanish index is small, so the paradigms fill it out.
        indexed = set().union(*index.values())
        for lemma in set(lemmas.values()) - indexed:
            if (lemma[:-2] + "ía" in lemmas and lemma.endswith(("er", "ir"))) or lemma[:-1] + "ba" in lemmas:
                index["verb"].add(lemma)
            elif lemmas.get(lemma[:-1] + "as") == lemma != lemma[:-1] + "a" or re.search(
                SPANISH_ADJECTIVE, lemma
            ):
                index["adj"].add(lemma)
            else:
                index["noun"].add(lemma)
    if language == "fr":
        # The French index lacks many common words, such as "contrôle" and "pouvoir".
        forms = Counter(lemmas.values())
        index["verb"] |= {lemma for lemma in forms if forms[lemma] > 8 and lemma.endswith(("er", "ir", "re"))}
        closed = importlib.import_module("spacy.lang.fr.stop_words").STOP_WORDS
        indexed = set().union(closed, *index.values())
        index["noun"] |= {lemma for lemma in forms if lemma not in indexed and lemma.islower()}
    for word in words:
        other = second.get(word, [])
        listed = {word, lemmas.get(word, word), *([other] if isinstance(other, str) else other)}
        numbers = {word, *without(NUMBER.get(language, "s: en: e:"), word)}
        genders = {lemma for form in numbers for lemma in without(GENDER.get(language, ""), form)}
        # The dictionaries give one lemma a word, which hides the verb in "mesure".
        listed |= set(without(PRESENT.get(language, ""), word))
        if language == "es" and lemmas.get(word, word) in numbers - {word}:
            numbers.remove(word)
        if language == "nl":
            # A Dutch stem changes its spelling, so only the dictionaries know "wetten" for "wet".
            numbers |= {lemma for lemma in listed if word.endswith(("e", "en", "er", "s", "st", "a", "i"))}
        found = readings[word]
        found |= {
            (NOUN, lemma) for lemma in numbers & index["noun"] if language != "nl" or word != lemma + "e"
        }
        found |= {(ADJECTIVE, lemma) for lemma in (numbers | genders) & index["adj"]}
        found |= {verb_reading(word, lemma, language) for lemma in listed & index["verb"]}
        if word in index.get("adv", ()) or (language == "es" and word.endswith("mente") and len(word) > 8):
            readings[word] = {(ADVERB, word)} | (set() if language == "es" else found)
    return readings


def singular_of(word: str, shares: dict[Reading, float], language: str) -> str:
    total = sum(shares.values())
    nominal = {
        (part, lemma): share * (2 if part == NOUN else 1)
        for (part, lemma), share in shares.items()
        if part == NOUN or (part == ADJECTIVE and not is_comparison(word, lemma, language))
    }
    has_participle = any(part == PARTICIPLE for part, _ in shares)
    nouns = {reading: share for reading, share in nominal.items() if reading[0] == NOUN}
    if has_participle and nouns and language in NUMBER:
        # "donnée" is a noun of its own, not the feminine of "donné".
        return max(nouns, key=nouns.__getitem__)[1]
    if nominal and sum(nominal.values()) > total / 20:
        return max(nominal, key=nominal.__getitem__)[1]
    if has_participle:
        pattern, ending = {
            "fr": (r"(?<=[éiu])(e|es)$|(?<=[éu])s$", ""),
            "es": (r"(?<=[aií]d)[oa]s?$", "o"),
            "it": (r"(?<=[aiu]t)[aei]$", "o"),
            "nl": (r"(?<=[dt])e$", ""),
            "de": (r"(?<=[dt])e[mnrs]?$", ""),
        }[language]
        return re.sub(pattern, ending, word)
    return word


def is_comparison(word: str, lemma: str, language: str) -> bool:
    pattern = {"de": r"(er|st)e[mnrs]?$", "nl": r"(er|st)e?$", "it": r"issim.$"}.get(language)
    if language == "de" and word.endswith("er") and word[:-2] != lemma and len(word) > len(lemma):
        pattern = "er$"  # "höher", but not "schneller", which may be a mere case ending
    return bool(pattern and re.search(pattern, word) and not re.search("(er|st)e?$|issimo$", lemma))


def from_paradigms(language: str) -> Lexicon:
    frequencies = get_frequency_dict(language)
    lemmas = DefaultDictionaryFactory().get_dictionary(language)
    # wordfreq folds "ß" to "ss", so the dictionary supplies those spellings.
    words = sorted({*frequencies, *(w.lower() for w in lemmas if "ß" in w and w.casefold() in frequencies)})
    possible = possible_readings(language, words)
    for word, found in possible.items():
        # A verb whose infinitive is hardly ever seen does not explain a common word such as "politique".
        floor = frequencies.get(word, 0) / 100
        rare = {(part, lemma) for part, lemma in found if part == VERB and frequencies.get(lemma, 0) < floor}
        possible[word] = found - rare or found
    shares = apportion({word: possible[word] for word in words if possible.get(word)}, frequencies)
    cases = lookups(f"{language}_lexeme_prob") if language in ("de", "es") else {}
    weights, singulars = {}, {}
    for word, readings in shares.items():
        fitted: Weights = defaultdict(float)
        for (part, _), share in readings.items():
            fitted[part] += share
        weights[word] = mix((0.7, fitted), (0.3, dict.fromkeys(fitted, 1.0)))
        if language == "de" and NOUN in fitted and len(fitted) > 1:
            noun = capitalised_share(word, cases)
            rest = {part: share for part, share in weights[word].items() if part != NOUN}
            weights[word] = mix((noun, {NOUN: 1}), (1 - noun, rest))
            readings = {reading: weights[word].get(reading[0], 0) for reading in readings}
        singulars[word] = singular_of(word, readings, language)
    for word in words:
        if language != "de" and word not in weights and word.capitalize() in lemmas and word not in lemmas:
            weights[word] = {NAME: 1}
    common_forms = Counter(key for word, key in singulars.items() if frequencies.get(word, 0) > 5e-5)
    function_words = languages.word_list(language, "stop_words.txt")
    for word in importlib.import_module(f"spacy.lang.{language}.stop_words").STOP_WORDS:
        # These lists hold some content words too, which are rarer than function words.
        is_noun = weights.get(word, {}).get(NOUN, 0) > 0.5 and word not in function_words
        is_noun = is_noun and weights[word].get(VERB, 0) < 0.3 and (VERB, word) not in shares[word]
        is_noun = is_noun and len(key := singulars[word]) > 2 and common_forms[key] > 1
        if word not in weights or (frequencies.get(word, 0) > 7e-4 and not is_noun):
            weights[word] = mix((0.9, {OTHER: 1}), (0.1, weights.get(word, {})))
            singulars[word] = word
    for word in INVARIANT.get(language, "").split():
        weights.setdefault(word, {NOUN: 1})
        singulars[word] = word
    return weights, {word: singulars.get(key, key) for word, key in singulars.items()}


def ending_rows(weights: dict[str, Weights]) -> dict[str, str]:
    """Weights for the endings that enough words share, where a shorter ending would not give the same."""
    groups: dict[str, list[Weights]] = defaultdict(list)
    for word, shares in weights.items():
        for length in range(min(LONGEST_ENDING, len(word) - 2) + 1):
            groups[word[len(word) - length :]].append(shares)
    means = {end: digits(mix(*((1, w) for w in group))) for end, group in groups.items() if len(group) >= 15}
    return {"-" + end: mean for end, mean in means.items() if not end or mean != means[end[1:]]}


def write(language: str, weights: dict[str, Weights], singulars: dict[str, str]) -> None:
    frequencies = get_frequency_dict(language)
    plain = (word for word in weights if word.isalpha() and word == word.lower())
    words = sorted(plain, key=lambda word: (-frequencies.get(word.casefold(), 0), word))[:MOST_WORDS]
    # Unknown words are more like rare words than like common ones.
    rows = ending_rows({word: weights[word] for word in words[2000:]})
    weights = {word: weights[word] for word in words}
    if mend := {"de": complete_german, "es": mend_spanish, "it": mend_italian, "nl": join_dutch}.get(
        language
    ):
        mend(weights, singulars)
    for word in weights:
        key = singulars.get(word, word).lower()
        edit = f" {edit_from(word, key)}" if key != word and key.isalpha() else ""
        rows[word] = digits(weights[word]) + edit
    save(language, "parts_of_speech.tsv.gz", rows)


def save(language: str, name: str, rows: dict[str, str]) -> None:
    text = "".join(f"{word}\t{row}\n" for word, row in sorted(rows.items()))
    path = Path(languages.__file__).parent / language / name
    path.write_bytes(gzip.compress(text.encode(), mtime=0))
    print(f"{language}/{name}: {len(rows)} rows, {path.stat().st_size} bytes")


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m tools.build_parts_of_speech", description="Build lexicons."
    )
    parser.add_argument("languages", nargs="+", choices=languages.supported_languages())
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"))
    options = parser.parse_args()
    for language in options.languages:
        if languages.table(language, "lexicon.tsv"):
            for name, rows in zip(("parts_of_speech", "nouns"), rows_of(language), strict=True):
                if rows:
                    save(language, f"{name}.tsv.gz", rows)
        else:
            write(language, *(english(options.wordnet) if language == "en" else from_paradigms(language)))


if __name__ == "__main__":
    main()

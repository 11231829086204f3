"""Give all forms of a word one singular, where the dictionaries have gaps or disagree.

Each function changes the weights and the singulars of the words that were chosen for a lexicon.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

from wordfreq import get_frequency_dict

from supergram.language import data as languages
from supergram.language.lexicon.parts_of_speech import PartsOfSpeech
from tools.german_nouns import Noun, german_names, german_nouns

NOUN, ADJECTIVE, VERB, PARTICIPLE, _, OTHER, _ = PartsOfSpeech._fields
Weights = dict[str, dict[str, float]]
_GERMAN_ENDINGS = ("e", "em", "en", "er", "es")
_GERMAN_SUFFIX = "..(isch|lich|ig|bar|end|iert|los|sam|haft|iv|ell|gemäß|frei|arm|gerecht)$"


def _share(weights: Weights, word: str, *parts: str) -> float:
    own = weights.get(word, {})
    return sum(own.get(part, 0) for part in parts) / (sum(own.values()) or 1)


def _is_modifier(weights: Weights, word: str, least: float = 0.5) -> bool:
    return _share(weights, word, ADJECTIVE, PARTICIPLE) > least


def complete_german(weights: Weights, singulars: dict[str, str]) -> None:
    """A form that is missing would be taken for a compound: "Ersuchens" for one that ends in "Suchens"."""
    nouns = german_nouns()
    _spell_with_ss(singulars, nouns)
    _decline_adjectives(weights, singulars, nouns)
    _decline_nouns(weights, singulars, [noun for noun in nouns if not noun.is_adjectival])
    for word in list(weights):
        if word.endswith("en") and _share(weights, word, VERB) > 0.5 and word + "s" not in weights:
            weights[word + "s"], singulars[word + "s"] = {NOUN: 1}, singulars.get(word, word)


def _decline_adjectives(weights: Weights, singulars: dict[str, str], nouns: list[Noun]) -> None:
    people = {noun.lemma for noun in nouns if noun.is_adjectival and noun.gender == "m"}
    plain = {form for noun in nouns if not noun.is_adjectival for form in noun.forms}
    lemmas = {noun.lemma for noun in nouns if not noun.is_adjectival}
    function_words = set(languages.word_list("de", "stop_words.txt"))

    def is_noun(form: str) -> bool:
        return form in plain and _share(weights, form, NOUN) > (0.3 if form in lemmas else 0.5)

    # A compound of one is a person too: "Datenschutzbeauftragter".
    people |= {
        word + "r"
        for word in weights
        if _share(weights, word, NOUN) > 0.5
        and word not in plain
        and any(word[start:] + "r" in people for start in range(4, len(word) - 7))
    }
    stems_of_people = {word[:-2] for word in people if _share(weights, word[:-1], NOUN) > 0.5}
    for stem in sorted({*_adjective_stems(weights, singulars, plain), *stems_of_people}):
        forms = [stem + ending for ending in _GERMAN_ENDINGS]
        forms = [form for form in forms if form not in function_words and not is_noun(form)]
        models = [form for form in forms if _is_modifier(weights, form)]
        keys = Counter(singulars.get(form, form) for form in models)
        is_regular = stem in keys or not keys or re.search(_GERMAN_SUFFIX, stem)
        key = stem if is_regular else min(keys, key=lambda one: (-keys[one], one))
        is_person = stem + "er" in people and any(_share(weights, form, NOUN) > 0.5 for form in forms)
        is_declined = any(stem + ending in get_frequency_dict("de") for ending in ("em", "es"))
        for form in forms:
            is_infinitive = form.endswith("en") and _share(weights, form, VERB) > 0.5 and not is_declined
            if _share(weights, form, OTHER) < 0.5 and not is_infinitive:
                singulars[form] = stem + "er" if is_person else key
                if is_person:
                    weights.setdefault(form, {NOUN: 1, ADJECTIVE: 1})
                elif not _share(weights, form, ADJECTIVE, PARTICIPLE):
                    weights[form] = weights[models[0]] if models else {ADJECTIVE: 1}
        if not is_person and stem not in weights:
            weights[stem], singulars[stem] = {ADJECTIVE: 1}, singulars.get(stem, key)


def _adjective_stems(weights: Weights, singulars: dict[str, str], nouns: set[str]) -> Iterator[str]:
    """By the dictionaries, or else by a suffix and by forms in use that no verb has."""
    in_use = get_frequency_dict("de")
    for stem in {
        re.sub("e[mnrs]?$", "", word) for word in (*weights, *in_use) if re.search("..e[mnrs]?$", word)
    }:
        used = {ending for ending in ("", *_GERMAN_ENDINGS) if (stem + ending).casefold() in in_use}
        if _is_modifier(weights, stem + "et") and "em" not in used:
            continue  # It is a verb's, as "verarbeit" is.
        models = [stem + ending for ending in _GERMAN_ENDINGS if _is_modifier(weights, stem + ending)]
        # "gegeben", "sicher" and "erwarten" only look declined.
        is_declined = len(models) > 1 and len(used & {"em", "er", "es"}) > 1
        if models and (is_declined or _is_modifier(weights, stem, 0.3) or singulars.get(models[0]) == stem):
            yield stem
        elif re.search(_GERMAN_SUFFIX, stem) and stem.isalpha() and not {stem, stem + "e"} & nouns:
            is_verb = _share(weights, stem + "en", VERB) > 0.5
            if {"e", "em"} <= used or ("e" in used and used & {"", "er"} and not is_verb):
                yield stem


def _spell_with_ss(singulars: dict[str, str], nouns: list[Noun]) -> None:
    """Some lemmas are from before the spelling reform, as "Beschluß" is."""
    lemmas = {noun.lemma for noun in nouns}
    for word, key in singulars.items():
        if key.endswith("ß") and key not in lemmas and key[:-1] + "ss" in lemmas:
            singulars[word] = key[:-1] + "ss"


def _decline_nouns(weights: Weights, singulars: dict[str, str], nouns: list[Noun]) -> None:
    lemmas: dict[str, list[str]] = {}
    for noun in nouns:
        if noun.lemma in weights:
            for form in (noun.lemma, *noun.forms):
                lemmas.setdefault(form, []).append(noun.lemma)
    names = german_names()
    for form, own in lemmas.items():
        keys = [singulars.get(lemma, lemma) for lemma in own]
        if form not in weights:
            weights[form], singulars[form] = {NOUN: 1}, keys[0]
        elif (
            singulars.get(form, form) not in keys and _share(weights, form, NOUN) > 0.5 and form not in names
        ):
            singulars[form] = keys[0]


def join_dutch(weights: Weights, singulars: dict[str, str]) -> None:
    for word in sorted(weights, key=len):
        key = singulars.get(word, word)
        is_modifier = _is_modifier(weights, word[:-1], 0.1)
        if word.endswith("de") and not key.startswith(word[:2]):
            singulars[word] = word  # "derde" is no form of "drie".
        elif (
            word.endswith(("de", "te"))
            and key == word
            and is_modifier
            and _share(weights, word, NOUN, OTHER) < 0.1
        ):
            # An inflected participle, which the dictionaries take for a past tense: "bevoegde".
            weights[word], singulars[word] = (
                {ADJECTIVE: 1, PARTICIPLE: 1},
                singulars.get(word[:-1], word[:-1]),
            )
        elif word.endswith("enen") and key == word and _share(weights, word[:-1], ADJECTIVE, NOUN) > 0.5:
            weights[word], singulars[word] = {NOUN: 1}, singulars.get(word[:-1], word[:-1])
        elif word.endswith("e") and key == word and _share(weights, word, NOUN) > 0.9:
            # Else "doorgiften" would be taken for a compound of "giften", which is of "gift".
            for plural in (word + "n", word + "s"):
                if plural not in weights:
                    weights[plural], singulars[plural] = {NOUN: 1}, word


def mend_spanish(weights: Weights, singulars: dict[str, str]) -> None:
    """The accent of "órdenes" or "imágenes" is not in the singular. "Tercer" is "tercero" before a noun."""
    singulars |= {word: word + "o" for word in ("buen", "primer", "tercer")}
    for word, key in singulars.items():
        plain = unicodedata.normalize("NFC", unicodedata.normalize("NFD", key).replace("\u0301", ""))
        if re.search("[áéíóú][^aeiou]+en$", key) and plain in weights and _share(weights, word, NOUN):
            singulars[word] = plain


def mend_italian(weights: Weights, singulars: dict[str, str]) -> None:
    """The lists give one lemma a word, but "principi" is as often of "principio" as of "principe"."""
    in_use = get_frequency_dict("it")
    for word, key in singulars.items():
        has_rival = word.endswith("i") and len(word) > 5 and _share(weights, word + "o", NOUN) > 0.5
        if has_rival and key != word and in_use.get(word + "o", 0) > in_use.get(key, 0) / 1.5:
            singulars[word] = word + "o"

"""What each distinct form may do in a term, and what it says of its neighbours."""

from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from supergram.arrays.keys import KeyIndex
from supergram.arrays.strings import hash_strings
from supergram.arrays.types import Bytes, Counts, Keys, Mask
from supergram.corpus.segment import View
from supergram.counting.roles import BREAK, CONTENT, STOP
from supergram.counting.word_values import among, keys_in_class, per_word
from supergram.language import data as languages
from supergram.language.lexicon.inflection import singulars
from supergram.language.lexicon.parts_of_speech import PartsOfSpeech, parts_of_speech
from supergram.language.tokens import characters
from supergram.language.tokens.characters import kinds_in
from supergram.language.tokens.vocabulary import LETTER, NUMBERED, SYMBOL, WORD, Vocabulary
from supergram.model.settings import Settings

# A word's traits, as bits.
MAY_OPEN = 1
MAY_CLOSE = 2
EXTENDS_LEFT = 4  # Just before a phrase, it makes a longer one.
EXTENDS_RIGHT = 8
STRUCTURE = 16
DETERMINER = 32
PREPOSITION = 64
CONJUNCTION = 128
VERB = 256
PARTICIPLE = 512
LINK = 1024  # A stop word that any term may hold.
RELATIVE = 2048
INFINITIVE_LINK = 4096
INNER_WORD = 8192
SMALL_NUMBER = 16384
_STOP = 1 << 16
_INVALID = 1 << 17
_LISTED = {
    "structure_words": STRUCTURE,
    "determiners": DETERMINER,
    "prepositions": PREPOSITION,
    "linking_prepositions": PREPOSITION,
    "conjunctions": CONJUNCTION,
    "term_links": LINK,
    "relatives": RELATIVE,
    "infinitive_links": INFINITIVE_LINK,
    "inner_words": INNER_WORD,
}

_POSSIBLE, _LIKELY, _CERTAIN = 0.05, 0.5, 0.95
LONGEST_WORD = 64


def view_of(vocabulary: Vocabulary, language: str, settings: Settings) -> View:
    keys, traits = per_word(_keys_and_traits, vocabulary, language).T.copy()
    if not languages.grammar(language, "term_links"):
        traits |= np.uint64(LINK)
    return View(keys, _roles(vocabulary, traits, settings), traits)


def has(traits: Keys, trait: int) -> Mask:
    return traits & np.uint64(trait) > 0


def _roles(vocabulary: Vocabulary, traits: Keys, settings: Settings) -> Bytes:
    """Unlike in CPS², digits may be content, and a word in brackets breaks a term."""
    shapes = vocabulary.shapes
    is_stop = has(traits, _STOP) if settings.stop_words is None else among(vocabulary, settings.stop_words)
    is_invalid = (
        has(traits, _INVALID) if settings.invalid_words is None else among(vocabulary, settings.invalid_words)
    )
    is_stop |= among(vocabulary, settings.add_stop_words)
    is_invalid |= among(vocabulary, settings.add_invalid_words)
    roles = np.full(len(shapes), BREAK, np.uint8)
    roles[((shapes == WORD) | (shapes == NUMBERED) | has(traits, SMALL_NUMBER)) & ~is_stop] = CONTENT
    roles[is_stop & ((shapes == WORD) | (shapes == LETTER))] = STOP
    roles[has(traits, LINK) & has(traits, PREPOSITION) & (shapes == SYMBOL)] = STOP  # as in the Maltese "ta'"
    roles[is_invalid] = BREAK
    return roles


def _keys_and_traits(words: pa.StringArray, language: str) -> Keys:
    index, listed = _listed_traits(language)
    traits = listed[index.find(hash_strings(words))] | _lexical_traits(words, language)
    is_word = kinds_in(words)[1] == characters.LETTER
    keys = np.where(is_word, hash_strings(singulars(words, language)), hash_strings(words))
    if structure := keys_in_class(language, "structure_words"):
        traits |= STRUCTURE * np.isin(keys, hash_strings(pa.array(structure)))
    return np.column_stack([keys, traits.astype(np.uint64)])


def _lexical_traits(words: pa.StringArray, language: str) -> Counts:
    is_decimal, is_gerund, opens_with_0 = (
        test.to_numpy(zero_copy_only=False)
        for test in (pc.utf8_is_decimal(words), pc.ends_with(words, "ing"), pc.starts_with(words, "0"))
    )
    lengths, is_word = pc.utf8_length(words).to_numpy(), kinds_in(words)[1] & characters.ALPHANUMERIC > 0
    head_is_last = languages.grammar(language, "head") != "first"
    traits = _traits_of_shares(parts_of_speech(words, language), is_gerund, head_is_last)
    # Whatever its parts are, a hyphenated phrase modifies a noun, or is one.
    is_phrase = (kinds_in(words)[0] & characters.HYPHEN > 0) & (traits & VERB > 0)
    traits[is_phrase] = MAY_OPEN | MAY_CLOSE | (EXTENDS_LEFT if head_is_last else EXTENDS_RIGHT)
    traits[lengths > LONGEST_WORD] = _INVALID
    if pattern := languages.grammar(language, "invalid_pattern"):
        traits[pc.match_substring_regex(words, pattern).to_numpy(zero_copy_only=False)] = _INVALID
    traits[~is_word | is_decimal] = 0
    traits[is_decimal & (lengths <= 2) & ~opens_with_0] = SMALL_NUMBER | MAY_CLOSE
    return traits


def _traits_of_shares(shares: PartsOfSpeech, is_gerund: Mask, head_is_last: bool) -> Counts:
    noun = shares.noun + shares.name
    modifier = shares.adjective + shares.participle
    opens, closes = noun + modifier + shares.adverb, noun + shares.participle * is_gerund
    before, after = noun + modifier, noun
    if not head_is_last:
        opens, closes, before, after = noun + shares.adjective, noun + modifier, noun, noun + shares.adjective
    return (
        MAY_OPEN * (opens >= _POSSIBLE)
        | MAY_CLOSE * (closes >= _POSSIBLE)
        | EXTENDS_LEFT * (before >= _LIKELY)
        | EXTENDS_RIGHT * (after >= _LIKELY)
        | PARTICIPLE * (shares.participle >= _POSSIBLE)
        | VERB * (shares.verb + shares.other >= _CERTAIN)
    )


@cache
def _listed_traits(language: str) -> tuple[KeyIndex, Counts]:
    """The words of the language's lists, and their traits. The last are for ABSENT."""
    lists = [(languages.grammar(language, name).split(), trait) for name, trait in _LISTED.items()]
    lists += [(words, _STOP) for words, trait in lists if trait != STRUCTURE]
    lists.append((list(languages.word_list(language, "stop_words.txt")), _STOP))
    # "Point" and "section" are structure in an act, but parts of terms elsewhere. Their contexts tell.
    invalid = languages.word_list(language, "invalid_words.txt")
    structure = languages.grammar(language, "structure_words").split()
    lists.append(([word for word in invalid if word not in structure], _INVALID))
    traits: dict[str, int] = {}
    for words, trait in lists:
        for word in words:
            traits[word] = traits.get(word, 0) | trait
    return KeyIndex(hash_strings(pa.array(list(traits), pa.string()))), np.array([*traits.values(), 0])

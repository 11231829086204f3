import pyarrow as pa
import pytest
import wordfreq

from supergram.language.lexicon import parts_of_speech as lexicon
from supergram.language.lexicon.frequency import general_frequencies
from supergram.language.lexicon.inflection import lemma, singulars, stem

LANGUAGES = ["en", "fr", "nl", "de", "es", "it"]


def among_others(word):
    return pa.array(["by-laws", word, "überprüfungen"])


def singular(word, language):
    return singulars(among_others(word), language)[1].as_py()


def general_frequency(word, language):
    return general_frequencies(among_others(word), language)[1]


def parts_of_speech(word, language):
    return lexicon.PartsOfSpeech(
        *(shares[1] for shares in lexicon.parts_of_speech(among_others(word), language))
    )


def likeliest(word, language):
    shares = parts_of_speech(word, language)._asdict()
    return max(shares, key=shares.get)


def test_stems():
    assert stem("processing", "en") == "process"
    assert stem("données", "fr") == "don"
    assert stem("gesetze", "de") == "gesetz"


def test_a_lemma_is_lower_case_and_changes_only_the_last_part():
    assert lemma("covered", "en") == "cover"
    assert lemma("rights-holders", "en") == "rights-holder"
    assert lemma("häusern", "de") == "haus"


@pytest.mark.parametrize(
    ("word", "key"),
    [
        ("bodies", "body"),
        ("analyses", "analysis"),
        ("organisations", "organization"),
        ("organizations", "organization"),
        ("colours", "color"),
        ("sub-processors", "sub-processor"),
        ("blorpisations", "blorpization"),
    ],
)
def test_english_number_and_spelling_merge(word, key):
    assert singular(word, "en") == key


@pytest.mark.parametrize("word", ["processing", "covered", "data", "news", "means", "higher", "requires"])
def test_other_english_forms_stay_themselves(word):
    assert singular(word, "en") == word


@pytest.mark.parametrize("language", ["nl", "da"])  # One with a large list, and one with only a small one.
def test_general_frequencies_are_those_of_wordfreq(language):
    listed = list(wordfreq.get_frequency_dict(language).items())[::97]
    words, expected = zip(*((word, share) for word, share in listed if word.isalpha()), strict=True)
    assert general_frequencies(pa.array(words), language).tolist() == pytest.approx(expected)


def test_general_frequency():
    assert general_frequency("the", "en") == pytest.approx(0.054, rel=0.05)
    assert general_frequency("the-the", "en") == pytest.approx(0.027, rel=0.05)
    assert general_frequency("the-qzxqzx", "en") == 0.0
    assert general_frequency("straße", "de") > 0.0001


@pytest.mark.parametrize(
    ("word", "part"),
    [
        ("turbine", "noun"),
        ("higher", "adjective"),
        ("requires", "verb"),
        ("covered", "participle"),
        ("of", "other"),
        ("2016", "other"),
        ("london", "name"),
        ("blorpization", "noun"),
        ("blorpously", "adverb"),
        ("risk-free", "adjective"),
    ],
)
def test_english_parts_of_speech(word, part):
    assert likeliest(word, "en") == part


def test_an_ambiguous_word_has_graded_shares():
    control = parts_of_speech("control", "en")
    assert control.noun > 0.5 > control.verb > 0


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("word", ["", "-", "a-", "-ing", "co2", "x", "東京", "a" * 500])
def test_odd_words_get_an_answer(word, language):
    assert sum(parts_of_speech(word, language)) == pytest.approx(1)
    assert 0 <= general_frequency(word, language) < 1
    assert all(isinstance(key(word, language), str) for key in (stem, lemma, singular))


def test_an_unknown_language_gets_neutral_answers():
    assert [key("bodies", "xx") for key in (stem, lemma, singular)] == ["bodies"] * 3
    assert general_frequency("the", "xx") == 0.0
    assert parts_of_speech("the", "xx") == (1 / 7,) * 7


@pytest.mark.parametrize(
    ("language", "word", "key", "part"),
    [
        ("fr", "travaux", "travail", "noun"),
        ("fr", "contrôles", "contrôle", "noun"),
        ("fr", "européennes", "européen", "adjective"),
        ("fr", "utilisées", "utilisé", "participle"),
        ("fr", "permet", "permet", "verb"),
        ("nl", "wetten", "wet", "noun"),
        ("nl", "chronische", "chronisch", "adjective"),
        ("nl", "behandeld", "behandeld", "participle"),
        ("de", "häusern", "haus", "noun"),
        ("de", "datenschutzgesetzen", "datenschutzgesetz", "noun"),
        ("de", "europäischen", "europäisch", "adjective"),
        ("es", "leyes", "ley", "noun"),
        ("es", "públicas", "público", "adjective"),
        ("it", "leggi", "legge", "noun"),
        ("it", "deve", "deve", "verb"),
    ],
)
def test_other_languages(language, word, key, part):
    assert (singular(word, language), likeliest(word, language)) == (key, part)


def test_a_french_noun_is_not_merged_with_its_verb():
    assert singular("données", "fr") == singular("donnée", "fr") == "donnée"


@pytest.mark.parametrize(("language", "word"), [("nl", "hoger"), ("de", "höhere"), ("fr", "pays")])
def test_comparatives_and_invariant_nouns_stay_themselves(language, word):
    assert singular(word, language) == word
